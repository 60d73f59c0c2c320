-- A dump of what release 0.1.0 wrote.
CREATE TABLE "_headwater_tables" (name TEXT PRIMARY KEY, pipeline TEXT, fence BIGINT, layout TEXT);
INSERT INTO "_headwater_tables" VALUES('orders',NULL,NULL,'{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "INTEGER"], "total": ["total", "float", "REAL"], "at": ["at", "timestamp", "TEXT"], "in": ["in", "json", "TEXT"], "_synced_at": ["_synced_at", "text", "TEXT"], "late": ["late", "null", ""]}}');
INSERT INTO "_headwater_tables" VALUES('events',NULL,NULL,'{"key": [], "found": [], "fields": {"id": ["id", "int", "INTEGER"]}}');
CREATE TABLE "events" ("id" INTEGER);
INSERT INTO "events" VALUES(1);
INSERT INTO "events" VALUES(1);
CREATE TABLE "orders" ("id" INTEGER, "total" REAL, "at" TEXT, "in" TEXT, "_synced_at" TEXT, "late" , "_deleted_at" TEXT, "_deleted_reason" TEXT);
INSERT INTO "orders" VALUES(1,1.5,'2026-01-02T12:00:00.000000Z','{"b":1,"a":2}','theirs',NULL,NULL,NULL);
INSERT INTO "orders" VALUES(2,2.0,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "orders" VALUES(3,NULL,NULL,NULL,NULL,NULL,'2026-01-02T12:00:00.000000Z','gone');
CREATE UNIQUE INDEX _headwater_key_530fcd6d ON "orders" ("id");
