notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8], ["orders", 9], ["orders", 10]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-8bde52.json: '{"id":"20270115080000000000-8bde52","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28125","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:00:27Z",
      "lastTimestamp": null,
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "copy": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "0da1d18705e03ea1"
          },
          "written": true
        }
      },
      "writing": "a96fcc274e995ebf",
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "7045b8aa8d8e",
          "table": "copy",
          "key": {
            "id": 2
          },
          "reason": "POST http://127.0.0.1:2/orders answered 422: “{\"error\":\"The quantity must be a number.\"}”",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-06T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:15Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800000000.0,
              "2QT5fiS674kffjk3SH5sagz7RSk8fNc46ChNUr/J0jI="
            ],
            [
              1800000000.0,
              "AvLCMTYbbjubC4MNrAwZz9D3fY+0aTn7aDO+tsJ7BYs="
            ],
            [
              1800000000.0,
              "iZujHft8s/ZBJ3MkhsckDRx5o9XzqaSmKVOcSQekqEA="
            ],
            [
              1800000000.0,
              "L9RYUNIbEZgsLHwWrxoMyQmCSdp2EJ3BiDEVXrhikYA="
            ],
            [
              1800000000.0,
              "MxP2vtKiIRpU0jmKVcD9TDs50/LQsA23ef/BOQIvgI4="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "resume": {
            "position": [
              "\"c10\""
            ],
            "read": 10,
            "first": "c84efbafd73cfe0d",
            "paging": "cursor",
            "started": 1800000000.0,
            "behind": 3,
            "purpose": "load"
          }
        },
        "http:round": {
          "started": 1800000000.0,
          "tables": {
            "copy": {
              "begun": true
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
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          path: /orders
        timeLimit: 1800s
  received.jsonl: |
    {"key": "1438f8ec69f6816d24a9f16461d626b1a8eb8a4ac64ceac31ef8a61c5170e81f", "body": [{"id": 1, "revision": 1, "updated": "2027-01-06T15:30:00Z", "quantity": 1, "price": 1.5, "tags": ["a", "\u00e9"], "note": null}]}
    {"key": "575112447cab0970162825557c0c4f8c7381d716b5513baa191bc3984a833309", "body": [{"id": 3, "revision": 3, "updated": "2027-01-07T07:30:00Z", "quantity": 3, "price": 3.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 4, "revision": 4, "updated": "2027-01-07T15:30:00Z", "quantity": 4, "price": 4.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 5, "revision": 5, "updated": "2027-01-07T23:30:00Z", "quantity": 5, "price": 5.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 6, "revision": 6, "updated": "2027-01-08T07:30:00Z", "quantity": 6, "price": 6.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 7, "revision": 7, "updated": "2027-01-08T15:30:00Z", "quantity": 7, "price": 7.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 8, "revision": 8, "updated": "2027-01-08T23:30:00Z", "quantity": 8, "price": 8.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 9, "revision": 9, "updated": "2027-01-09T07:30:00Z", "quantity": 9, "price": 9.5, "tags": ["a", "\u00e9"], "note": null}, {"id": 10, "revision": 10, "updated": "2027-01-09T15:30:00Z", "quantity": 10, "price": 10.5, "tags": ["a", "\u00e9"], "note": null}]}
