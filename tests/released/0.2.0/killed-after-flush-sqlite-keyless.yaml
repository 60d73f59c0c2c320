notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('orders',NULL,NULL,'{"key": [], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "revision": ["revision", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "quantity": ["quantity", "int", "INTEGER"], "price": ["price", "float", "REAL"], "tags": ["tags", "json", "TEXT"], "note": ["note", "text", ""]}}','copy','fa0d51031c9195b8 {
    "version": 2,
    "pipelineId": "copy",
    "updatedAt": "2027-01-15T10:00:00Z",
    "lastTimestamp": "2027-01-15T10:00:00Z",
    "lastID": null,
    "config": "headwater.yaml",
    "tables": {
      "orders": {
        "identity": {
          "input.path": "6b93dcf0ea823702",
          "input.dataField": "519b3ed503c6a825",
          "source.url": "4bb9edf05d7fd2a0",
          "output": "faca25cc35e2ed63"
        },
        "written": true,
        "checkpoint": "fa0d51031c9195b8"
      }
    },
    "writing": null,
    "sweeps": {
      "last": 1800000000.0
    },
    "rejects": [
      {
        "id": "d0062b53b338",
        "table": "orders",
        "key": null,
        "reason": "its field ''quantity'' cannot become integer without loss",
        "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
        "lastTried": "2027-01-15T08:00:00Z"
      }
    ],
    "entries": {
      "http:digests": {
        "chunks": [
          [
            1800007200.0,
            "9m8Xeg2i8t32bxd6DaLy3R1H1MovxsQgHUfUyi/GxCA="
          ]
        ],
        "overflowed": false
      }
    }
  }
  ','2027-01-15T10:00:00.000000Z','5494c0005b4e6a11872b3ce26b10e679','[{"receipt":"5494c0005b4e6a11872b3ce26b10e679","pipeline":"copy","checkpoint":"695126a48f5559de {\n  \"version\": 2,\n  \"pipelineId\": \"copy\",\n  \"updatedAt\": \"2027-01-15T08:00:00Z\",\n  \"lastTimestamp\": \"2027-01-15T08:00:00Z\",\n  \"lastID\": null,\n  \"config\": \"headwater.yaml\",\n  \"tables\": {\n    \"orders\": {\n      \"identity\": {\n        \"input.path\": \"6b93dcf0ea823702\",\n        \"input.dataField\": \"519b3ed503c6a825\",\n        \"source.url\": \"4bb9edf05d7fd2a0\",\n        \"output\": \"faca25cc35e2ed63\"\n      },\n      \"written\": true,\n      \"checkpoint\": \"695126a48f5559de\"\n    }\n  },\n  \"writing\": null,\n  \"sweeps\": {\n    \"last\": 1800000000.0\n  },\n  \"rejects\": [\n    {\n      \"id\": \"d0062b53b338\",\n      \"table\": \"orders\",\n      \"key\": null,\n      \"reason\": \"its field ''quantity'' cannot become integer without loss\",\n      \"record\": \"{\\\"id\\\":2,\\\"revision\\\":2,\\\"updated\\\":\\\"2027-01-12T23:30:00Z\\\",\\\"quantity\\\":\\\"many\\\",\\\"price\\\":2.5,\\\"tags\\\":[\\\"a\\\",\\\"é\\\"],\\\"note\\\":null}\",\n      \"lastTried\": \"2027-01-15T08:00:00Z\"\n    }\n  ],\n  \"entries\": {\n    \"http:digests\": {\n      \"chunks\": [\n        [\n          1800000000.0,\n          \"sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA=\"\n        ],\n        [\n          1800000000.0,\n          \"P8LE1JNS7Po/wsTUk1Ls+jcf013Mj8OGNx/TXcyPw4Y=\"\n        ],\n        [\n          1800000000.0,\n          \"gWOKEAtDX7eBY4oQC0Nft3lYtD3IgQ89eVi0PciBDz0=\"\n        ],\n        [\n          1800000000.0,\n          \"GzK3QoBfaKcbMrdCgF9op8w/MMaYrHjTzD8wxpiseNM=\"\n        ]\n      ],\n      \"overflowed\": false\n    }\n  }\n}\n","witness":"2027-01-15T08:00:00.000000Z","first":"2027-01-15T10:00:00.000000Z","last":"2027-01-15T10:00:00.000000Z"}]','2027-01-15T08:00:00.000000Z');
  CREATE TABLE "orders" ("id" INTEGER, "revision" INTEGER, "updated" TEXT, "quantity" INTEGER, "price" REAL, "tags" TEXT, "note" , "_synced_at" TEXT);
  INSERT INTO "orders" VALUES(1,1,'2027-01-12T15:30:00Z',1,1.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(3,3,'2027-01-13T07:30:00Z',3,3.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(4,4,'2027-01-13T15:30:00Z',4,4.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(5,5,'2027-01-13T23:30:00Z',5,5.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(6,6,'2027-01-14T07:30:00Z',6,6.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(7,7,'2027-01-14T15:30:00Z',7,7.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(8,8,'2027-01-14T23:30:00Z',8,8.5,'["a","é"]',NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(3,10,'2027-01-15T09:59:00Z',3,3.5,'["a","é"]','Edited','2027-01-15T10:00:00.000000Z');
  INSERT INTO "orders" VALUES(9,9,'2027-01-15T09:59:00Z',9,9.5,'["a","é"]',NULL,'2027-01-15T10:00:00.000000Z');
  CREATE INDEX _headwater_synced_530fcd6d ON "orders" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-fde417.json: '{"id":"20270115080000000000-fde417","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28325","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-387115.json: '{"id":"20270115100000000000-387115","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28325","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T10:00:00Z",
      "lastTimestamp": "2027-01-15T08:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "orders": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "faca25cc35e2ed63"
          },
          "written": true,
          "checkpoint": "695126a48f5559de"
        }
      },
      "writing": "fa0d51031c9195b8",
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "d0062b53b338",
          "table": "orders",
          "key": null,
          "reason": "its field 'quantity' cannot become integer without loss",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:00Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800000000.0,
              "sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA="
            ],
            [
              1800000000.0,
              "P8LE1JNS7Po/wsTUk1Ls+jcf013Mj8OGNx/TXcyPw4Y="
            ],
            [
              1800000000.0,
              "gWOKEAtDX7eBY4oQC0Nft3lYtD3IgQ89eVi0PciBDz0="
            ],
            [
              1800000000.0,
              "GzK3QoBfaKcbMrdCgF9op8w/MMaYrHjTzD8wxpiseNM="
            ]
          ],
          "overflowed": false
        }
      }
    }
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
      out:
        type: sqlite
        path: out.db
    pipelines:
      copy:
        input:
          endpoint: api
          path: /orders
          dataField: data
          pagination:
            type: cursor
            param: cursor
            nextField: next
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
