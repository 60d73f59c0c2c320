notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-b1749c.json: '{"id":"20270115080000000000-b1749c","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:30639","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-0e3bb0.json: '{"id":"20270115100000000000-0e3bb0","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:30639","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-4f0857.json: '{"id":"20270115120000000000-4f0857","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:30639","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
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
          "checkpoint": "fcbfbef38fa188ca"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800014400.0,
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
          "lastTried": "2027-01-15T12:00:00Z"
        }
      ],
      "entries": {}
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
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  lake/orders/_delta_log/00000000000000000000.json: |-
    {"commitInfo":{"timestamp":1798769231575,"operation":"CREATE TABLE","operationParameters":{"protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}","location":"file://{folder}/lake/orders/","mode":"ErrorIfExists","metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769231573,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"b4535ebe-3081-4e1d-afb4-e706898d4d56\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_deleted_reason\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}"},"engineInfo":"delta-rs:py-1.7.0","txnId":"848db6d5-4b51-44ad-84c8-06cb3fccd464","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"b4535ebe-3081-4e1d-afb4-e706898d4d56","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_deleted_reason\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769231573,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000000000-00000-34f9217493b3447db795710bcd430305.parquet","partitionValues":{},"size":2283,"modificationTime":1800000000000,"dataChange":true,"stats":"{\"numRecords\": 7, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":6520190}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769231651,"operation":"WRITE","operationParameters":{"mode":"Append","partitionBy":"[]"},"engineInfo":"delta-rs:py-1.7.0","txnId":"ad5f26bf-91ac-450b-a8af-f1b5edf46045","clientVersion":"delta-rs.py-1.7.0"}}
    {"remove":{"path":"part-1800000000000-00000-34f9217493b3447db795710bcd430305.parquet","dataChange":true,"deletionTimestamp":1800007200000,"extendedFileMetadata":true,"partitionValues":{},"size":2283}}
    {"add":{"path":"part-1800007200000-00000-0364c1bd7f494acaae67f95006ddc283.parquet","partitionValues":{},"size":2254,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 5, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"add":{"path":"part-1800007200000-00001-6cd5090e288a46c7a08d845d9fa5de22.parquet","partitionValues":{},"size":2403,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 3, \"minValues\": {\"id\": 3, \"_synced_at\": \"2027-01-15T10:00:00.000Z\"}, \"maxValues\": {\"id\": 9, \"_synced_at\": \"2027-01-15T10:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":29731766}}
  lake/orders/_delta_log/00000000000000000002.json: |-
    {"commitInfo":{"timestamp":1798769231717,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"38419552-8959-4ca2-a6d5-aafe7e016580","clientVersion":"delta-rs.py-1.7.0"}}
    {"remove":{"path":"part-1800007200000-00000-0364c1bd7f494acaae67f95006ddc283.parquet","dataChange":true,"deletionTimestamp":1800014400000,"extendedFileMetadata":true,"partitionValues":{},"size":2254}}
    {"add":{"path":"part-1800014400000-00000-369612d45c274b91bd5a8bbe100e15a4.parquet","partitionValues":{},"size":2225,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 3, \"minValues\": {\"id\": 1, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"id\": 8, \"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"add":{"path":"part-1800014400000-00001-389abddf2ac64d239b9cb1c28acdff00.parquet","partitionValues":{},"size":2403,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 3, \"minValues\": {\"id\": 4, \"_synced_at\": \"2027-01-15T12:00:00.000Z\"}, \"maxValues\": {\"id\": 10, \"_synced_at\": \"2027-01-15T12:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":39469116}}
  lake/orders/_headwater/39469116.json: '{"owner": "copy", "layout": {"key": ["id"], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "text"]]},
    "checkpoint": "fcbfbef38fa188ca", "witness": 1800014400000, "files": "b264cbbfa6b66584b58c647d4f2b343c",
    "undos": [], "vacuumed_at": 1800000000000}'
  lake/orders/_headwater/checked.json: '{"checked_at": "2027-01-15T12:00:00Z"}'
  lake/orders/part-1800000000000-00000-34f9217493b3447db795710bcd430305.parquet: !!binary |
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
  lake/orders/part-1800007200000-00000-0364c1bd7f494acaae67f95006ddc283.parquet: !!binary |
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
  lake/orders/part-1800007200000-00001-6cd5090e288a46c7a08d845d9fa5de22.parquet: !!binary |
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
  lake/orders/part-1800014400000-00000-369612d45c274b91bd5a8bbe100e15a4.parquet: !!binary |
    H4sIAAAAAAACA81WPWgUQRR+s7lM1s3m77gZd+GK8zDDBXJx72IMhEASK4srggQLjV6Wu8Uc6P3s
    baLp0ggpLKzEStJYKMFKrYIgFoqFpBEsRFJYSQpJlUZwdm93s+duggdB3duf+fne9817b95w83OX
    cyRGNDJVIJhAHCDz8tzPlPIEYAlBN4jQugRY2kVLiGNkIi/aUP4MckuIJxXRQykiclsUMhGjQ0P8
    hZHQdRb+legDRMw21Uv3EFhCgmPyWn4yq+WyufxCbmJqXJvStKvjC/nx8/xxuwKss73cu8gVXYBM
    wqcI2CiJKOL/IBQaudgu+saFwcGMyzLb+p6ZPULYm/ZaBzO2cHi0XThJxgpEOBTubwBIHHAtradH
    02+fpq9zDYlI4QBLhxAl0HbpEbbZgcQL/OWzA/eek/DfYuvj82HbCv6mzSBJt3kuzvGp9UeZ0waG
    SJ95CN3pw5YT4tBoMAbq9gQouFlaNm7rJMEHhgVFqJRbDdE0VivNSq0KRObdnpV6WbeM8jAUkgAu
    pLGiV62KtQZE4t3uulkpGS14zNJvNj2sM1CtWUbQuLdYNm4ZnLGoW8OJwv2h5KizCxz0gD9pGnqz
    Vg0aSsXmWrUUsqNYTapbDJLcrwnAg6rtCpEppruIfkfsBhM7KwF11MmewHPHwyzA9AhWmZ0gCIr4
    YQpIvRfYPjpJMdkV85LgaH0Q6JbA9mLsS1fnh0pIj95VI93zUhxw7ytmG/gk3ZNcsdYG8pT2EdsR
    2X5PZ+fHnwXS2Z6O0DNEtxF7LrFvp44/OcIRm1Yjqe2N7lBfocvsYy/b7LVLO2wOtrlt3RbwYFn4
    LK9ktiFHsowEObwl/F49Ps/jPvZD7mQ1gVpzSF4juoPYw372ua+zM+fotNAX/RQzkW4OQCZV183G
    imFlS/V6VjfN2p3UqmHa1ZXKT45pY5q6xY+BY274FAOY539WfgEs7flcsQgAAA==
  lake/orders/part-1800014400000-00001-389abddf2ac64d239b9cb1c28acdff00.parquet: !!binary |
    H4sIAAAAAAACA8VWTWgTQRR+s9lO183SpCGz7JYcQjBDhKZuamMx9NAK3nKoUi/+NUuy1oAmaZJW
    exXx5EE8iIfiSQ9Kj3or4s9BTyLSk4gUEQTx1JMXobN/yaa7aRsQDMnO2/fzfe+9mXlkfu5cjvBE
    I4UiwQRiAJmXx/8mlacAJQw8iGB/OChtoxJiPhKRLpmu7BdlkRBLKILrpQi8I8mQCdCOjrIHRlzo
    KPQnlSB8KFKpA489pH5tL2mJXC1aCA6pdh7BFBdnLpPa5HRWy2VzUwvadOGEVtC0C/mFXK6QP2WK
    CH7n3jN+kYh7UjkJmXgn2BOhxIMgnXRQCP+/vp/uJX3juMHYrL3GnDU924fYNbtSbNYk9mt7iRNk
    oki4LvHIMliFXkzpqfHUu2epy/36K3ZdFI/s9hKb6HFCe9DFs8zG7Gcq1bZR6SLzHmQ+g22z4qwW
    YohDnIkYJakeRGGOGaM/b48ZGALxWOGOuSvJfCZAa/Og/jzm1i3Va0a/vHnTqFjPA7H8OcMBOUPf
    nJ1uq5t5UHCrfM24oZM4U6Q5hatWbEFoGqvVVrVeAyKx1+GVRkVnvU1DMcEQbJflFb3WrrbXgIjs
    dajRrJYN251v60st19dS1OptwxscXqwY1w2GuKi30/HivdHEuHXeLO9Ix9g09Fa95g0UF1trtbIv
    TsZqQt2gkGB15QFHVbMUIslY3kbyL0SvUGGwy6aOm70lbEOAtZmDmWNYpdZh9JJ02uSh+sDRHTTY
    cNufTHLI3E2wuB5y8jpHv/H0a2jw6eXjk2+pgeW5W+wp7yOmf4b+ZS9Fh8w+QC7TDqKvBfp9eLBJ
    dbhGWsfTInqO5E1EH4t068j+M8rfsRk1ENo86Bb0AyQ/QfRzmN4PBw8pP6RkQvLcnk3wXhUL+RWS
    PyG6I9EX0mDjKrA7HT63hL23z+K8i+RHiL4doXdG/KPLX4kQWInn7noK+RKh65HBZlj/bZa3IjKm
    gvwjCplkQ28urxjtbLnRyOrNZv1mctVomrc1OTk9oU1o6gYbK/t8IT0EMM/+Xu0CL40Ap2MJAAA=
