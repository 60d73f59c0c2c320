notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-f1ae2b.json: '{"id":"20270115080000000000-f1ae2b","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26407","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":11,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for copy: POST http://127.0.0.1:2/orders answered 422: “{\"error\":\"The quantity must be a number.\"}”.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-ddf44f.json: '{"id":"20270115100000000000-ddf44f","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:26407","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":6,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-3d599a.json: '{"id":"20270115120000000000-3d599a","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26407","status":"succeeded","duration":0.0,"read":1,"written":1,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":3,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": null,
      "lastID": "10",
      "config": "headwater.yaml",
      "tables": {
        "copy": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "0da1d18705e03ea1"
          },
          "written": true
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "022a4007135d",
          "table": "copy",
          "key": null,
          "reason": "POST http://127.0.0.1:2/orders answered 422: “{\"error\":\"The quantity must be a number.\"}”",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:00Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800014400.0,
              "HUfUyi/GxCAdR9TKL8bEIA=="
            ],
            [
              1800014400.0,
              "LIeeU6ldx2osh55TqV3Hag=="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "idField": "id",
          "idUnquoted": true,
          "passed": [
            {
              "after": "9",
              "started": 1800014400.0,
              "ended": 1800014400.0
            }
          ]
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
        type: http
        url: http://127.0.0.1:2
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
            id:
              idField: id
              queryParam: after_id
        output:
          endpoint: out
          path: /orders
        timeLimit: 1800s
  received.jsonl: |
    {"key": "399e33ae35ad23dc16ccc3943f2031af761f4b0af5d5a46f236b8fd4058f8937", "body": [{"id": 1, "revision": 1, "updated": "2027-01-12T15:30:00Z", "quantity": 1, "price": 1.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "7e2867e8d52c8ca26a48fbbfeee30e35b7b295a09e1979dbe5cc8437c2beba6b", "body": [{"id": 3, "revision": 3, "updated": "2027-01-13T07:30:00Z", "quantity": 3, "price": 3.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 4, "revision": 4, "updated": "2027-01-13T15:30:00Z", "quantity": 4, "price": 4.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "218eeefe3d14cdf6af72fbae5d65ea356a7a3a1d4a588a686d119af0ad1493b3", "body": [{"id": 5, "revision": 5, "updated": "2027-01-13T23:30:00Z", "quantity": 5, "price": 5.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 6, "revision": 6, "updated": "2027-01-14T07:30:00Z", "quantity": 6, "price": 6.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 7, "revision": 7, "updated": "2027-01-14T15:30:00Z", "quantity": 7, "price": 7.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 8, "revision": 8, "updated": "2027-01-14T23:30:00Z", "quantity": 8, "price": 8.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "a071d0286db60386ea2b91238c970f37d298914d0a073e769ca362eb963eb6a0", "body": [{"id": 3, "revision": 10, "updated": "2027-01-15T09:59:00Z", "quantity": 3, "price": 3.5, "tags": ["a", "\u00e9"], "note": "Edited"}, {"id": 9, "revision": 9, "updated": "2027-01-15T09:59:00Z", "quantity": 9, "price": 9.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "b97afad8aa98dd10744b24e5aab642d2f7e61b2190bac0b669f69f1fb5657991", "body": [{"id": 10, "revision": 11, "updated": "2027-01-15T11:59:00Z", "quantity": 10, "price": 10.5, "tags": ["a", "\u00e9"], "note": null}]}
