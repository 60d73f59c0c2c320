notes: {}
postgres: |
  SELECT pg_catalog.set_config('search_path', '', false);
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
  INSERT INTO public._headwater_tables VALUES ('orders', NULL, NULL, '{"key": ["id"], "found": [], "fields": {"id": ["id", "int", "bigint"], "revision": ["revision", "int", "bigint"], "updated": ["updated", "text", "text"], "quantity": ["quantity", "int", "bigint"], "price": ["price", "float", "double precision"], "tags": ["tags", "json", "jsonb"], "note": ["note", "text", "text"]}}', 'copy', 'd641d452280bce9e', '2027-01-15T12:00:00.000001Z', NULL, NULL, '2027-01-15 12:00:00+00');
  INSERT INTO public.orders VALUES (1, 1, '2027-01-12T15:30:00Z', 1, 1.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (5, 5, '2027-01-13T23:30:00Z', 5, 5.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (8, 8, '2027-01-14T23:30:00Z', 8, 8.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (3, 10, '2027-01-15T09:59:00Z', 3, 3.5, '["a", "é"]', 'Edited', NULL, NULL, '2027-01-15 10:00:00+00');
  INSERT INTO public.orders VALUES (9, 9, '2027-01-15T09:59:00Z', 9, 9.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 10:00:00+00');
  INSERT INTO public.orders VALUES (7, 7, '2027-01-14T15:30:00Z', 7, 7.5, '["a", "é"]', NULL, '2027-01-15 10:00:00+00', 'gone', '2027-01-15 10:00:00.000001+00');
  INSERT INTO public.orders VALUES (4, 12, '2027-01-15T11:59:00Z', 4, 4.5, '["a", "é"]', 'Edited', NULL, NULL, '2027-01-15 12:00:00+00');
  INSERT INTO public.orders VALUES (10, 11, '2027-01-15T11:59:00Z', 10, 10.5, '["a", "é"]', NULL, NULL, NULL, '2027-01-15 12:00:00+00');
  INSERT INTO public.orders VALUES (6, 6, '2027-01-14T07:30:00Z', 6, 6.5, '["a", "é"]', NULL, '2027-01-15 12:00:00+00', 'gone', '2027-01-15 12:00:00.000001+00');
  ALTER TABLE ONLY public.orders
      ADD CONSTRAINT _headwater_key_16505 PRIMARY KEY (id);
  ALTER TABLE ONLY public._headwater_tables
      ADD CONSTRAINT _headwater_tables_pkey PRIMARY KEY (name);
  CREATE INDEX orders__synced_at_idx ON public.orders USING btree (_synced_at);
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-8fded8.json: '{"id":"20270115080000000000-8fded8","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26057","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-dd23a5.json: '{"id":"20270115100000000000-dd23a5","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:26057","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-d6cd15.json: '{"id":"20270115120000000000-d6cd15","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26057","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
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
            "output": "9e0e85d530fab2e8"
          },
          "written": true,
          "checkpoint": "d641d452280bce9e"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800014400.0,
        "seconds": 0.0,
        "announced": true
      },
      "rejects": [
        {
          "id": "de74d749cc15",
          "table": "orders",
          "key": {
            "id": 2
          },
          "reason": "its field 'quantity' cannot become integer without loss",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T12:00:00Z"
        }
      ],
      "entries": {}
    }
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
      out:
        type: postgres
        url: postgresql://headwater:sample-password@127.0.0.1/released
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
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
