notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-61d4e7.json: '{"id":"20270115080000000000-61d4e7","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:30674","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-5f8ec8.json: '{"id":"20270115100000000000-5f8ec8","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:30674","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":5,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-91015f.json: '{"id":"20270115120000000000-91015f","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:30674","status":"succeeded","duration":0.0,"read":1,"written":1,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "source.url": "4bb9edf05d7fd2a0",
            "output": "7eeb4511d63dab54"
          },
          "written": true,
          "checkpoint": "88f4fa4a1c790ff3",
          "receipt": "delta a3f6bfd3cc37eb6b2e12ad0a46f677d6/orders"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [
        {
          "id": "d0062b53b338",
          "table": "orders",
          "key": null,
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
              "HUfUyi/GxCAdR9TKL8bEIA=="
            ],
            [
              1800014400.0,
              "LIeeU6ldx2osh55TqV3Hag=="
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
    {"commitInfo":{"timestamp":1798769232576,"operation":"CREATE TABLE","operationParameters":{"location":"file://{folder}/lake/orders/","protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}","mode":"ErrorIfExists","metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769232571,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"19ba0cfb-afae-4dd8-a9e8-372ba6a67856\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}"},"engineInfo":"delta-rs:py-1.7.0","txnId":"8f3f185f-8a8a-46fb-ac40-fac207f5e329","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"19ba0cfb-afae-4dd8-a9e8-372ba6a67856","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769232571,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000000000-00000-fec97991238046fdb0a33ca0eff85ee2.parquet","partitionValues":{},"size":1974,"modificationTime":1800000000000,"dataChange":true,"stats":"{\"numRecords\": 7, \"minValues\": {\"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":9501163}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769232621,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"89b393ea-8b12-40d2-bca1-bd3c6a3f206a","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800007200000-00000-3b00c0da62f24dcb89275427de044a85.parquet","partitionValues":{},"size":1916,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 2, \"minValues\": {\"_synced_at\": \"2027-01-15T10:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T10:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":18569202}}
  lake/orders/_delta_log/00000000000000000002.json: |-
    {"commitInfo":{"timestamp":1798769232670,"operation":"WRITE","operationParameters":{"mode":"Append","partitionBy":"[]"},"engineInfo":"delta-rs:py-1.7.0","txnId":"059b0da1-c8a5-4dd8-8434-c20065e0f158","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800014400000-00000-16a6cdfdd357483997d4c059db80d8ff.parquet","partitionValues":{},"size":1834,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 1, \"minValues\": {\"_synced_at\": \"2027-01-15T12:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T12:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":42348760}}
  lake/orders/_headwater/42348760.json: '{"owner": "copy", "layout": {"key": [], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "text"]]},
    "checkpoint": "88f4fa4a1c790ff3 {\n  \"version\": 2,\n  \"pipelineId\": \"copy\",\n  \"updatedAt\":
    \"2027-01-15T12:00:00Z\",\n  \"lastTimestamp\": null,\n  \"lastID\": \"10\",\n  \"config\": \"headwater.yaml\",\n  \"tables\":
    {\n    \"orders\": {\n      \"identity\": {\n        \"input.path\": \"6b93dcf0ea823702\",\n        \"input.dataField\":
    \"519b3ed503c6a825\",\n        \"source.url\": \"4bb9edf05d7fd2a0\",\n        \"output\": \"7eeb4511d63dab54\"\n      },\n      \"written\":
    true,\n      \"checkpoint\": \"88f4fa4a1c790ff3\"\n    }\n  },\n  \"writing\": null,\n  \"sweeps\":
    {\n    \"last\": 1800000000.0\n  },\n  \"rejects\": [\n    {\n      \"id\": \"d0062b53b338\",\n      \"table\":
    \"orders\",\n      \"key\": null,\n      \"reason\": \"its field ''quantity'' cannot become integer
    without loss\",\n      \"record\": \"{\\\"id\\\":2,\\\"revision\\\":2,\\\"updated\\\":\\\"2027-01-12T23:30:00Z\\\",\\\"quantity\\\":\\\"many\\\",\\\"price\\\":2.5,\\\"tags\\\":[\\\"a\\\",\\\"\u00e9\\\"],\\\"note\\\":null}\",\n      \"lastTried\":
    \"2027-01-15T08:00:00Z\"\n    }\n  ],\n  \"entries\": {\n    \"http:digests\": {\n      \"chunks\":
    [\n        [\n          1800014400.0,\n          \"HUfUyi/GxCAdR9TKL8bEIA==\"\n        ],\n        [\n          1800014400.0,\n          \"LIeeU6ldx2osh55TqV3Hag==\"\n        ]\n      ],\n      \"overflowed\":
    false\n    },\n    \"http:progress\": {\n      \"idField\": \"id\",\n      \"idUnquoted\": true,\n      \"passed\":
    [\n        {\n          \"after\": \"9\",\n          \"started\": 1800014400.0,\n          \"ended\":
    1800014400.0\n        }\n      ]\n    }\n  }\n}\n", "witness": 1800014400000, "files": "8cf4943ebaa95a36baafb978cb1a5421",
    "undos": [], "vacuumed_at": 1800000000000}'
  lake/orders/_headwater/checked.json: '{"checked_at": "2027-01-15T12:00:00Z"}'
  lake/orders/part-1800000000000-00000-fec97991238046fdb0a33ca0eff85ee2.parquet: !!binary |
    H4sIAAAAAAACA81VzWsTURCf95Js1+26pCFvzZZQYqDPCE3cfFktQtubhxyKBA9+lSVZTECTbbKt
    9CaePAQpnnoQEU8q4k29SBEVKQrSQ69ePfgXFLHg2692Y7ZioKBJdpmd/c38Zn5vhizMX8iTMDHI
    +QqRCMQAMi9P7abOfAV4hCAEYYgAByPAg/PhqhhCiHAMLF2xItgVZQkglkzwHijBI9eSIRPgHRtj
    NwmFQnc/jv9r8i1M1lAf/ZNdBNs4zlAFtTCdVfPZfKGaL88U1RlVvVSsqtP5cqFYKpWqhaLr5GDh
    c+z7aEOMi/F3E10xsMTTkInvZfQFJ+JBPP+TRga51k9eRrDpIHdmQZyDmDw+Mec4js9FIDW6+fq+
    WDoBZw+ow4N61s6sVceg97c6kiRXIXi/DmkJQGCIy2ktPZV+/zR9lfEJRBgUXtiHJHy2mx9JYCFJ
    rMJue9mBqcHysa+VT/Llk6wosGKiJN1XET/PXt1ezxzTOQishfXmvt637N4HvP7alAdlSHDdWkO/
    qZEoc0ziBG7WHYPv6CvNbrPdAiKyx5Flo66Zen0SKkkAF7K0rLXMprkKRGCPEaPTrOkOPGxq17se
    1na02qbuDxYWu6utml5f1MzJeKU3lpxyJkdSkkqPQpKVVwYuqlgVEVGW5MdY/oHoDcoPN3HKlH0I
    mB0BUwvDuZOcQi2dwU+y162P6humd/BhkokumaelzXUvLH/B9HmE/gwNv8sDfPI6VgL7847K19+L
    EfqJO8z+BJfMGQSPaQ3TjSP0Az/cgv6dkvaY2UTPkPwG0YejdFv482YOStZDSmBua2Lt3BflBt0Q
    6Zpo7ehgPFjhVnSf4r75tpNsIHkL0VdH6Y443LoerIS8HZUlystvJcikDK2ztKyb2ZphZLVOp30r
    taJ3rIlOFaZzak5Vemz1An8ghAEW2D/2L0Ud4re2BwAA
  lake/orders/part-1800007200000-00000-3b00c0da62f24dcb89275427de044a85.parquet: !!binary |
    H4sIAAAAAAACA81VPWzTQBR+57iOYwxKUM6yJQ9RUE9GSoITKVStGFIktgwBIQZ+VFmJVTyQH8cp
    6gZ7xMDEgBADQsAOU8WPWCoGxMLeCTExs4A4n+PGxk7VSAycbN/de+++7+679+TO5pU65nEJN9q0
    g9MAxutzv0r5+wAZCFpu1mMBS1i66YfRN8/CdVUM3aoYLlDASLEWCvTDI5ThFvBJx+OTDpFzEb6k
    NcZn4ottzM351A8ARepvmI21qlmv1ptXzfWN5vqGaV5P5T0PRjEtWE21htw8/CfaBk1uBf2Z1gK+
    0B2O5JbPl7TG+HRci2l7ahTc5Y2yVa6UP74s31qkqDQPUSPjmHpFTGLo0mUAgfov9RzP7s2RuQgy
    ZwiBW531DDGDEBfwl2OI4iZ17r/7qtrConsI3fMR0yVhje5ce9wEVRh3b9t3LJynhlVO5ZxeMBBd
    e8cZO4M+YJlOs5Nhz6L7XIW27mcDCxlNrL7neLuAJTpdGbpO1w7Cec/aHoexzNAfeHZ0sbQ13u13
    7d6W5a0W29OCXgmyh9d0bUpAp9trgpDX/B1hWeGVz0g5QOQaEZfLOq3CpKK6AlWLgwtnBY0AT51R
    ksPTRqjecOQ7Wq6cjyaTZ2ShlozrG1J+IvKcJ/uZ5Us4wad0tNTjhTcVOd4Dgbxf+ZdaSjOyIA8i
    TD+y5Gl2udo9npAsyxjRK6TsIfIpR+7lji7bpGKGlgrt5yuDfoiUZ4j8lsielF63SUjZh+S4vy4h
    kvEM+C1SviDyRCYHJ5Yr4MXiKI8oMBGVFyfBKA0tdzSxvWp3OKxarju4W9qxXT/HS421mlkztSkt
    xtQHdArWof/dPzGhVKp8BwAA
  lake/orders/part-1800014400000-00000-16a6cdfdd357483997d4c059db80d8ff.parquet: !!binary |
    H4sIAAAAAAACA71VzYvTQBR/GdtsNi3Sls6QSA6l0KFCW9NCXVw8uB489bCIePCDJbTBzcF+pOnK
    Xj3sYenZ0x7Eky7izZuI4j/g0ZMn0atHDwrOJJt2QpJqQczH8PK+fvN+8x7Z3bnZxhlcwNUeRhhK
    APXXl35VlB0AFYILy1jF6j1uZm+BeUPJ0JTQvJQI1BO0xSJbkCQhSMHJrcbJLTLmBJy4NoJj4usR
    HO09QJnZO2Znq2m2m+3urXZ7u3tl2zTvJOJehno5yVlL1P6xxv/FZXDVrqXghOalxHHi2giOgVsR
    nPOToJ67VavaqH54Ub2fxqC6dNEEOZIdcKnHlkV2kHyW2M3zISEf4lGQWnnh2+MLtpzGcGheSn7l
    Ma24N/2kC5o87e/bDy1cYIoa0pAzCATFtQ+cqTMaAs6zz43ZeGB59qAGPYOfs+8ymVlDz/EOAavs
    Mzt2nb4duGc868E09PUVw5Fni8Hq3vRw2LcHe5ZXK/fmRaMR9AXSDX1OwWDb64Jc0PmOcJ4g8lYi
    HyV6gyrr9ZPe8A+B1QuMLQRXL8o65TyDCLKoVoB6gugnab0BXQ2WPwMLufSxvkrkh0SPMvT5ufWH
    MoZH6npieeFJCeV9ztKn2X/JpXoGFvSBgPRqg36X15vOvyPS7zIf6FQibyR6vEnfKasHM85YWU9M
    zfvVT32b7NNTlf7c5BMaDwcezqMjhAvdLRDxLEe/qOsNazoR5CRHEFXIyzzUK2PLncxsr9kfj5uW
    644eVQ5sl/dzpbPVMlumPmeDl/iAkgHYZX/J3/gMpDMqBwAA
