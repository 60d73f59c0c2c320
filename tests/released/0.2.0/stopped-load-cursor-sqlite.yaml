notes: {}
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('orders',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "revision": ["revision", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "quantity": ["quantity", "int", "INTEGER"], "price": ["price", "float", "REAL"], "tags": ["tags", "json", "TEXT"], "note": ["note", "null", ""]}}','copy','1adaf24931a2727b','2027-01-15T08:30:27.000000Z',NULL,NULL,NULL);
  CREATE TABLE "orders" ("id" INTEGER, "revision" INTEGER, "updated" TEXT, "quantity" INTEGER, "price" REAL, "tags" TEXT, "note" , "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "orders" VALUES(1,1,'2027-01-06T15:30:00Z',1,1.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:15.000000Z');
  INSERT INTO "orders" VALUES(3,3,'2027-01-07T07:30:00Z',3,3.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(4,4,'2027-01-07T15:30:00Z',4,4.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(5,5,'2027-01-07T23:30:00Z',5,5.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(6,6,'2027-01-08T07:30:00Z',6,6.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(7,7,'2027-01-08T15:30:00Z',7,7.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(8,8,'2027-01-08T23:30:00Z',8,8.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(9,9,'2027-01-09T07:30:00Z',9,9.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(10,10,'2027-01-09T15:30:00Z',10,10.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:27.000000Z');
  INSERT INTO "orders" VALUES(11,11,'2027-01-09T23:30:00Z',11,11.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:30:27.000000Z');
  INSERT INTO "orders" VALUES(12,12,'2027-01-10T07:30:00Z',12,12.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:30:27.000000Z');
  CREATE UNIQUE INDEX _headwater_key_530fcd6d ON "orders" ("id");
  CREATE INDEX _headwater_synced_530fcd6d ON "orders" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-48fb6e.json: '{"id":"20270115080000000000-48fb6e","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:27283","status":"stopped","duration":3627.0,"read":12,"written":11,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":9,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:30:27Z",
      "lastTimestamp": null,
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "orders": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "faca25cc35e2ed63"
          },
          "written": true,
          "checkpoint": "1adaf24931a2727b",
          "listing": {
            "unnamed": ""
          }
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "de74d749cc15",
          "table": "orders",
          "key": {
            "id": 2
          },
          "reason": "its field 'quantity' cannot become integer without loss",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-06T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:15Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800000000.0,
              "2QT5fiS674kffjk3SH5sagz7RSk8fNc46ChNUr/J0jI="
            ],
            [
              1800000000.0,
              "AvLCMTYbbjubC4MNrAwZz9D3fY+0aTn7aDO+tsJ7BYs="
            ],
            [
              1800000000.0,
              "iZujHft8s/ZBJ3MkhsckDRx5o9XzqaSmKVOcSQekqEA="
            ],
            [
              1800000000.0,
              "L9RYUNIbEZgsLHwWrxoMyQmCSdp2EJ3BiDEVXrhikYA="
            ],
            [
              1800000000.0,
              "MxP2vtKiIRpU0jmKVcD9TDs50/LQsA23ef/BOQIvgI4="
            ],
            [
              1800000000.0,
              "VNcvRvrL8Rj1ElB8nNOxKkuC7NOmFhINopuTH9WCWWU="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "resume": {
            "position": [
              "\"c12\""
            ],
            "read": 12,
            "first": "c84efbafd73cfe0d",
            "paging": "cursor",
            "started": 1800000000.0,
            "behind": 3,
            "purpose": "load"
          }
        },
        "http:round": {
          "started": 1800000000.0,
          "tables": {
            "orders": {
              "begun": true
            }
          }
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
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
