notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-a0849c.json: '{"id":"20270115080000000000-a0849c","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:27914","status":"stopped","duration":3624.0,"read":10,"written":9,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":8,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:30:24Z",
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
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T083024.000Z-4060808d.jsonl.copy.tmp\"]}"
        }
      },
      "writing": null,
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
          "lastTried": "2027-01-15T08:00:09Z"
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
              "0Pd9j7RpOftoM762wnsFi4mbox37fLP2QSdzJIbHJA0="
            ],
            [
              1800000000.0,
              "AvLCMTYbbjubC4MNrAwZzw=="
            ],
            [
              1800000000.0,
              "HHmj1fOppKYpU5xJB6SoQA=="
            ],
            [
              1800000000.0,
              "L9RYUNIbEZgsLHwWrxoMyQmCSdp2EJ3BiDEVXrhikYA="
            ],
            [
              1800000000.0,
              "OznT8tCwDbd5/8E5Ai+AjlTXL0b6y/EY9RJQfJzTsSo="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "resume": {
            "paging": "cursor",
            "started": 1800000000.0,
            "behind": 3,
            "purpose": "load",
            "windows": {
              "1799395198-1799481598": {
                "position": [
                  "\"c8\""
                ],
                "read": 2,
                "first": "bb6d32817bffc89d"
              },
              "1799481597-1799567997": {
                "position": [
                  "\"c11\""
                ],
                "read": 2,
                "first": "ef2fb6c531525dff"
              }
            },
            "covered": [
              [
                1799222400.0,
                1799395199.0
              ]
            ]
          }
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
            type: cursor
            param: cursor
            nextField: next
          key: id
          statePersistence:
            timestamp:
              queryParam: since
              untilParam: until
              window: 1d
              initial: '2027-01-06T08:00:00Z'
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  lake/.orders.headwater: '{"last":1800001824000,"columns":{}}'
  lake/orders/20270115T080009.000Z-d0f2fef5.jsonl: |
    {"id":1,"revision":1,"updated":"2027-01-06T15:30:00Z","quantity":1,"price":1.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T080012.000Z-f3522ea0.jsonl: |
    {"id":4,"revision":4,"updated":"2027-01-07T15:30:00Z","quantity":4,"price":4.5,"tags":["a","é"],"note":null}
    {"id":5,"revision":5,"updated":"2027-01-07T23:30:00Z","quantity":5,"price":5.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T080021.000Z-c5c86e5c.jsonl: |
    {"id":3,"revision":3,"updated":"2027-01-07T07:30:00Z","quantity":3,"price":3.5,"tags":["a","é"],"note":null}
    {"id":6,"revision":6,"updated":"2027-01-08T07:30:00Z","quantity":6,"price":6.5,"tags":["a","é"],"note":null}
    {"id":7,"revision":7,"updated":"2027-01-08T15:30:00Z","quantity":7,"price":7.5,"tags":["a","é"],"note":null}
    {"id":8,"revision":8,"updated":"2027-01-08T23:30:00Z","quantity":8,"price":8.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T083024.000Z-4060808d.jsonl: |
    {"id":10,"revision":10,"updated":"2027-01-09T15:30:00Z","quantity":10,"price":10.5,"tags":["a","é"],"note":null}
    {"id":11,"revision":11,"updated":"2027-01-09T23:30:00Z","quantity":11,"price":11.5,"tags":["a","é"],"note":null}
