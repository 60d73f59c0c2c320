notes:
  checkpointed: '[["orders", 1]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-d1dae1.json: '{"id":"20270115080000000000-d1dae1","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:32614","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:00:54Z",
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
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T080054.000Z-02d98ff4.jsonl.copy.tmp\"]}"
        }
      },
      "writing": "a377ae9486a9f856",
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
          "lastTried": "2027-01-15T08:00:54Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800000000.0,
              "2QT5fiS674kffjk3SH5sagz7RSk8fNc46ChNUr/J0jI="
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
            totalField: total
          key: id
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
  lake/.orders.headwater: '{"last":1800000054000,"columns":{}}'
  lake/orders/20270115T080054.000Z-02d98ff4.jsonl: |
    {"id":1,"revision":1,"updated":"2027-01-06T15:30:00Z","quantity":1,"price":1.5,"tags":["a","é"],"note":null}
