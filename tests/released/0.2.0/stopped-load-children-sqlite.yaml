notes: {}
sqlite: |
  PRAGMA page_size = 4096;
  PRAGMA journal_mode = wal;
  PRAGMA user_version = 0;
  BEGIN TRANSACTION;
  CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT, owner TEXT, checkpoint TEXT, witness TEXT, receipt TEXT, undo TEXT, checked_at TEXT);
  INSERT INTO "_headwater_tables" VALUES('projects',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','847687af398a9e58','2027-01-15T08:00:15.000000Z',NULL,NULL,NULL);
  INSERT INTO "_headwater_tables" VALUES('issues',NULL,NULL,'{"key": ["_projects_id", "id"], "found": [], "fields": {"_projects_id": ["_projects_id", "int", "INTEGER"], "id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','97e282b1893ea7e8','2027-01-15T08:00:30.000000Z',NULL,NULL,NULL);
  INSERT INTO "_headwater_tables" VALUES('notes',NULL,NULL,'{"key": ["_projects_id", "_issues_id", "id"], "found": [], "fields": {"_projects_id": ["_projects_id", "int", "INTEGER"], "_issues_id": ["_issues_id", "int", "INTEGER"], "id": ["id", "int", "INTEGER"], "updated": ["updated", "text", "TEXT"], "revision": ["revision", "int", "INTEGER"]}}','copy','0761cebafe3bbbcb','2027-01-15T08:30:36.000000Z',NULL,NULL,NULL);
  CREATE TABLE "issues" ("_projects_id" INTEGER, "id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "issues" VALUES(1,1,'2027-01-15T05:30:00Z',2,NULL,NULL,'2027-01-15T08:00:15.000000Z');
  INSERT INTO "issues" VALUES(1,2,'2027-01-15T05:30:00Z',5,NULL,NULL,'2027-01-15T08:00:15.000000Z');
  INSERT INTO "issues" VALUES(2,1,'2027-01-15T05:30:00Z',12,NULL,NULL,'2027-01-15T08:00:18.000000Z');
  INSERT INTO "issues" VALUES(2,2,'2027-01-15T05:30:00Z',15,NULL,NULL,'2027-01-15T08:00:18.000000Z');
  INSERT INTO "issues" VALUES(1,3,'2027-01-15T05:30:00Z',8,NULL,NULL,'2027-01-15T08:00:24.000000Z');
  INSERT INTO "issues" VALUES(2,3,'2027-01-15T05:30:00Z',18,NULL,NULL,'2027-01-15T08:00:24.000000Z');
  INSERT INTO "issues" VALUES(3,1,'2027-01-15T05:30:00Z',22,NULL,NULL,'2027-01-15T08:00:24.000000Z');
  INSERT INTO "issues" VALUES(3,2,'2027-01-15T05:30:00Z',25,NULL,NULL,'2027-01-15T08:00:24.000000Z');
  INSERT INTO "issues" VALUES(3,3,'2027-01-15T05:30:00Z',28,NULL,NULL,'2027-01-15T08:00:30.000000Z');
  CREATE TABLE "notes" ("_projects_id" INTEGER, "_issues_id" INTEGER, "id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "notes" VALUES(1,1,1,'2027-01-15T05:30:00Z',3,NULL,NULL,'2027-01-15T08:00:30.000000Z');
  INSERT INTO "notes" VALUES(1,1,2,'2027-01-15T05:30:00Z',4,NULL,NULL,'2027-01-15T08:00:30.000000Z');
  INSERT INTO "notes" VALUES(1,2,1,'2027-01-15T05:30:00Z',6,NULL,NULL,'2027-01-15T08:00:36.000000Z');
  INSERT INTO "notes" VALUES(1,2,2,'2027-01-15T05:30:00Z',7,NULL,NULL,'2027-01-15T08:00:36.000000Z');
  INSERT INTO "notes" VALUES(1,3,1,'2027-01-15T05:30:00Z',9,NULL,NULL,'2027-01-15T08:00:36.000000Z');
  INSERT INTO "notes" VALUES(1,3,2,'2027-01-15T05:30:00Z',10,NULL,NULL,'2027-01-15T08:00:36.000000Z');
  INSERT INTO "notes" VALUES(2,1,1,'2027-01-15T05:30:00Z',13,NULL,NULL,'2027-01-15T08:30:36.000000Z');
  INSERT INTO "notes" VALUES(2,1,2,'2027-01-15T05:30:00Z',14,NULL,NULL,'2027-01-15T08:30:36.000000Z');
  CREATE TABLE "projects" ("id" INTEGER, "updated" TEXT, "revision" INTEGER, "_deleted_at" TEXT, "_deleted_reason" TEXT, "_synced_at" TEXT);
  INSERT INTO "projects" VALUES(1,'2027-01-15T05:30:00Z',1,NULL,NULL,'2027-01-15T08:00:06.000000Z');
  INSERT INTO "projects" VALUES(2,'2027-01-15T05:30:00Z',11,NULL,NULL,'2027-01-15T08:00:06.000000Z');
  INSERT INTO "projects" VALUES(3,'2027-01-15T05:30:00Z',21,NULL,NULL,'2027-01-15T08:00:15.000000Z');
  CREATE UNIQUE INDEX _headwater_key_54dc79bc ON "projects" ("id");
  CREATE INDEX _headwater_synced_54dc79bc ON "projects" (_synced_at);
  CREATE UNIQUE INDEX _headwater_key_80574640 ON "issues" ("_projects_id", "id");
  CREATE INDEX _headwater_synced_80574640 ON "issues" (_synced_at);
  CREATE UNIQUE INDEX _headwater_key_d21af104 ON "notes" ("_projects_id", "_issues_id", "id");
  CREATE INDEX _headwater_synced_d21af104 ON "notes" (_synced_at);
  COMMIT;
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-db8ad0.json: '{"id":"20270115080000000000-db8ad0","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28071","status":"stopped","duration":3636.0,"read":20,"written":20,"dropped":0,"marked":0,"setAside":0,"tables":{"projects":3,"issues":9,"notes":8},"requests":12,"warnings":[],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:30:36Z",
      "lastTimestamp": "2027-01-15T08:00:00Z",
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
          "checkpoint": "847687af398a9e58",
          "listing": {
            "unnamed": ""
          }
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
          "checkpoint": "97e282b1893ea7e8",
          "listing": {
            "unnamed": ""
          }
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
          "checkpoint": "0761cebafe3bbbcb",
          "listing": {
            "unnamed": ""
          }
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [],
      "entries": {
        "http:agreement": {
          "unsettled": "71857576257465c7"
        },
        "http:parent:projects/1": {
          "key": [
            1
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T08:00:06Z",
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
              "lastTimestamp": "2027-01-15T08:00:09Z",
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
              1800000000.0,
              "2QT5fiS674lSlQVHot/6egz7RSk8fNc44BwoSr8dPlY="
            ],
            [
              1800000000.0,
              "AvLCMTYbbjv0L71TzNnBgQ=="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "behind": 3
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
        "http:round": {
          "started": 1800000000.0,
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
              "reached": "issues/2/1"
            }
          }
        },
        "http:parent:projects/3": {
          "key": [
            3
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T08:00:18Z",
              "behind": 3
            }
          }
        },
        "http:parent:issues/1/1": {
          "key": [
            1,
            1
          ],
          "version": "ABJIcZjcnnk="
        },
        "http:parent:issues/1/2": {
          "key": [
            1,
            2
          ],
          "version": "7+FWQfdhnxQ="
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
          "version": "fKyYgDr12ds=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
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
          "version": "2p26ZYpGgBY=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/3/1": {
          "key": [
            3,
            1
          ],
          "version": "HIzWoN3c6Jw=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/3/2": {
          "key": [
            3,
            2
          ],
          "version": "K3fsKlwyTik=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/3/3": {
          "key": [
            3,
            3
          ],
          "version": "7bubGySv3Dk=",
          "lists": {
            "notes": {
              "unread": "changed"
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
