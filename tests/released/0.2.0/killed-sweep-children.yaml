notes:
  checkpointed: '[["issues", 1, 1], ["issues", 1, 2], ["issues", 1, 3], ["issues", 1, 4], ["issues", 2,
    1], ["issues", 2, 2], ["issues", 2, 3], ["issues", 3, 1], ["issues", 3, 2], ["issues", 3, 3], ["notes",
    1, 1, 1], ["notes", 1, 1, 2], ["notes", 1, 2, 1], ["notes", 1, 2, 2], ["notes", 1, 3, 1], ["notes",
    1, 3, 2], ["notes", 1, 4, 1], ["notes", 2, 1, 1], ["notes", 2, 1, 2], ["notes", 2, 2, 1], ["notes",
    2, 2, 2], ["notes", 2, 3, 1], ["notes", 2, 3, 2], ["notes", 3, 1, 1], ["notes", 3, 1, 2], ["notes",
    3, 2, 1], ["notes", 3, 2, 2], ["notes", 3, 3, 1], ["notes", 3, 3, 2], ["projects", 1], ["projects",
    2], ["projects", 3], ["projects", 4]]'
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('projects',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','a0885dca5cba6b9a','2027-01-15T10:00:15.000000Z',NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "_headwater_tables" VALUES('issues',NULL,NULL,'{"key": ["_projects_id", "id"], "found": [], "fields": {"_projects_id": ["_projects_id", "int", "INTEGER"], "id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','e4964434a879a412','2027-01-15T10:00:21.000000Z',NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "_headwater_tables" VALUES('notes',NULL,NULL,'{"key": ["_projects_id", "_issues_id", "id"], "found": [], "fields": {"_projects_id": ["_projects_id", "int", "INTEGER"], "_issues_id": ["_issues_id", "int", "INTEGER"], "id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','90ac5691358d137f','2027-01-15T10:01:06.000000Z',NULL,NULL,'2027-01-15T08:00:00.000000Z');
  CREATE TABLE "issues" ("_projects_id" INTEGER, "id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "issues" VALUES(1,1,'2027-01-15T09:59:00Z',31,NULL,NULL,'2027-01-15T10:00:15.000000Z');
  INSERT INTO "issues" VALUES(1,2,'2027-01-15T05:30:00Z',5,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(2,1,'2027-01-15T05:30:00Z',12,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(2,2,'2027-01-15T05:30:00Z',15,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(1,3,'2027-01-15T05:30:00Z',8,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(2,3,'2027-01-15T05:30:00Z',18,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(3,1,'2027-01-15T05:30:00Z',22,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(3,2,'2027-01-15T05:30:00Z',25,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(3,3,'2027-01-15T05:30:00Z',28,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "issues" VALUES(1,4,'2027-01-15T09:59:00Z',33,NULL,NULL,'2027-01-15T10:00:21.000000Z');
  CREATE TABLE "notes" ("_projects_id" INTEGER, "_issues_id" INTEGER, "id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "notes" VALUES(1,1,1,'2027-01-15T09:59:00Z',32,NULL,NULL,'2027-01-15T10:01:00.000000Z');
  INSERT INTO "notes" VALUES(1,1,2,'2027-01-15T05:30:00Z',4,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,2,1,'2027-01-15T05:30:00Z',6,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,2,2,'2027-01-15T05:30:00Z',7,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,3,1,'2027-01-15T05:30:00Z',9,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(1,3,2,'2027-01-15T05:30:00Z',10,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,1,1,'2027-01-15T05:30:00Z',13,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "notes" VALUES(2,1,2,'2027-01-15T05:30:00Z',14,NULL,NULL,'2027-01-15T08:00:00.000000Z');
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
  INSERT INTO "notes" VALUES(1,4,1,'2027-01-15T09:59:00Z',34,NULL,NULL,'2027-01-15T10:01:06.000000Z');
  CREATE TABLE "projects" ("id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "projects" VALUES(1,'2027-01-15T05:30:00Z',1,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "projects" VALUES(2,'2027-01-15T05:30:00Z',11,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "projects" VALUES(3,'2027-01-15T05:30:00Z',21,NULL,NULL,'2027-01-15T08:00:00.000000Z');
  INSERT INTO "projects" VALUES(4,'2027-01-15T09:59:00Z',35,NULL,NULL,'2027-01-15T10:00:15.000000Z');
  CREATE UNIQUE INDEX _headwater_key_54dc79bc ON "projects" ("id");
  CREATE INDEX _headwater_synced_54dc79bc ON "projects" (_synced_at);
  CREATE UNIQUE INDEX _headwater_key_80574640 ON "issues" ("_projects_id", "id");
  CREATE INDEX _headwater_synced_80574640 ON "issues" (_synced_at);
  CREATE UNIQUE INDEX _headwater_key_d21af104 ON "notes" ("_projects_id", "_issues_id", "id");
  CREATE INDEX _headwater_synced_d21af104 ON "notes" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-b4173e.json: '{"id":"20270115080000000000-b4173e","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28307","status":"succeeded","duration":0.0,"read":30,"written":30,"dropped":0,"marked":0,"setAside":0,"tables":{"projects":3,"issues":9,"notes":18},"requests":17,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-d01aaf.json: '{"id":"20270115100000000000-d01aaf","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28307","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T10:01:06Z",
      "lastTimestamp": "2027-01-15T10:00:00Z",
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
          "checkpoint": "a0885dca5cba6b9a"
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
          "checkpoint": "e4964434a879a412"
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
          "checkpoint": "90ac5691358d137f"
        }
      },
      "writing": "bfeeef3cfffd36d6",
      "sweeps": {
        "last": 1800000000.0,
        "seconds": 0.0,
        "tried": 1800007200.0
      },
      "rejects": [],
      "entries": {
        "http:parent:projects/1": {
          "key": [
            1
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T10:00:06Z",
              "behind": 3
            }
          }
        },
        "http:parent:projects/2": {
          "key": [
            2
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T10:00:09Z",
              "behind": 3
            }
          }
        },
        "http:parent:projects/3": {
          "key": [
            3
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T10:00:36Z",
              "behind": 3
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
              1800007200.0,
              "2QT5fiS674lSlQVHot/6egz7RSk8fNc44BwoSr8dPlY="
            ],
            [
              1800007200.0,
              "AvLCMTYbbjv0L71TzNnBgdD3fY+0aTn7tBHdkFsZlKU="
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
        "http:parent:issues/1/2": {
          "key": [
            1,
            2
          ],
          "version": "7+FWQfdhnxQ=",
          "unlisted": 1800007254.0
        },
        "http:parent:issues/2/1": {
          "key": [
            2,
            1
          ],
          "version": "zpUSIonD5Rc="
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
        "http:progress": {
          "behind": 3
        },
        "http:round": {
          "started": 1800007200.0,
          "sweep": true,
          "tables": {
            "projects": {
              "stage": "done",
              "listing": true,
              "begun": true
            },
            "issues": {
              "stage": "done",
              "listing": true,
              "begun": true
            },
            "notes": {
              "listing": true,
              "begun": true,
              "reached": "issues/2/1",
              "underWay": [
                "issues/2/1"
              ]
            }
          }
        },
        "http:parent:projects/4": {
          "key": [
            4
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T10:00:39Z",
              "behind": 3
            }
          }
        },
        "http:parent:issues/1/4": {
          "key": [
            1,
            4
          ],
          "version": "jAwCUrbMKWY="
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
