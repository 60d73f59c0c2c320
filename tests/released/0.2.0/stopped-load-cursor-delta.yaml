notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-d6b0b9.json: '{"id":"20270115080000000000-d6b0b9","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:32281","status":"stopped","duration":4149.0,"read":12,"written":11,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":9,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:39:09Z",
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
            "output": "7eeb4511d63dab54"
          },
          "written": true,
          "checkpoint": "38b63080713e6da3",
          "listing": {
            "unnamed": ""
          }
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
          "lastTried": "2027-01-15T08:05:05Z"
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
            "behind": 61,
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
        type: delta
        path: lake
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
  lake/orders/_delta_log/00000000000000000000.json: |-
    {"commitInfo":{"timestamp":1798769242993,"operation":"CREATE TABLE","operationParameters":{"metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769242992,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"0dabbfc3-d88c-43aa-ac30-f2a4543b9a14\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_reason\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}","protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}","location":"file://{folder}/lake/orders/","mode":"ErrorIfExists"},"engineInfo":"delta-rs:py-1.7.0","txnId":"eac85172-cfbb-44b9-b1f0-c429cdf3b22e","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"0dabbfc3-d88c-43aa-ac30-f2a4543b9a14","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_reason\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769242992,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000305000-00000-bb3e5f00343947f7851f55bbaeacf304.parquet","partitionValues":{},"size":2143,"modificationTime":1800000305000,"dataChange":true,"stats":"{\"numRecords\": 1, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:05:05.000Z\"}, \"maxValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:05:05.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":8613693}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769243024,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"8c18110f-62f4-4fb9-8fb2-3da47a6f1c2b","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800000549000-00000-08e3280236014acd96c09de1559ca360.parquet","partitionValues":{},"size":2294,"modificationTime":1800000549000,"dataChange":true,"stats":"{\"numRecords\": 8, \"minValues\": {\"id\": 3, \"_synced_at\": \"2027-01-15T08:09:09.000Z\"}, \"maxValues\": {\"id\": 10, \"_synced_at\": \"2027-01-15T08:09:09.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":20742900}}
  lake/orders/_delta_log/00000000000000000002.json: |-
    {"commitInfo":{"timestamp":1798769243052,"operation":"WRITE","operationParameters":{"mode":"Append","partitionBy":"[]"},"engineInfo":"delta-rs:py-1.7.0","txnId":"9eb23857-4c15-4097-bd15-ee4f94f47a09","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800002349000-00000-90e7dc39aa524d7e921de56821a0568b.parquet","partitionValues":{},"size":2194,"modificationTime":1800002349000,"dataChange":true,"stats":"{\"numRecords\": 2, \"minValues\": {\"id\": 11, \"_synced_at\": \"2027-01-15T08:39:09.000Z\"}, \"maxValues\": {\"id\": 12, \"_synced_at\": \"2027-01-15T08:39:09.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":37704837}}
  lake/orders/_headwater/37704837.json: '{"owner": "copy", "layout": {"key": ["id"], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "null"]]},
    "checkpoint": "38b63080713e6da3", "witness": 1800002349000, "files": "51280c7f6f7ce02dad5288fa023971ef",
    "undos": [], "vacuumed_at": 1800000305000}'
  lake/orders/part-1800000305000-00000-bb3e5f00343947f7851f55bbaeacf304.parquet: !!binary |
    H4sIAAAAAAACA8VWz2vTUBz/5tlmWVq1LX0xgRxKoY8O2i6tdIMi6Dx46mGIePAHJbTBFVzapulk
    /4AH8eTBs0cdw5PehiiCePDgRfDkSTyLpyETfC9Z2leTjhXGTNvw8v3x+eT7+X7fo+tr16s4hlM4
    38QIQwag+Hr5T05aAxDAv7CIZSzfYW76S9FoyOiqFLgnKwWKEdZ0mt6QICA4RR4DX53iUd8BZKm/
    ZtRWy0a1bKzcqNYbF42GYdyK5F2BYjYqWI20/pcao3j8a//yDJ7APVkxnrB1ikfHlSmecwMAmfpv
    5818Kf/+Rf7uLAXlSYjKrafQAWea9DZGZ1JRPPpheIjDQywLTjMnSuEr9ofGBUuc1cnAPVkxhcNW
    XgNtrw6qOGxvWJsmzlJDAamo2/EXkmNtdYfdng04SR8XRv2O6VqdAjR1Nk9eyGBk2m7X3QYs08d4
    3+m2LT885pr3hkGsZ7B7rsUnJ1od675FEVumW8g2H6f1kj+pLPr82OlY5rBn84lya7htt0N5CtJ0
    bZeATuuqg5jSWCk4qSDljaB8Fsg1Is038FrJ6x4VCqjMCC4tiRphDQKeZCwTR/UUka/CSZIlD8mC
    JnhcPwRlXyAPY+T5mflPjRCfUtQiywtazJX3LU6exU+yPPmQzB8gjunlAvkpznd8HE9Ibzw9oh1B
    2RPIo0XyVjr65AgrltUiodmge9A3lQ2yI5ODRba1w+nA0ln2lOD8thijPEmQ73IkyhKPEbzCv7tn
    jPM7QT4l5nkbbq9xbfmVJK+S8505s9uifKTARFIOzkIx1zedwchyy+1+v2w6Tu9Bbsty2O7K1VYr
    RsXQdukxcMQXvsQA1ulfi7+9G7SHXwgAAA==
  lake/orders/part-1800000549000-00000-08e3280236014acd96c09de1559ca360.parquet: !!binary |
    H4sIAAAAAAACA81WT2jTUBj/XtKlWZZ1Wel7NlK0VvroYJ1pZ+02FLqj0MOUMVAnM7TRFWbbpd1k
    tx13EBH06GEHGSg7eNhEcEhBEE/iYcybeBa87CAiDEzSpk3XbFgQWWnDe1++7/f7/tOpyesJ7MGr
    CGezWMLgB4htXzgIZ34AvGLBAz3AgRd46AUB6h/vNAMswhz2Yd+saWP8JAMD/KEgbysFebZxIhBz
    kQ4OGg8Jsezah98ngZ/Fj1GbA7UDBFtMwNBKKsl0XEnElfS0kp4YVSYU5WYilRwdGxsbH59OpBoi
    L6yTqbO7C73bcJET7r4d51xdvASxQBPRYR4MuPGctDQhfKed/wqCWl1VzICfnD5z7nymfo9mOAj3
    ffQm2Rsz+6+/8Ud4YivbJzFjetIpPeRJCI9kMdNyxLcIVuS3ImpkOPL+ReS2wSdgoTP7Qksl6Dg3
    8JEEpib2Z41HEx0QADbryc1aWC08ybSC/2kj4Uhb5PwkQObJtaunNA5cYw7y9uvWycxxp9SZA3kn
    BUGukpvX7qs4YAiiTJAp5OsHXteWC5VCqQhYNK7epXJerWr5KGRDAA2VxSW1WC1UVwALxrWnrBdy
    Wl3dU1XvVWxdS1AsVTWncd9cXlvQDMQ5tRoNZB8OhoatNrC0B5ovdU2tlIpOQ2GuslLMddgRSQ7J
    mxRCRlwp4CTZDAWLRCJbDFllqE757oZCHraqx4CVaAYuD3EyNQsETpJmmhxU+wxdY/4lmdggs4tg
    cb3zkE8MfdND1zzdb5wOPlJjZNf47Bo74qt56R73L+MTGmT1DrKZnjJ0t5fu8d1tkL/LpNWfFtFL
    RHYQ3eqj34XjV0dnytaR7IpttrqFPUPm6a5IN0RzuDvtwTQ3rdsy7hyMJspOP33U74oy5MSwXTg8
    P02c5z76s78bbxzTVu86RD4j+myAfvV1t3WOrgv55ScS5cmGBLFwWdUXl7RqPFcux1VdLz0IL2u6
    OV/hZHpEGVHkTWMRHPOFLx6AKeMfzx9Hl0c09ggAAA==
  lake/orders/part-1800002349000-00000-90e7dc39aa524d7e921de56821a0568b.parquet: !!binary |
    H4sIAAAAAAACA8VWTWgTQRj9drtNt5ukJiUzZiGHEMg0gSRuUmqweEjBYw5BSg9qiUuymIDmZ7Op
    9OjdgwfxoOBRUHqSKh6KF0FFRLwIHksP4tGjF8GZ3WwyaTbFQLG7m53Zme+9N9/PDKlsXM0jCcVR
    oUwbWAZIvbrwJx66B+AH5woMWuRDClJuMDP6C9nmsajsTkdlF4Ah5TEaDtOXJAhz4hno3USNMT1t
    W4ArYoRaFLRCMavls9qlzcLq+qq2rmnX8tqmVhz0BcgUP3gu5SKkIi6aR0QjXpxn6r6XnnOtlJw2
    XZqi5067vZUS05scHdOLoVwZiSO9pS6AQuevJ/REJvHueWJ7WkSVkUmU67vsEtiI5TJ9DdlBsKNF
    b8YncXwSQ8H/xIRQYsxzeQOgZDzZP2/4pmXUnR71WIQnR/kYqAdrEPX1ag3jjo4idCApRsVm3enI
    prHT7DXbLUAB+rnQ79R1y6gnoRxjdWWbdPt6y2pau4AU+jnfMZs1wzGXLP1Wz7W1B1pty+DB/mrd
    uG1QxqpuJSPl++FYxqlYZn1uOGkaeq/d4oFKtbfbqk3gsKTG1D0CMerXGvhCKnMFBbCEvwj4UCBb
    RJ6t8NWMHWOR5o6GWYTLaZ9KWIKAFxmGiZN6LZKfwmmKBQZibhJsrUcifiqSzxL5ODf7KTKhhyuq
    p3tuijn39n3kx/xpuqcMxJwC4pQeyuT9wmzHx78F0i5PW+iFgA8E8muRPFs8+eSYjFhK9aRmhW5T
    b+EGeeAnRwrb2pNwYHCGHgs4vy2GLL/95JPfkyXNc7hLOL57hjyHAfIyMMtquL1mk7wV8FeBfA+S
    x8HZzpzpacFvglgiMj5aglS8o5vdvmFla51OVjfN9t34jmGy3RUvFHNaTlP36DFwwgPfKGWF/hv5
    C1/8KcySCAAA
