notes: {}
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('orders',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "revision": ["revision", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "quantity": ["quantity", "int", "INTEGER"], "price": ["price", "float", "REAL"], "tags": ["tags", "json", "TEXT"], "note": ["note", "null", ""]}}','copy','fd436930fca8a505','2027-01-15T08:00:54.000001Z',NULL,NULL,NULL);
  CREATE TABLE "orders" ("id" INTEGER, "revision" INTEGER, "updated" TEXT, "quantity" INTEGER, "price" REAL, "tags" TEXT, "note" , "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "orders" VALUES(1,1,'2027-01-06T15:30:00Z',1,1.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:54.000000Z');
  INSERT INTO "orders" VALUES(3,3,'2027-01-07T07:30:00Z',3,3.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:54.000001Z');
  INSERT INTO "orders" VALUES(4,4,'2027-01-07T15:30:00Z',4,4.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:54.000001Z');
  CREATE UNIQUE INDEX _headwater_key_530fcd6d ON "orders" ("id");
  CREATE INDEX _headwater_synced_530fcd6d ON "orders" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-f87e16.json: '{"id":"20270115080000000000-f87e16","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:30725","status":"stopped","duration":54.0,"read":4,"written":3,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":18,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:00:54Z",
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
          "checkpoint": "fd436930fca8a505",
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
          "lastTried": "2027-01-15T08:00:54Z"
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
            ]
          ],
          "overflowed": false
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
            type: page
            param: page
            firstPage: 1
            totalField: total
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
