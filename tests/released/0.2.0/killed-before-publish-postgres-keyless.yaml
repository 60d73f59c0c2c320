notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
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
      id bigint,
      revision bigint,
      updated text,
      quantity bigint,
      price double precision,
      tags jsonb,
      note text,
      _synced_at timestamp with time zone
  );
  INSERT INTO public._headwater_tables VALUES ('orders', NULL, NULL, '{"key": [], "found": [], "fields": {"id": ["id", "int", "bigint"], "revision": ["revision", "int", "bigint"], "updated": ["updated", "text", "text"], "quantity": ["quantity", "int", "bigint"], "price": ["price", "float", "double precision"], "tags": ["tags", "json", "jsonb"], "note": ["note", "text", "text"]}}', 'copy', '59aff86b32bcba0f {
    "version": 2,
    "pipelineId": "copy",
    "updatedAt": "2027-01-15T10:00:00Z",
    "lastTimestamp": "2027-01-15T10:00:00Z",
    "lastID": null,
    "config": "headwater.yaml",
    "tables": {
      "orders": {
        "identity": {
          "input.path": "6b93dcf0ea823702",
          "input.dataField": "519b3ed503c6a825",
          "source.url": "4bb9edf05d7fd2a0",
          "output": "9e0e85d530fab2e8"
        },
        "written": true,
        "checkpoint": "59aff86b32bcba0f"
      }
    },
    "writing": null,
    "sweeps": {
      "last": 1800000000.0
    },
    "rejects": [
      {
        "id": "d0062b53b338",
        "table": "orders",
        "key": null,
        "reason": "its field ''quantity'' cannot become integer without loss",
        "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
        "lastTried": "2027-01-15T08:00:00Z"
      }
    ],
    "entries": {
      "http:digests": {
        "chunks": [
          [
            1800007200.0,
            "9m8Xeg2i8t32bxd6DaLy3R1H1MovxsQgHUfUyi/GxCA="
          ]
        ],
        "overflowed": false
      }
    }
  }
  ', '2027-01-15T10:00:00.000000Z', 'd9c66d5ef87b0cb089db62e34d92cf2a', '[{"receipt":"d9c66d5ef87b0cb089db62e34d92cf2a","pipeline":"copy","checkpoint":"5a5186e6b28a7075 {\n  \"version\": 2,\n  \"pipelineId\": \"copy\",\n  \"updatedAt\": \"2027-01-15T08:00:00Z\",\n  \"lastTimestamp\": \"2027-01-15T08:00:00Z\",\n  \"lastID\": null,\n  \"config\": \"headwater.yaml\",\n  \"tables\": {\n    \"orders\": {\n      \"identity\": {\n        \"input.path\": \"6b93dcf0ea823702\",\n        \"input.dataField\": \"519b3ed503c6a825\",\n        \"source.url\": \"4bb9edf05d7fd2a0\",\n        \"output\": \"9e0e85d530fab2e8\"\n      },\n      \"written\": true,\n      \"checkpoint\": \"5a5186e6b28a7075\"\n    }\n  },\n  \"writing\": null,\n  \"sweeps\": {\n    \"last\": 1800000000.0\n  },\n  \"rejects\": [\n    {\n      \"id\": \"d0062b53b338\",\n      \"table\": \"orders\",\n      \"key\": null,\n      \"reason\": \"its field ''quantity'' cannot become integer without loss\",\n      \"record\": \"{\\\"id\\\":2,\\\"revision\\\":2,\\\"updated\\\":\\\"2027-01-12T23:30:00Z\\\",\\\"quantity\\\":\\\"many\\\",\\\"price\\\":2.5,\\\"tags\\\":[\\\"a\\\",\\\"é\\\"],\\\"note\\\":null}\",\n      \"lastTried\": \"2027-01-15T08:00:00Z\"\n    }\n  ],\n  \"entries\": {\n    \"http:digests\": {\n      \"chunks\": [\n        [\n          1800000000.0,\n          \"sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA=\"\n        ],\n        [\n          1800000000.0,\n          \"P8LE1JNS7Po/wsTUk1Ls+jcf013Mj8OGNx/TXcyPw4Y=\"\n        ],\n        [\n          1800000000.0,\n          \"gWOKEAtDX7eBY4oQC0Nft3lYtD3IgQ89eVi0PciBDz0=\"\n        ],\n        [\n          1800000000.0,\n          \"GzK3QoBfaKcbMrdCgF9op8w/MMaYrHjTzD8wxpiseNM=\"\n        ]\n      ],\n      \"overflowed\": false\n    }\n  }\n}\n","witness":"2027-01-15T08:00:00.000000Z","first":"2027-01-15T10:00:00.000000Z","last":"2027-01-15T10:00:00.000000Z"}]', '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (1, 1, '2027-01-12T15:30:00Z', 1, 1.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (3, 3, '2027-01-13T07:30:00Z', 3, 3.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (4, 4, '2027-01-13T15:30:00Z', 4, 4.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (5, 5, '2027-01-13T23:30:00Z', 5, 5.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (6, 6, '2027-01-14T07:30:00Z', 6, 6.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (7, 7, '2027-01-14T15:30:00Z', 7, 7.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (8, 8, '2027-01-14T23:30:00Z', 8, 8.5, '["a", "é"]', NULL, '2027-01-15 08:00:00+00');
  INSERT INTO public.orders VALUES (3, 10, '2027-01-15T09:59:00Z', 3, 3.5, '["a", "é"]', 'Edited', '2027-01-15 10:00:00+00');
  INSERT INTO public.orders VALUES (9, 9, '2027-01-15T09:59:00Z', 9, 9.5, '["a", "é"]', NULL, '2027-01-15 10:00:00+00');
  ALTER TABLE ONLY public._headwater_tables
      ADD CONSTRAINT _headwater_tables_pkey PRIMARY KEY (name);
  CREATE INDEX orders__synced_at_idx ON public.orders USING btree (_synced_at);
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-92891d.json: '{"id":"20270115080000000000-92891d","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28455","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-dc3d86.json: '{"id":"20270115100000000000-dc3d86","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28455","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T10:00:00Z",
      "lastTimestamp": "2027-01-15T10:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "orders": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "9e0e85d530fab2e8"
          },
          "written": true,
          "checkpoint": "59aff86b32bcba0f",
          "receipt": "d9c66d5ef87b0cb089db62e34d92cf2a"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "d0062b53b338",
          "table": "orders",
          "key": null,
          "reason": "its field 'quantity' cannot become integer without loss",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:00Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800007200.0,
              "9m8Xeg2i8t32bxd6DaLy3R1H1MovxsQgHUfUyi/GxCA="
            ]
          ],
          "overflowed": false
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
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
