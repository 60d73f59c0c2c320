notes: {}
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('projects',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','c3d6290685717382','2027-01-15T12:00:00.000000Z',NULL,NULL,'2027-01-15T12:00:00.000000Z');
  INSERT INTO "_headwater_tables" VALUES('issues',NULL,NULL,'{"key": ["_projects_id", "id"], "found": [], "fields": {"_projects_id": ["_projects_id", "int", "INTEGER"], "id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','c3d6290685717382','2027-01-15T12:00:00.000000Z',NULL,NULL,'2027-01-15T12:00:00.000000Z');
  INSERT INTO "_headwater_tables" VALUES('notes',NULL,NULL,'{"key": ["_projects_id", "_issues_id", "id"], "found": [], "fields": {"_projects_id": ["_projects_id", "int", "INTEGER"], "_issues_id": ["_issues_id", "int", "INTEGER"], "id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','c3d6290685717382','2027-01-15T12:00:00.000001Z',NULL,NULL,'2027-01-15T12:00:00.000000Z');
  CREATE TABLE "issues" ("_projects_id" INTEGER, "id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "issues" VALUES(1,1,'2027-01-15T09:59:00Z',31,NULL,NULL,'2027-01-15T10:00:00.000000Z');
  INSERT INTO "issues" VALUES(1,2,'2027-01-15T05:30:00Z',5,'2027-01-15T10:00:00.000000Z','gone','2027-01-15T10:00:00.000001Z');
  INSERT INTO "issues" VALUES(2,1,'2027-01-15T11:59:00Z',36,NULL,NULL,'2027-01-15T12:00:00.000000Z');
  INSERT INTO "issues" VALUES(2,2,'2027-01-15T05:30:00Z',15,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(1,3,'2027-01-15T05:30:00Z',8,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(2,3,'2027-01-15T05:30:00Z',18,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(3,1,'2027-01-15T05:30:00Z',22,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(3,2,'2027-01-15T05:30:00Z',25,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(3,3,'2027-01-15T05:30:00Z',28,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(1,4,'2027-01-15T09:59:00Z',33,NULL,NULL,'2027-01-15T10:00:00.000000Z');
  INSERT INTO "issues" VALUES(2,4,'2027-01-15T11:59:00Z',38,NULL,NULL,'2027-01-15T12:00:00.000000Z');
  CREATE TABLE "notes" ("_projects_id" INTEGER, "_issues_id" INTEGER, "id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "notes" VALUES(1,1,1,'2027-01-15T09:59:00Z',32,NULL,NULL,'2027-01-15T10:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,1,2,'2027-01-15T05:30:00Z',4,'2027-01-15T10:00:00.000000Z','gone','2027-01-15T10:00:00.000001Z');
  INSERT INTO "notes" VALUES(1,2,1,'2027-01-15T05:30:00Z',6,'2027-01-15T10:00:00.000000Z','gone','2027-01-15T10:00:00.000002Z');
  INSERT INTO "notes" VALUES(1,2,2,'2027-01-15T05:30:00Z',7,'2027-01-15T10:00:00.000000Z','gone','2027-01-15T10:00:00.000002Z');
  INSERT INTO "notes" VALUES(1,3,1,'2027-01-15T05:30:00Z',9,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,3,2,'2027-01-15T05:30:00Z',10,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,1,1,'2027-01-15T11:59:00Z',37,NULL,NULL,'2027-01-15T12:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,1,2,'2027-01-15T05:30:00Z',14,'2027-01-15T12:00:00.000000Z','gone','2027-01-15T12:00:00.000001Z');
  INSERT INTO "notes" VALUES(2,2,1,'2027-01-15T05:30:00Z',16,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,2,2,'2027-01-15T05:30:00Z',17,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,3,1,'2027-01-15T05:30:00Z',19,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,3,2,'2027-01-15T05:30:00Z',20,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(3,1,1,'2027-01-15T05:30:00Z',23,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(3,1,2,'2027-01-15T05:30:00Z',24,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(3,2,1,'2027-01-15T05:30:00Z',26,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(3,2,2,'2027-01-15T05:30:00Z',27,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(3,3,1,'2027-01-15T05:30:00Z',29,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(3,3,2,'2027-01-15T05:30:00Z',30,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,4,1,'2027-01-15T09:59:00Z',34,NULL,NULL,'2027-01-15T10:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,4,1,'2027-01-15T11:59:00Z',39,NULL,NULL,'2027-01-15T12:00:00.000000Z');
  CREATE TABLE "projects" ("id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "projects" VALUES(1,'2027-01-15T05:30:00Z',1,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "projects" VALUES(2,'2027-01-15T05:30:00Z',11,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "projects" VALUES(3,'2027-01-15T05:30:00Z',21,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "projects" VALUES(4,'2027-01-15T09:59:00Z',35,NULL,NULL,'2027-01-15T10:00:00.000000Z');
  INSERT INTO "projects" VALUES(5,'2027-01-15T11:59:00Z',40,NULL,NULL,'2027-01-15T12:00:00.000000Z');
  CREATE UNIQUE INDEX _headwater_key_54dc79bc ON "projects" ("id");
  CREATE INDEX _headwater_synced_54dc79bc ON "projects" (_synced_at);
  CREATE UNIQUE INDEX _headwater_key_80574640 ON "issues" ("_projects_id", "id");
  CREATE INDEX _headwater_synced_80574640 ON "issues" (_synced_at);
  CREATE UNIQUE INDEX _headwater_key_d21af104 ON "notes" ("_projects_id", "_issues_id", "id");
  CREATE INDEX _headwater_synced_d21af104 ON "notes" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-7edd01.json: '{"id":"20270115080000000000-7edd01","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26764","status":"succeeded","duration":0.0,"read":30,"written":30,"dropped":0,"marked":0,"setAside":0,"tables":{"projects":3,"issues":9,"notes":18},"requests":17,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-1aaeed.json: '{"id":"20270115100000000000-1aaeed","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:26764","status":"succeeded","duration":0.0,"read":29,"written":9,"dropped":0,"marked":4,"setAside":0,"tables":{"projects":1,"issues":6,"notes":2},"requests":27,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in issues. If the API only drops old
    records, set `deletions: ignore` in the input."],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-72f487.json: '{"id":"20270115120000000000-72f487","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26764","status":"succeeded","duration":0.0,"read":7,"written":7,"dropped":0,"marked":1,"setAside":0,"tables":{"projects":1,"issues":4,"notes":2},"requests":8,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": "2027-01-15T12:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "projects": {
          "identity": {
            "input.path": "bbb46d489e200f9e",
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "aba4afd836b67685"
          },
          "written": true,
          "checkpoint": "c3d6290685717382"
        },
        "issues": {
          "identity": {
            "input.path": "b16581eacf6aeabb",
            "input.key": "fc949a4dac6b077d",
            "input.parent": "55028ec145130c07",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "ffe1ae05aa4b0daf"
          },
          "written": true,
          "checkpoint": "c3d6290685717382"
        },
        "notes": {
          "identity": {
            "input.path": "235fba8e76022bd0",
            "input.key": "fc949a4dac6b077d",
            "input.parent": "17e7587222337380",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "b99ef86126fd9378"
          },
          "written": true,
          "checkpoint": "c3d6290685717382"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800007200.0,
        "seconds": 0.0,
        "announced": true
      },
      "rejects": [],
      "entries": {
        "http:parent:projects/1": {
          "key": [
            1
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:parent:projects/2": {
          "key": [
            2
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:parent:projects/3": {
          "key": [
            3
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:table:projects": {
          "reach": {},
          "key": [
            "id"
          ],
          "children": [
            "issues"
          ]
        },
        "http:digests": {
          "chunks": [
            [
              1800014400.0,
              "0Pd9j7RpOfu0Ed2QWxmUpYmbox37fLP2CqGt621eCcs="
            ]
          ],
          "overflowed": false
        },
        "http:table:issues": {
          "reach": {},
          "key": [
            "_projects_id",
            "id"
          ],
          "children": [
            "notes"
          ]
        },
        "http:table:notes": {
          "reach": {}
        },
        "http:parent:issues/1/1": {
          "key": [
            1,
            1
          ],
          "version": "DRPe2PkxtUI="
        },
        "http:parent:issues/2/1": {
          "key": [
            2,
            1
          ],
          "version": "eF5hQB40tGU="
        },
        "http:parent:issues/2/2": {
          "key": [
            2,
            2
          ],
          "version": "fKyYgDr12ds="
        },
        "http:parent:issues/1/3": {
          "key": [
            1,
            3
          ],
          "version": "CfQgRPs8b3Y="
        },
        "http:parent:issues/2/3": {
          "key": [
            2,
            3
          ],
          "version": "2p26ZYpGgBY="
        },
        "http:parent:issues/3/1": {
          "key": [
            3,
            1
          ],
          "version": "HIzWoN3c6Jw="
        },
        "http:parent:issues/3/2": {
          "key": [
            3,
            2
          ],
          "version": "K3fsKlwyTik="
        },
        "http:parent:issues/3/3": {
          "key": [
            3,
            3
          ],
          "version": "7bubGySv3Dk="
        },
        "http:parent:projects/4": {
          "key": [
            4
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:parent:issues/1/4": {
          "key": [
            1,
            4
          ],
          "version": "jAwCUrbMKWY="
        },
        "http:agreement": {
          "unsettled": "71857576257465c7"
        },
        "http:parent:projects/5": {
          "key": [
            5
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:parent:issues/2/4": {
          "key": [
            2,
            4
          ],
          "version": "Q9fi5C57Hwk="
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
          path: /projects
          key: id
          statePersistence: &id001
            timestamp:
              queryParam: since
          children:
            issues:
              path: /projects/{projects.id}/issues
              key: id
              statePersistence: *id001
              children:
                notes:
                  path: /projects/{projects.id}/issues/{issues.id}/notes
                  key: id
                  when: parentChanges
        output:
          endpoint: out
          table: projects
        timeLimit: 1800s
