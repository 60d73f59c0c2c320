notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8], ["orders", 9], ["orders", 10]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-7d8a2e.json: '{"id":"20270115080000000000-7d8a2e","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:32749","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:01:03Z",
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
            "output": "099f246a707963f8"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T080103.000Z-7a80f8ed.jsonl.copy.tmp\"]}"
        }
      },
      "writing": "d8d7fc1776b217e2",
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "de74d749cc15",
          "table": "orders",
          "key": {
            "id": 2
          },
          "reason": "its field 'quantity' cannot become integer without loss",
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-06T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:39Z"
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
        "http:round": {
          "started": 1800000000.0,
          "tables": {
            "orders": {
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
        type: files
        path: lake
        format: jsonl
    pipelines:
      copy:
        input:
          endpoint: api
          path: /orders
          dataField: data
          pagination:
            type: page
            param: page
            firstPage: 1
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
  lake/.orders.headwater: '{"last":1800000063000,"columns":{}}'
  lake/orders/20270115T080039.000Z-567372a2.jsonl: |
    {"id":1,"revision":1,"updated":"2027-01-06T15:30:00Z","quantity":1,"price":1.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T080103.000Z-7a80f8ed.jsonl: |
    {"id":3,"revision":3,"updated":"2027-01-07T07:30:00Z","quantity":3,"price":3.5,"tags":["a","é"],"note":null}
    {"id":4,"revision":4,"updated":"2027-01-07T15:30:00Z","quantity":4,"price":4.5,"tags":["a","é"],"note":null}
    {"id":5,"revision":5,"updated":"2027-01-07T23:30:00Z","quantity":5,"price":5.5,"tags":["a","é"],"note":null}
    {"id":6,"revision":6,"updated":"2027-01-08T07:30:00Z","quantity":6,"price":6.5,"tags":["a","é"],"note":null}
    {"id":7,"revision":7,"updated":"2027-01-08T15:30:00Z","quantity":7,"price":7.5,"tags":["a","é"],"note":null}
    {"id":8,"revision":8,"updated":"2027-01-08T23:30:00Z","quantity":8,"price":8.5,"tags":["a","é"],"note":null}
    {"id":9,"revision":9,"updated":"2027-01-09T07:30:00Z","quantity":9,"price":9.5,"tags":["a","é"],"note":null}
    {"id":10,"revision":10,"updated":"2027-01-09T15:30:00Z","quantity":10,"price":10.5,"tags":["a","é"],"note":null}
