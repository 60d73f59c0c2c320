notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-0b2ec2.json: '{"id":"20270115080000000000-0b2ec2","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:30588","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-cdf020.json: '{"id":"20270115100000000000-cdf020","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:30588","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":9,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-6090ae.json: '{"id":"20270115120000000000-6090ae","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:30588","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "7eeb4511d63dab54"
          },
          "written": true,
          "checkpoint": "91516cc4da4396f4"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800007200.0,
        "seconds": 0.0,
        "announced": true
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
          "lastTried": "2027-01-15T10:00:00Z"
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
    {"commitInfo":{"timestamp":1798769230560,"operation":"CREATE TABLE","operationParameters":{"metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769230558,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"8ab81596-de96-47c9-b04e-6358244fae58\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_reason\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}","location":"file://{folder}/lake/orders/","mode":"ErrorIfExists","protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}"},"engineInfo":"delta-rs:py-1.7.0","txnId":"7cad9d8d-9ccf-4314-abfc-4316bb98a998","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"8ab81596-de96-47c9-b04e-6358244fae58","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_reason\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769230558,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000000000-00000-d50ba3100f5e447f871b8b156515d73e.parquet","partitionValues":{},"size":2283,"modificationTime":1800000000000,"dataChange":true,"stats":"{\"numRecords\": 7, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":4287112}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769230643,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"37c684aa-8846-49e0-a434-8059d9d52a68","clientVersion":"delta-rs.py-1.7.0"}}
    {"remove":{"path":"part-1800000000000-00000-d50ba3100f5e447f871b8b156515d73e.parquet","dataChange":true,"deletionTimestamp":1800007200000,"extendedFileMetadata":true,"partitionValues":{},"size":2283}}
    {"add":{"path":"part-1800007200000-00000-675883ba34844536a6b2bb0e711ac045.parquet","partitionValues":{},"size":2254,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 5, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"add":{"path":"part-1800007200000-00001-31ec4b66cc93471ebe88d6d62f8ed96e.parquet","partitionValues":{},"size":2403,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 3, \"minValues\": {\"id\": 3, \"_synced_at\": \"2027-01-15T10:00:00.000Z\"}, \"maxValues\": {\"id\": 9, \"_synced_at\": \"2027-01-15T10:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":31726013}}
  lake/orders/_delta_log/00000000000000000002.json: |-
    {"commitInfo":{"timestamp":1798769230688,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"cafa28de-744c-41d2-8f6a-90c7eb3800e9","clientVersion":"delta-rs.py-1.7.0"}}
    {"remove":{"path":"part-1800007200000-00000-675883ba34844536a6b2bb0e711ac045.parquet","dataChange":true,"deletionTimestamp":1800014400000,"extendedFileMetadata":true,"partitionValues":{},"size":2254}}
    {"add":{"path":"part-1800014400000-00000-6d0521382a5a462b9dba2c1960f851fe.parquet","partitionValues":{},"size":2238,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 4, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"add":{"path":"part-1800014400000-00001-c5f3361286b74712b3aca56d89c25d2b.parquet","partitionValues":{},"size":2225,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 2, \"minValues\": {\"id\": 4, \"_synced_at\": \"2027-01-15T12:00:00.000Z\"}, \"maxValues\": {\"id\": 10, \"_synced_at\": \"2027-01-15T12:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":44173992}}
  lake/orders/_headwater/44173992.json: '{"owner": "copy", "layout": {"key": ["id"], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "text"]]},
    "checkpoint": "91516cc4da4396f4", "witness": 1800014400000, "files": "02e98b693b905b9f832a920b2915dfca",
    "undos": [], "vacuumed_at": 1800000000000}'
  lake/orders/_headwater/checked.json: '{"checked_at": "2027-01-15T12:00:00Z"}'
  lake/orders/part-1800000000000-00000-d50ba3100f5e447f871b8b156515d73e.parquet: !!binary |
    H4sIAAAAAAACA81WzWvTYBh/krZZTLOsK3ljM8qohb12sM70y+kQtt089DCkePBrhDa4wmyzNJvs
    NjyIhzGKp51EPIjK8CZexg4qMhRkB8GT4MmDf8EQB75Jky5ds2FhqG0T3jz5Pb/f8/E+L52duZJB
    QaSjy0UkIIgCpF6d209c+ArwmIIABCEEDPQBC60PU6IhQCGGgIUblge5IoQAovEY64JiLOWsJEj5
    WAcHyU2gAoEH74f+tfgujZpUh/yzfQo+0yJBZZXsRFrJpDPZUqYwmVMmFeVarqRMZArZXD6fL2Vz
    jpGB2Y/RH+F5XuTFN8MN3jfE85AS24we55jop/M/1UhHtzrFCxTstJB7U8BPQ1QaGp5uGc5MhyAR
    3nn9kM+fhYtHxOFC3dXelBVHt/VQHHE0XkT0QRzCIgBHENeTanIs+fZ58ibR4xDXXXjuABLzrB1+
    SgALiaJFcmuzA6kG4SNfi0/w8AmWF/xNnwhKdmTOzpBXqxup0xoDvjmTGjqvD1Z2jbus3hrIWwWI
    MY3yvHZHRSIxjNAxulppLVhDW642qvUaIJ489i3pFdXUKiNQjAM4kMUltWZWzRVAHHkM6Ua1rLXg
    QVO93XCxtqFWNzWvc3iuoi1ohHFONUfE4tpgfMzeBjZ6oP3S0NRGveZ15OYaK7Vyl58kyHF5E0Oc
    5FUAJiJbqSBeEqQntPSTwguY7W0k5DG7ezTpHSkzDZdGGRlbDQKvSLtMHqnvNL5Hn6QY74i5TbC1
    1oPSJxpvhvCvQO+HTZeetEHLvvm5Pfbk97IPf2BOMj/OEWvtIFepSePtU/gd29sJ8meVtPenLfSC
    krYo/CiMP3PHHx3dJVujZF9ua6vb3FelebzN4yZvDXe3P1julndHxb2D0WZ52o/3/FlGvRxuCIfn
    p82zLuBv/b1E45k2m2SbknYpfH8A7wi9nTpH90VajUoCZqVmBFIJXTUWlzQzXdb1tGoY9buJZc2w
    5iuRnRhXxhV5kxwEx/zgSxBglvzN+Q2/7baO6wgAAA==
  lake/orders/part-1800007200000-00000-675883ba34844536a6b2bb0e711ac045.parquet: !!binary |
    H4sIAAAAAAACA81WQWsTQRR+s0m36zZN05AZs5pDGuiQYlM3SWulCE0vPeUQJHhQS1mSxQY0STfb
    2oKHIFI8ePAkPYgnDyoVvAg9VBG8eBJPpb/Ak4h4kCIIzm52t5vuthgoapJdZt587/veezNvSGnu
    chYHcQkXiljEEAVIvz7/K5l+A9BGEIQ+4EGAzidY5iCAMI/DOHzdQLMnwpwhmogLNiguIGtEIO1j
    HR5mLxEFAvfn4V8Kf0P4Tpfy2ksE97gYA+Xk3HRGzmayuXJ2aiYvz8jy1XwuP1mWp3N5ax6Ewkh7
    /pX8Y3PNN64LkI45PJNlxy8e82P/X4pSwuVu4UEE2x3k/ixEC0DOFDrTkUIAzo0VznIXuSNCsHH2
    aH/WCMFrPRRCAk8UMXcQQniZrTLEtZSSGk+9f55aYHoiFr31Fg8gcdfY4keiwQ44WmQvhx1YIRgf
    +xp8oovP0GTPX/SJ4FRX5sIcW2pvpk+rPPjmzGpoLR+MzBp7rO4aSDtTEOdblSX1loJjzDDKxbla
    tTMQNHW11qo16oBDbNq/0qwqulodhWICwIIsryh1vaavs0jYtK+p1SpqBx7UlRstG2sa6g1ddTsP
    LFbVmypjXFT00VjxwXBi3DwGJnrIWdRUpdWoux3FxdZ6veLxI6KUkLYoJFheU8BHJCMVHCIiucuR
    74hWqdBbN0jj5u5xbO9YmTm4NMZL1DyAbhGnTC6pXY7+RCcpFrLE7E0wtbYCZJujG330S6D3O8aj
    Rz4gyTc/e49d+bX76VP+JPMTLbHOCbKVNlh2p+gjobcb5M8qaZ5PU+gFIjuIfhbpY/H4q8Nbsqrk
    S22cdJP6ClmiGyG6N2D0ttcdDHfDu6vg7r5wWL6G6LuQL8uYm8MO4XD7ODy7g/TZYC/RuJrNJHmL
    yCdEP4bpw3Bvl87R20KeRIhIBbI3BOlkU9GWV1Q9U2k2M4qmNW4nV1XNaK9kbnpCnpClLXYPHPOD
    3SBAif2T+Q2fSLP8zggAAA==
  lake/orders/part-1800007200000-00001-31ec4b66cc93471ebe88d6d62f8ed96e.parquet: !!binary |
    H4sIAAAAAAACA8VWTWgTQRR+s9luttulSUtm2IUgIZohQlM3tbE09NAK3nKoUi/+NUuy1oAmaZJW
    exdPHsSDeCie9KD0qLfi78GeRKReRKSIJ/HUkxfB2b9k0920DQiGZOft+/m+997MPDI/dy6Leazh
    fAELGEYB0i9O/EkoTwCKYQjBINgfDoo7qIiYj4zlS6Yr+0VZJIzGFdH1UsSQIxFIB2hHRthDQFzo
    GPQmlQ5JKrXhwx5Sv7abtIivFiwEh1Q7j2CSizGXCW1iKqNlM9nJhWwuf1LLa9qF3II2nc9NmyKC
    X9n3jF/C0p5UTkE61g72RCixIEgnHRQS/l/fT3eTvnHc4MisvcrOenS2B7FrdiV51iT2a7uJ43i8
    gLkO8fAygLlfF5N6ciz57mnycq/+Sh0XxSO7vRRM9BimXejSWWZj9jPlSssod5B5DzKfFmyz4qwW
    YohDnIkYxckuRHGOGbdefVYMAQLxWOGOuSMRPh2gtXlQbx6e2ZdqVaNX3rxpVKzngVj+nOGAnKFn
    zk631c0cKEKzdM24oeMYU6Q4hauUbUFsGKuVZqVWBSyz1/BKvayz3qagEGcItsvyil5tVVprgCX2
    OlBvVEqG7c639KWm62spqrWW4Q0eWiwb1w2GuKi3UrHC3ZH4mHXeLO9I29gw9Gat6g2UFptr1ZIv
    jghqXN2gEGd15UCIqmYpWCYC2UHkJ6JXqNjfZVPHzN5itiHA2szBzHFBpdZh9JK02+Sh2uLoLupv
    uO1PJjtk7iZYXA84ss7Rbzz9Gup/evn4yC01sDx3iz3lfRDo74F/2UvJIbMPkMu0i+hrkX4P9zep
    DtdI63haRM8Q2UT0kUS3B/efUf6OzaiB0OZBt6DvI/IY0U9D9N5Q8JDyQ8omJM/t2QTvVbGQXyLy
    EdFdmT6X+xtXgd1p87kl7L19FucdRB4i+naY3h72jy5/JWJgJZ676ynkS4SuR/qbYb23mWxHiEBF
    8iMK6URdbyyvGK1MqV7P6I1G7WZi1WiYtzUxMTWujWvqBhsr+3whNQAwz/5e/QXMEq+8YwkAAA==
  lake/orders/part-1800014400000-00000-6d0521382a5a462b9dba2c1960f851fe.parquet: !!binary |
    H4sIAAAAAAACA81WTWgTQRR+s0nXcbv9JTNmJYc00CGFpm6S1kIpdHvPoUjw4A/tkixtQJN0s63U
    U48exFMPHnvQg1LFg0oPRQShXkQ8efYg4qFCDx6KVHB2s7vduGkxUNQku8y8+d73zXtv3pC52UtZ
    EiUamS4QTGAQIP3iws9k8glAHUEXiICh+YkUBYggIhKZyNdsLH/6uSsMJuLYA8UxckcU0m2sAwP8
    hZEQ+Qz/TPU1IrdbZBceItgQYhyTU3OTGTWbyeaK2YmpvDqlqlfyxVx+vKhO5vKuIQLa0Drby75t
    u6uLkI75NONF3ysea0f+P+RDI4VW1W8Az5rAgxmgGpzXmrMhTQBtt+veMeoeyBsdzNjqYWureoKM
    FYhwpN67DCBxwNWUnhpNvXmUus7lJCKF0ywdQeKBsUuPsM0OZLDAXz478BRwPv61+XCAz94ef/6i
    Tz9JtUSOZ/nS+v30OUOEtjHzFLrLRyMnxSFrMAfKzgTExUZpybipkxg3DAtxoVJuDrBprFYalVoV
    iMynZ1bqZd0yysNQSAC4kOUVvWpVrDUgEp921c1KyWjCo5a+2PCwjqFas4ygc/d82bhhcMZ53RqO
    Fe4OJEadU+Cg+/xF09AbtWrQUZpvrFVLIT+KlYSyxSDB45oAsV+xQyEyxXQf0T3EFhjurA+UUad6
    Aq8dT7MA0yOiwpxuC4r4aQpIvRPYd3SaYrIr5hXB0foh0OcCO4iyT5HOr5aQHt1EStv4vBoH4tsT
    2YZ4mvFJrljzBHlKh4h9xWwdd3aB/FkmnfPpCD1GdAexXYkdnj356ginbE5pS22fdIf6Ml1iX7rZ
    drfd22F3sN2drQcTHuwLn+W9zDbltiwjQQ5vC7+3j8/zsofd6elkN4Fmc0heIfoBsae9bL+ns0vn
    +LLQB30UM0y3+yCdrOvm8ophZUr1ekY3zdqt5Kph2u2VzE2OqWOqssXvgRN+8DEKMMf/ufwCynE+
    qb4IAAA=
  lake/orders/part-1800014400000-00001-c5f3361286b74712b3aca56d89c25d2b.parquet: !!binary |
    H4sIAAAAAAACA81WvW/TQBR/57pu6rgliXInG2WIIuUUpKQ4kUJFxdAisWUoCHXgQ5WVWDQS5MNx
    i7oBM+rAX8CAkEAdWGCqEAiGigHxJ3TiY2FEXUCcz3FyqZ2IIAac2Hd+793vd/d7d09eX7tSxjLO
    4kqNNZACKLw8+zObuA8gg3+p/RYrWMXqDS+M3QkentFjgVuPBQMIFCKsySR7yAjNSGP4tH5gfDKf
    NkCOC3xh6wifiS/WsDTk098CpJm/YlaWS2a5VK5eLZdXqudXTPNaJO85KKSjgvVIa8Atw3+irX+l
    Vv02vzqGL3AHvdSqxxe2jvBl8NKItotdf13Xc1aumHv3LHdznKLqMEQX+iPqpTEdQVcvAyjMf6nR
    dO3GEFkSkKWC4rv1fssRZxCSgM8hVWOPASIgrj/7eTiygOPJy+6/HJPAuZGZx9aYK/HlwWlbGZfv
    wD3scf1DVlEh46AKutKrb9l3LJxmhrykS82G34k59k6z12y3AGvsdW6707CYHnmoZbxdx0O621bL
    bbq7gFX2OttxmnXbD5dd61YviOWGVtu1xcHxzYZ922aIm5abT9ceJjNFfz970acGTse2eu2WOFDd
    7O226qFxRDYyxj6FDFtXFZSE4S0Fa0QmHxE5QnSDxqY7FkaRa8wSD0xmCS6cUQzKj59IMpBJoHol
    0a9ounozmUzrkwVJ4FyfETlG9KlMD2emrzEhPrJuRC4vSLGwvD2Fvpn9l1qqfTJ/AwlM3+fo47np
    isufCcm3Jyd6jsgBoh/m6b35yXUlrFjBiIT2NjqHfoTIE0R/qfRAjS4sYUjNg5SkE0kQjwpH3iBb
    dE+jR3GvaESumGsvTuvkiRrg/NDooRaJQ8AQkYLZCOePg7xG5BNL1QJ9sTBdHRqfKvJ+gcg0Ro4X
    oZDtWE5323ZL9U6nZDlO+252x3a8E5etLC+ZS6axz0rDhD98Y5Dr7GPlN4eh8NGxCAAA
