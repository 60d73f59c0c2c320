notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
postgres: |
  SELECT pg_catalog.set_config('search_path', '', false);
  CREATE SCHEMA ops;
  CREATE TABLE ops._headwater_damaged (
      id bigint NOT NULL,
      pipeline text NOT NULL,
      set_aside_at timestamp with time zone DEFAULT now() NOT NULL,
      document text,
      entries text
  );
  ALTER TABLE ops._headwater_damaged ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
      SEQUENCE NAME ops._headwater_damaged_id_seq
      START WITH 1
      INCREMENT BY 1
      NO MINVALUE
      NO MAXVALUE
      CACHE 1
  );
  CREATE TABLE ops._headwater_entries (
      pipeline text NOT NULL,
      key text NOT NULL,
      value json NOT NULL
  );
  CREATE TABLE ops._headwater_memos (
      pipeline text NOT NULL,
      topic text NOT NULL,
      memo json NOT NULL
  );
  CREATE TABLE ops._headwater_pipelines (
      name text NOT NULL,
      document json,
      holder text,
      held_until timestamp with time zone,
      fence bigint NOT NULL,
      cancelled boolean DEFAULT false NOT NULL
  );
  CREATE TABLE ops._headwater_runs (
      pipeline text NOT NULL,
      fence bigint NOT NULL,
      id text NOT NULL COLLATE pg_catalog."C",
      status text NOT NULL,
      run json NOT NULL
  );
  CREATE TABLE ops._headwater_versions (
      name text NOT NULL,
      version integer NOT NULL
  );
  INSERT INTO ops._headwater_entries VALUES ('copy', 'http:digests', '{"chunks":[[1800007200.0,"AvLCMTYbbjv2bxd6DaLy3TMT9r7SoiEaHUfUyi/GxCA="]],"overflowed":false}');
  INSERT INTO ops._headwater_pipelines VALUES ('copy', '{"version":2,"pipelineId":"copy","updatedAt":"2027-01-15T10:00:00Z","lastTimestamp":"2027-01-15T10:00:00Z","lastID":null,"config":"headwater.yaml","tables":{"orders":{"identity":{"input.path":"6b93dcf0ea823702","input.dataField":"519b3ed503c6a825","input.key":"fc949a4dac6b077d","source.url":"4bb9edf05d7fd2a0","output":"099f246a707963f8"},"written":true,"receipt":"{\"folder\":\"lake/orders\",\"parts\":[\".20270115T100000.000Z-a72ee2d6.jsonl.copy.1798769181926037.tmp\"]}"}},"writing":null,"sweeps":{"last":1800000000.0},"rejects":[{"id":"de74d749cc15","table":"orders","key":{"id":2},"reason":"its field ''quantity'' cannot become integer without loss","record":"{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}","lastTried":"2027-01-15T08:00:00Z"}],"entries":{}}', 'f182160e370d115b25a999f3f8defcf1', '2020-01-01 00:00:00+00', 1798769181926037, false);
  INSERT INTO ops._headwater_runs VALUES ('copy', 1798769181778930, '20270115080000000000-3c1bf4', 'succeeded', '{"id":"20270115080000000000-3c1bf4","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28480","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}');
  INSERT INTO ops._headwater_runs VALUES ('copy', 1798769181926037, '20270115100000000000-b02863', 'running', '{"id":"20270115100000000000-b02863","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28480","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}');
  INSERT INTO ops._headwater_versions VALUES ('state', 2);
  SELECT pg_catalog.setval('ops._headwater_damaged_id_seq', 1, false);
  ALTER TABLE ONLY ops._headwater_damaged
      ADD CONSTRAINT _headwater_damaged_pkey PRIMARY KEY (id);
  ALTER TABLE ONLY ops._headwater_entries
      ADD CONSTRAINT _headwater_entries_pkey PRIMARY KEY (pipeline, key);
  ALTER TABLE ONLY ops._headwater_memos
      ADD CONSTRAINT _headwater_memos_pkey PRIMARY KEY (pipeline, topic);
  ALTER TABLE ONLY ops._headwater_pipelines
      ADD CONSTRAINT _headwater_pipelines_pkey PRIMARY KEY (name);
  ALTER TABLE ONLY ops._headwater_runs
      ADD CONSTRAINT _headwater_runs_pkey PRIMARY KEY (pipeline, fence, id);
  ALTER TABLE ONLY ops._headwater_versions
      ADD CONSTRAINT _headwater_versions_pkey PRIMARY KEY (name);
files:
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
      out:
        type: files
        path: lake
        format: jsonl
      ops:
        type: postgres
        url: postgresql://headwater:sample-password@127.0.0.1/released
        schema: ops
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
    runtime:
      state: ops
  lake/.orders.headwater: '{"last":1800007200000,"columns":{}}'
  lake/orders/.20270115T100000.000Z-a72ee2d6.jsonl.copy.1798769181926037.tmp: |
    {"id":3,"revision":10,"updated":"2027-01-15T09:59:00Z","quantity":3,"price":3.5,"tags":["a","é"],"note":"Edited"}
    {"id":9,"revision":9,"updated":"2027-01-15T09:59:00Z","quantity":9,"price":9.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T080000.000Z-421c99d3.jsonl: |
    {"id":1,"revision":1,"updated":"2027-01-12T15:30:00Z","quantity":1,"price":1.5,"tags":["a","é"],"note":null}
    {"id":3,"revision":3,"updated":"2027-01-13T07:30:00Z","quantity":3,"price":3.5,"tags":["a","é"],"note":null}
    {"id":4,"revision":4,"updated":"2027-01-13T15:30:00Z","quantity":4,"price":4.5,"tags":["a","é"],"note":null}
    {"id":5,"revision":5,"updated":"2027-01-13T23:30:00Z","quantity":5,"price":5.5,"tags":["a","é"],"note":null}
    {"id":6,"revision":6,"updated":"2027-01-14T07:30:00Z","quantity":6,"price":6.5,"tags":["a","é"],"note":null}
    {"id":7,"revision":7,"updated":"2027-01-14T15:30:00Z","quantity":7,"price":7.5,"tags":["a","é"],"note":null}
    {"id":8,"revision":8,"updated":"2027-01-14T23:30:00Z","quantity":8,"price":8.5,"tags":["a","é"],"note":null}
