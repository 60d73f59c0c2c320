notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-38ac88.json: '{"id":"20270115080000000000-38ac88","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26238","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-255dc5.json: '{"id":"20270115100000000000-255dc5","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:26238","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":1,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-b7fef2.json: '{"id":"20270115120000000000-b7fef2","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26238","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": "2027-01-15T12:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "orders": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "153c48eed764d47b"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T120000.000Z-3048b1d6.csv.copy.tmp\"]}"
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
          "record": "{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":2.5,\"tags\":[\"a\",\"é\"],\"note\":null}",
          "lastTried": "2027-01-15T08:00:00Z"
        }
      ],
      "entries": {
        "http:digests": {
          "chunks": [
            [
              1800014400.0,
              "AvLCMTYbbjv2bxd6DaLy3dD3fY+0aTn7js5dYwq3C3c="
            ],
            [
              1800014400.0,
              "MxP2vtKiIRodR9TKL8bEIDs50/LQsA23LIeeU6ldx2o="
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
        type: files
        path: lake
        format: csv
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
  lake/.orders.headwater: '{"last":1800014400000,"columns":{"id":{},"revision":{},"updated":{},"quantity":{},"price":{},"tags":{},"note":{},"_deleted_at":{"kind":"timestamp"},"_deleted_reason":{"kind":"text"}}}'
  lake/orders/20270115T080000.000Z-0a2f5360.csv: "id,revision,updated,quantity,price,tags,note,_deleted_at,_deleted_reason\r\
    \n1,1,2027-01-12T15:30:00Z,1,1.5,\"[\"\"a\"\",\"\"é\"\"]\",,,\r\n3,3,2027-01-13T07:30:00Z,3,3.5,\"\
    [\"\"a\"\",\"\"é\"\"]\",,,\r\n4,4,2027-01-13T15:30:00Z,4,4.5,\"[\"\"a\"\",\"\"é\"\"]\",,,\r\n5,5,2027-01-13T23:30:00Z,5,5.5,\"\
    [\"\"a\"\",\"\"é\"\"]\",,,\r\n6,6,2027-01-14T07:30:00Z,6,6.5,\"[\"\"a\"\",\"\"é\"\"]\",,,\r\n7,7,2027-01-14T15:30:00Z,7,7.5,\"\
    [\"\"a\"\",\"\"é\"\"]\",,,\r\n8,8,2027-01-14T23:30:00Z,8,8.5,\"[\"\"a\"\",\"\"é\"\"]\",,,\r\n"
  lake/orders/20270115T100000.000Z-722cdd68.csv: "id,revision,updated,quantity,price,tags,note,_deleted_at,_deleted_reason\r\
    \n3,10,2027-01-15T09:59:00Z,3,3.5,\"[\"\"a\"\",\"\"é\"\"]\",Edited,,\r\n9,9,2027-01-15T09:59:00Z,9,9.5,\"\
    [\"\"a\"\",\"\"é\"\"]\",,,\r\n"
  lake/orders/20270115T120000.000Z-3048b1d6.csv: "id,revision,updated,quantity,price,tags,note,_deleted_at,_deleted_reason\r\
    \n4,12,2027-01-15T11:59:00Z,4,4.5,\"[\"\"a\"\",\"\"é\"\"]\",Edited,,\r\n10,11,2027-01-15T11:59:00Z,10,10.5,\"\
    [\"\"a\"\",\"\"é\"\"]\",,,\r\n"
