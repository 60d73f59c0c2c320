notes: {}
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('orders',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "revision": ["revision", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "quantity": ["quantity", "int", "INTEGER"], "price": ["price", "float", "REAL"], "tags": ["tags", "json", "TEXT"], "note": ["note", "text", ""]}}','copy','11a49773ae375a12','2027-01-15T10:00:27.000000Z',NULL,NULL,'2027-01-15T08:00:00.000000Z');
  CREATE TABLE "orders" ("id" INTEGER, "revision" INTEGER, "updated" TEXT, "quantity" INTEGER, "price" REAL, "tags" TEXT, "note" , "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "orders" VALUES(1,1,'2027-01-06T15:30:00Z',1,1.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(3,28,'2027-01-15T09:59:00Z',3,3.5,'["a","é"]','Edited',NULL,NULL,'2027-01-15T10:00:27.000000Z');
  INSERT INTO "orders" VALUES(4,4,'2027-01-07T15:30:00Z',4,4.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(5,5,'2027-01-07T23:30:00Z',5,5.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(6,6,'2027-01-08T07:30:00Z',6,6.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(7,7,'2027-01-08T15:30:00Z',7,7.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(8,8,'2027-01-08T23:30:00Z',8,8.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(9,9,'2027-01-09T07:30:00Z',9,9.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(10,10,'2027-01-09T15:30:00Z',10,10.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(11,11,'2027-01-09T23:30:00Z',11,11.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(12,12,'2027-01-10T07:30:00Z',12,12.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(13,13,'2027-01-10T15:30:00Z',13,13.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(14,14,'2027-01-10T23:30:00Z',14,14.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(15,15,'2027-01-11T07:30:00Z',15,15.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(16,16,'2027-01-11T15:30:00Z',16,16.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(17,17,'2027-01-11T23:30:00Z',17,17.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(18,18,'2027-01-12T07:30:00Z',18,18.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(19,19,'2027-01-12T15:30:00Z',19,19.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(20,20,'2027-01-12T23:30:00Z',20,20.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(21,21,'2027-01-13T07:30:00Z',21,21.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(22,22,'2027-01-13T15:30:00Z',22,22.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(23,23,'2027-01-13T23:30:00Z',23,23.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(24,24,'2027-01-14T07:30:00Z',24,24.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(25,25,'2027-01-14T15:30:00Z',25,25.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "orders" VALUES(26,26,'2027-01-14T23:30:00Z',26,26.5,'["a","é"]',NULL,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  CREATE UNIQUE INDEX _headwater_key_530fcd6d ON "orders" ("id");
  CREATE INDEX _headwater_synced_530fcd6d ON "orders" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-9892a6.json: '{"id":"20270115080000000000-9892a6","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:27340","status":"succeeded","duration":0.0,"read":26,"written":25,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":13,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-aaecc7.json: '{"id":"20270115100000000000-aaecc7","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:27340","status":"stopped","duration":3627.0,"read":12,"written":1,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":9,"warnings":["1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T10:30:27Z",
      "lastTimestamp": "2027-01-15T08:00:00Z",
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
          "checkpoint": "11a49773ae375a12",
          "listing": {
            "unnamed": "3omYyR1TVUoUPMqIbhuh+gD2O7tPwNqbPfaS1m0uxrcWTnK7BTEZL5aZr4IVX0GCFS+ppM850sFPwVPhoGDo55WZ2a6jeMqzbcnirqSkKn47nXxPO2YIVL28YNw1L2+FzBNIDbgBMQVN6zFwIldcGg=="
          }
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0,
        "seconds": 0.0,
        "tried": 1800007200.0,
        "underWay": 1827.0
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
          "lastTried": "2027-01-15T10:00:15Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800007200.0,
              "2QT5fiS674kffjk3SH5sagz7RSk8fNc46ChNUr/J0jI="
            ],
            [
              1800007200.0,
              "AvLCMTYbbjuvfaWPsdOd1dD3fY+0aTn7aDO+tsJ7BYs="
            ],
            [
              1800007200.0,
              "iZujHft8s/ZBJ3MkhsckDRx5o9XzqaSmKVOcSQekqEA="
            ],
            [
              1800007200.0,
              "L9RYUNIbEZgsLHwWrxoMyQmCSdp2EJ3BiDEVXrhikYA="
            ],
            [
              1800007200.0,
              "MxP2vtKiIRpU0jmKVcD9TDs50/LQsA23ef/BOQIvgI4="
            ],
            [
              1800007200.0,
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
            "started": 1800007200.0,
            "behind": 3,
            "purpose": "sweep"
          }
        },
        "http:round": {
          "started": 1800007200.0,
          "sweep": true,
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
