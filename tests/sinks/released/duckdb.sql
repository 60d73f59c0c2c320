-- A dump of what release 0.1.0 wrote.
CREATE TABLE events(id BIGINT);
INSERT INTO events VALUES ('1');
INSERT INTO events VALUES ('1');
CREATE TABLE orders(id BIGINT, total DOUBLE, "at" TIMESTAMP WITH TIME ZONE, "in" JSON USING COMPRESSION ZSTD, _synced_at VARCHAR, late VARCHAR, _deleted_at TIMESTAMP WITH TIME ZONE, _deleted_reason VARCHAR);
INSERT INTO orders VALUES ('1', '1.5', '2026-01-02 12:00:00+00', '{"b":1,"a":2}', 'theirs', NULL, NULL, NULL);
INSERT INTO orders VALUES ('2', '2.0', NULL, NULL, NULL, NULL, NULL, NULL);
INSERT INTO orders VALUES ('3', NULL, NULL, NULL, NULL, NULL, '2026-01-02 12:00:00+00', 'gone');
CREATE TABLE _headwater_tables("name" VARCHAR PRIMARY KEY, pipeline VARCHAR, fence BIGINT, layout VARCHAR);
INSERT INTO _headwater_tables VALUES ('orders', NULL, NULL, '{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "BIGINT"], "total": ["total", "float", "DOUBLE"], "at": ["at", "timestamp", "TIMESTAMP WITH TIME ZONE"], "in": ["in", "json", "JSON"], "_synced_at": ["_synced_at", "text", "VARCHAR"], "late": ["late", "null", "VARCHAR"]}}');
INSERT INTO _headwater_tables VALUES ('events', NULL, NULL, '{"key": [], "found": [], "fields": {"id": ["id", "int", "BIGINT"]}}');
