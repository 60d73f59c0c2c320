notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8], ["orders", 9], ["orders", 10]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-392225.json: '{"id":"20270115080000000000-392225","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:410","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:09:09Z",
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
          "checkpoint": "14fdc5369a2f685b"
        }
      },
      "writing": "346ed6bab70f59c1",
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
    {"commitInfo":{"timestamp":1798769245395,"operation":"CREATE TABLE","operationParameters":{"location":"file://{folder}/lake/orders/","metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769245394,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"af7ef71d-7285-49a6-b73f-8226a22d1767\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_reason\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}","mode":"ErrorIfExists","protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}"},"engineInfo":"delta-rs:py-1.7.0","txnId":"fd37d8cd-c885-47c9-8438-49ca901cada9","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"af7ef71d-7285-49a6-b73f-8226a22d1767","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_reason\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769245394,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000305000-00000-4d31ff6b7a794fedb79493abc3718b5e.parquet","partitionValues":{},"size":2143,"modificationTime":1800000305000,"dataChange":true,"stats":"{\"numRecords\": 1, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:05:05.000Z\"}, \"maxValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:05:05.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":5713402}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769245431,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"bdfb604d-70ff-42ad-91d2-1b2acea816c4","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800000549000-00000-7d12edc7d3744454b06f102c915b2757.parquet","partitionValues":{},"size":2294,"modificationTime":1800000549000,"dataChange":true,"stats":"{\"numRecords\": 8, \"minValues\": {\"id\": 3, \"_synced_at\": \"2027-01-15T08:09:09.000Z\"}, \"maxValues\": {\"id\": 10, \"_synced_at\": \"2027-01-15T08:09:09.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":26405253}}
  lake/orders/_headwater/26405253.json: '{"owner": "copy", "layout": {"key": ["id"], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "null"]]},
    "checkpoint": "14fdc5369a2f685b", "witness": 1800000549000, "files": "7d1ff952cf6bb118e7b00bcf667e820b",
    "undos": [], "vacuumed_at": 1800000305000}'
  lake/orders/part-1800000305000-00000-4d31ff6b7a794fedb79493abc3718b5e.parquet: !!binary |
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
  lake/orders/part-1800000549000-00000-7d12edc7d3744454b06f102c915b2757.parquet: !!binary |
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
