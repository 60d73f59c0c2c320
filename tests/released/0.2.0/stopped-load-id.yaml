notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-ecf380.json: '{"id":"20270115080000000000-ecf380","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28029","status":"stopped","duration":3627.0,"read":12,"written":11,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":9,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:30:27Z",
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
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T083027.000Z-3158e610.jsonl.copy.tmp\"]}"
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
            ],
            [
              1800000000.0,
              "VNcvRvrL8Rj1ElB8nNOxKkuC7NOmFhINopuTH9WCWWU="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "resume": {
            "position": [
              "\"c12\""
            ],
            "read": 12,
            "first": "c84efbafd73cfe0d",
            "paging": "cursor",
            "started": 1800000000.0,
            "largestId": "12",
            "purpose": "load"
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
            id:
              idField: id
              queryParam: after_id
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  lake/.orders.headwater: '{"last":1800001827000,"columns":{}}'
  lake/orders/20270115T080015.000Z-d99cfbc7.jsonl: |
    {"id":1,"revision":1,"updated":"2027-01-06T15:30:00Z","quantity":1,"price":1.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T080027.000Z-cf4d713f.jsonl: |
    {"id":3,"revision":3,"updated":"2027-01-07T07:30:00Z","quantity":3,"price":3.5,"tags":["a","é"],"note":null}
    {"id":4,"revision":4,"updated":"2027-01-07T15:30:00Z","quantity":4,"price":4.5,"tags":["a","é"],"note":null}
    {"id":5,"revision":5,"updated":"2027-01-07T23:30:00Z","quantity":5,"price":5.5,"tags":["a","é"],"note":null}
    {"id":6,"revision":6,"updated":"2027-01-08T07:30:00Z","quantity":6,"price":6.5,"tags":["a","é"],"note":null}
    {"id":7,"revision":7,"updated":"2027-01-08T15:30:00Z","quantity":7,"price":7.5,"tags":["a","é"],"note":null}
    {"id":8,"revision":8,"updated":"2027-01-08T23:30:00Z","quantity":8,"price":8.5,"tags":["a","é"],"note":null}
    {"id":9,"revision":9,"updated":"2027-01-09T07:30:00Z","quantity":9,"price":9.5,"tags":["a","é"],"note":null}
    {"id":10,"revision":10,"updated":"2027-01-09T15:30:00Z","quantity":10,"price":10.5,"tags":["a","é"],"note":null}
  lake/orders/20270115T083027.000Z-3158e610.jsonl: |
    {"id":11,"revision":11,"updated":"2027-01-09T23:30:00Z","quantity":11,"price":11.5,"tags":["a","é"],"note":null}
    {"id":12,"revision":12,"updated":"2027-01-10T07:30:00Z","quantity":12,"price":12.5,"tags":["a","é"],"note":null}
