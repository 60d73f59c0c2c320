notes: {}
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
  INSERT INTO ops._headwater_entries VALUES ('copy', 'http:digests', '{"chunks":[[1800014400.0,"AvLCMTYbbjv2bxd6DaLy3dD3fY+0aTn7js5dYwq3C3c="],[1800014400.0,"MxP2vtKiIRodR9TKL8bEIDs50/LQsA23LIeeU6ldx2o="]],"overflowed":false}');
  INSERT INTO ops._headwater_pipelines VALUES ('copy', '{"version":2,"pipelineId":"copy","updatedAt":"2027-01-15T12:00:00Z","lastTimestamp":"2027-01-15T12:00:00Z","lastID":null,"config":"headwater.yaml","tables":{"copy":{"identity":{"input.path":"6b93dcf0ea823702","input.dataField":"519b3ed503c6a825","input.key":"fc949a4dac6b077d","source.url":"4bb9edf05d7fd2a0","output":"0da1d18705e03ea1"},"written":true}},"writing":null,"sweeps":{"last":1800000000.0,"tried":1800007200.0},"rejects":[{"id":"7045b8aa8d8e","table":"copy","key":{"id":2},"reason":"POST http://127.0.0.1:2/orders answered 422: “{\"error\":\"The quantity must be a number.\"}”","record":"{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}","lastTried":"2027-01-15T08:00:00Z"}],"entries":{}}', NULL, NULL, 1798769140447929, false);
  INSERT INTO ops._headwater_runs VALUES ('copy', 1798769140361424, '20270115080000000000-2585a0', 'succeeded', '{"id":"20270115080000000000-2585a0","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26697","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":11,"warnings":["Set aside the record with id=2 for copy: POST http://127.0.0.1:2/orders answered 422: “{\"error\":\"The quantity must be a number.\"}”.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}');
  INSERT INTO ops._headwater_runs VALUES ('copy', 1798769140412565, '20270115100000000000-9d1b9a', 'succeeded', '{"id":"20270115100000000000-9d1b9a","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:26697","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":["copy was polled and not swept: a sweep needs a `key`, and an output of tables that can be read back."],"error":null,"heldUntil":null,"outOfTime":false}');
  INSERT INTO ops._headwater_runs VALUES ('copy', 1798769140447929, '20270115120000000000-fe525f', 'succeeded', '{"id":"20270115120000000000-fe525f","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26697","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":3,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}');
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
        type: http
        url: http://127.0.0.1:2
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
          path: /orders
        timeLimit: 1800s
    runtime:
      state: ops
  received.jsonl: |
    {"key": "399e33ae35ad23dc16ccc3943f2031af761f4b0af5d5a46f236b8fd4058f8937", "body": [{"id": 1, "revision": 1, "updated": "2027-01-12T15:30:00Z", "quantity": 1, "price": 1.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "7e2867e8d52c8ca26a48fbbfeee30e35b7b295a09e1979dbe5cc8437c2beba6b", "body": [{"id": 3, "revision": 3, "updated": "2027-01-13T07:30:00Z", "quantity": 3, "price": 3.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 4, "revision": 4, "updated": "2027-01-13T15:30:00Z", "quantity": 4, "price": 4.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "218eeefe3d14cdf6af72fbae5d65ea356a7a3a1d4a588a686d119af0ad1493b3", "body": [{"id": 5, "revision": 5, "updated": "2027-01-13T23:30:00Z", "quantity": 5, "price": 5.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 6, "revision": 6, "updated": "2027-01-14T07:30:00Z", "quantity": 6, "price": 6.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 7, "revision": 7, "updated": "2027-01-14T15:30:00Z", "quantity": 7, "price": 7.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 8, "revision": 8, "updated": "2027-01-14T23:30:00Z", "quantity": 8, "price": 8.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "a071d0286db60386ea2b91238c970f37d298914d0a073e769ca362eb963eb6a0", "body": [{"id": 3, "revision": 10, "updated": "2027-01-15T09:59:00Z", "quantity": 3, "price": 3.5, "tags": ["a", "\u00e9"], "note": "Edited"}, {"id": 9, "revision": 9, "updated": "2027-01-15T09:59:00Z", "quantity": 9, "price": 9.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "cbf7f3116629764470ec01701263faca3ef8bbd2d08edfb4556f3aa22715a84f", "body": [{"id": 4, "revision": 12, "updated": "2027-01-15T11:59:00Z", "quantity": 4, "price": 4.5, "tags": ["a", "\u00e9"], "note": "Edited"}, {"id": 10, "revision": 11, "updated": "2027-01-15T11:59:00Z", "quantity": 10, "price": 10.5, "tags": ["a", "\u00e9"], "note": null}]}
