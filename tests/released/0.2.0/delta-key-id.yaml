notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-321aeb.json: '{"id":"20270115080000000000-321aeb","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:30610","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-69d8a1.json: '{"id":"20270115100000000000-69d8a1","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:30610","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-bce183.json: '{"id":"20270115120000000000-bce183","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:30610","status":"succeeded","duration":0.0,"read":1,"written":1,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": null,
      "lastID": "10",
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
          "checkpoint": "8bd6cb2585b662c0"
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
              "MxP2vtKiIRodR9TKL8bEIA=="
            ],
            [
              1800014400.0,
              "OznT8tCwDbcsh55TqV3Hag=="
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
            id:
              idField: id
              queryParam: after_id
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  lake/orders/_delta_log/00000000000000000000.json: |-
    {"commitInfo":{"timestamp":1798769231082,"operation":"CREATE TABLE","operationParameters":{"location":"file://{folder}/lake/orders/","mode":"ErrorIfExists","protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}","metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769231081,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"23c4bddb-e519-49af-a192-8b8d49207525\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_reason\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}"},"engineInfo":"delta-rs:py-1.7.0","txnId":"e5608bab-0409-4946-9b50-e5389457388a","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"23c4bddb-e519-49af-a192-8b8d49207525","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_reason\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769231081,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000000000-00000-3f38171953d84c408d988dd0d9f4151e.parquet","partitionValues":{},"size":2283,"modificationTime":1800000000000,"dataChange":true,"stats":"{\"numRecords\": 7, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":15432322}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769231154,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"ac838dbc-3a9d-4918-885d-5d7d6cf64d42","clientVersion":"delta-rs.py-1.7.0"}}
    {"remove":{"path":"part-1800000000000-00000-3f38171953d84c408d988dd0d9f4151e.parquet","dataChange":true,"deletionTimestamp":1800007200000,"extendedFileMetadata":true,"partitionValues":{},"size":2283}}
    {"add":{"path":"part-1800007200000-00000-6906d07c4502488193454372a652e2cd.parquet","partitionValues":{},"size":2254,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 5, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"add":{"path":"part-1800007200000-00001-742d69135ac34e4b9d3f2add416ad3de.parquet","partitionValues":{},"size":2403,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 3, \"minValues\": {\"id\": 3, \"_synced_at\": \"2027-01-15T10:00:00.000Z\"}, \"maxValues\": {\"id\": 9, \"_synced_at\": \"2027-01-15T10:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":30508816}}
  lake/orders/_delta_log/00000000000000000002.json: |-
    {"commitInfo":{"timestamp":1798769231204,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"640460e1-dbc4-4bfd-8524-ea2bb1c7009e","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800014400000-00000-0327a93d31d04931820f37983416ef8f.parquet","partitionValues":{},"size":2143,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 1, \"minValues\": {\"id\": 10, \"_synced_at\": \"2027-01-15T12:00:00.000Z\"}, \"maxValues\": {\"id\": 10, \"_synced_at\": \"2027-01-15T12:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":39069794}}
  lake/orders/_headwater/39069794.json: '{"owner": "copy", "layout": {"key": ["id"], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "text"]]},
    "checkpoint": "8bd6cb2585b662c0", "witness": 1800014400000, "files": "3125c11feefa1875d0ca0d3f94db026f",
    "undos": [], "vacuumed_at": 1800000000000}'
  lake/orders/_headwater/checked.json: '{"checked_at": "2027-01-15T12:00:00Z"}'
  lake/orders/part-1800000000000-00000-3f38171953d84c408d988dd0d9f4151e.parquet: !!binary |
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
  lake/orders/part-1800007200000-00000-6906d07c4502488193454372a652e2cd.parquet: !!binary |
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
  lake/orders/part-1800007200000-00001-742d69135ac34e4b9d3f2add416ad3de.parquet: !!binary |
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
  lake/orders/part-1800014400000-00000-0327a93d31d04931820f37983416ef8f.parquet: !!binary |
    H4sIAAAAAAACA71WP4jTUBj/EttcLqnalr6QSIZS6KMHbS8t1MPDwXNw6nCIOPiHEtrgFbz+SdOT
    Wx0cxMnB2VGPw0m3QxQXBwcXwclJdBUnkRN8L7mkLyatBuTSNrx8f36/vN/3vY9ublxuoBTKolIb
    8QjyAJUXq7+K4gaABN6FBCQh6QZ1k1+WRENeV0XfPVspUImx5nLkxnMcD3N45MU8coAoMzxRa4jH
    QBdDPOprgALxN43mWs1o1BqtK43GeuvcumFci+U9C5VCXLAaa/3rHo9LS+8qX5jD47tnK8oTtYZ4
    dFQP8Zwae/u5XjJL1dKbp6Wb8xSUZiEqsw6hA8q3yS1AB85ViXwoHs/g8TQLjjMnVuHs17tnLGFe
    JX33bOUqHLGyGmgHLVCFSXfL2jZRgRjKvMr3e95CtK2d/qQ/HADKkMel6ahnOlavDG2d9pMbMp6a
    A6fv7AKSyGN6ZPe7lheecsxbEz/WNQyGjsUmy52eddsiiB3TKRfaD3J61etUGn06cNqWORkO2ESp
    M9kddCN5Cq/p2j4GneyrBUJWo1tBGYVXXnLKew5fwmKyhteqbvWIUEBk5uH8iqBhWiBgSQKZGKpH
    PP7IJZsgi8kyR2R+EVyuL5zyg8P3UvjJieRTI8KnVLTY7fklZrb3KY0fp/+nltIRmddADNOzJfxN
    SDY+/k1Itz1doj1OOeDw/WX8Slw8OaKKFbRYaNroLvRVZQvvSfhwmR7taDrQdJodEpw9FgHKQxl/
    lmJRVlgM/xX+PD0Bzk8Zv5OTvA1z1piyfM/g55lkM2d+WZS3BBiLyuFJqBRHpj2eWk6tOxrVTNse
    3inuWDY9XcXmWt2oG9o+GQMLvvAhBbBJ/lr8BicuHRBfCAAA
