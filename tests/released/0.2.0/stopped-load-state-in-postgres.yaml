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
  CREATE TABLE public._headwater_tables (
      name text NOT NULL,
      pipeline text,
      fence bigint,
      layout text,
      owner text,
      checkpoint text,
      witness text,
      receipt text,
      undo text,
      checked_at timestamp with time zone
  );
  CREATE TABLE public.orders (
      id bigint NOT NULL,
      revision bigint,
      updated text,
      quantity bigint,
      price double precision,
      tags jsonb,
      note text,
      _deleted_at timestamp with time zone,
      _deleted_reason text,
      _synced_at timestamp with time zone
  );
  INSERT INTO ops._headwater_entries VALUES ('copy', 'http:round', '{"started":1800000000.0,"tables":{"orders":{"begun":true}}}');
  INSERT INTO ops._headwater_entries VALUES ('copy', 'http:progress', '{"resume":{"position":["\"c12\""],"read":12,"first":"c84efbafd73cfe0d","paging":"cursor","started":1800000000.0,"behind":3,"purpose":"load"}}');
  INSERT INTO ops._headwater_entries VALUES ('copy', 'http:digests', '{"chunks":[[1800000000.0,"2QT5fiS674kffjk3SH5sagz7RSk8fNc46ChNUr/J0jI="],[1800000000.0,"AvLCMTYbbjubC4MNrAwZz9D3fY+0aTn7aDO+tsJ7BYs="],[1800000000.0,"iZujHft8s/ZBJ3MkhsckDRx5o9XzqaSmKVOcSQekqEA="],[1800000000.0,"L9RYUNIbEZgsLHwWrxoMyQmCSdp2EJ3BiDEVXrhikYA="],[1800000000.0,"MxP2vtKiIRpU0jmKVcD9TDs50/LQsA23ef/BOQIvgI4="],[1800000000.0,"VNcvRvrL8Rj1ElB8nNOxKkuC7NOmFhINopuTH9WCWWU="]],"overflowed":false}');
  INSERT INTO ops._headwater_pipelines VALUES ('copy', '{"version":2,"pipelineId":"copy","updatedAt":"2027-01-15T08:30:27Z","lastTimestamp":null,"lastID":null,"config":"headwater.yaml","tables":{"orders":{"identity":{"input.path":"6b93dcf0ea823702","input.dataField":"519b3ed503c6a825","input.key":"fc949a4dac6b077d","source.url":"4bb9edf05d7fd2a0","output":"9e0e85d530fab2e8"},"written":true,"checkpoint":"2a93a8419f60e0fa","listing":{"unnamed":""}}},"writing":null,"sweeps":{"last":1800000000.0},"rejects":[{"id":"de74d749cc15","table":"orders","key":{"id":2},"reason":"its field ''quantity'' cannot become integer without loss","record":"{\"id\":2,\"revision\":2,\"updated\":\"2027-01-06T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}","lastTried":"2027-01-15T08:00:15Z"}],"entries":{}}', NULL, NULL, 1798769162564511, false);
  INSERT INTO ops._headwater_runs VALUES ('copy', 1798769162564511, '20270115080000000000-7e3f34', 'stopped', '{"id":"20270115080000000000-7e3f34","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28032","status":"stopped","duration":3627.0,"read":12,"written":11,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":9,"warnings":["Set aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":true}');
  INSERT INTO ops._headwater_versions VALUES ('state', 2);
  INSERT INTO public._headwater_tables VALUES ('orders', 'copy', 1798769162564511, '{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "bigint"], "revision": ["revision", "int", "bigint"], "updated": ["updated", "text", "text"], "quantity": ["quantity", "int", "bigint"], "price": ["price", "float", "double precision"], "tags": ["tags", "json", "jsonb"], "note": ["note", "null", "text"]}}', 'copy', '2a93a8419f60e0fa', '2027-01-15T08:30:27.000000Z', NULL, NULL, NULL);
  INSERT INTO public.orders VALUES (1, 1, '2027-01-06T15:30:00Z', 1, 1.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:15+00');
  INSERT INTO public.orders VALUES (3, 3, '2027-01-07T07:30:00Z', 3, 3.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (4, 4, '2027-01-07T15:30:00Z', 4, 4.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (5, 5, '2027-01-07T23:30:00Z', 5, 5.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (6, 6, '2027-01-08T07:30:00Z', 6, 6.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (7, 7, '2027-01-08T15:30:00Z', 7, 7.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (8, 8, '2027-01-08T23:30:00Z', 8, 8.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (9, 9, '2027-01-09T07:30:00Z', 9, 9.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (10, 10, '2027-01-09T15:30:00Z', 10, 10.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:27+00');
  INSERT INTO public.orders VALUES (11, 11, '2027-01-09T23:30:00Z', 11, 11.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:30:27+00');
  INSERT INTO public.orders VALUES (12, 12, '2027-01-10T07:30:00Z', 12, 12.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:30:27+00');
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
  ALTER TABLE ONLY public.orders
      ADD CONSTRAINT _headwater_key_17112 PRIMARY KEY (id);
  ALTER TABLE ONLY public._headwater_tables
      ADD CONSTRAINT _headwater_tables_pkey PRIMARY KEY (name);
  CREATE INDEX orders__synced_at_idx ON public.orders USING btree (_synced_at);
files:
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
      out:
        type: postgres
        url: postgresql://headwater:sample-password@127.0.0.1/released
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
