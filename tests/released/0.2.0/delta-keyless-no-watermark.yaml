notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-18a22e.json: '{"id":"20270115080000000000-18a22e","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:30694","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-b56afc.json: '{"id":"20270115100000000000-b56afc","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:30694","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":4,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-9a2fd9.json: '{"id":"20270115120000000000-9a2fd9","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:30694","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":4,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "source.url": "4bb9edf05d7fd2a0",
            "output": "7eeb4511d63dab54"
          },
          "written": true,
          "checkpoint": "b1e70aa7f9c19ebb",
          "receipt": "delta e6ee402020447a253821bb14df3923a1/orders"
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
              "sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA="
            ],
            [
              1800014400.0,
              "9m8Xeg2i8t32bxd6DaLy3Y7OXWMKtwt3js5dYwq3C3c="
            ],
            [
              1800014400.0,
              "gWOKEAtDX7eBY4oQC0Nft8w/MMaYrHjTzD8wxpiseNM="
            ],
            [
              1800014400.0,
              "HUfUyi/GxCAdR9TKL8bEICyHnlOpXcdqLIeeU6ldx2o="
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
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  lake/orders/_delta_log/00000000000000000000.json: |-
    {"commitInfo":{"timestamp":1798769233151,"operation":"CREATE TABLE","operationParameters":{"location":"file://{folder}/lake/orders/","protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}","mode":"ErrorIfExists","metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769233149,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"56108b93-37c4-4058-ab58-e8656e7c5d6b\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}"},"engineInfo":"delta-rs:py-1.7.0","txnId":"a77cd659-5c6a-4df2-9300-e35b77f1836c","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"56108b93-37c4-4058-ab58-e8656e7c5d6b","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769233149,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000000000-00000-6ffe59c9daff4bdcbbe034e09f14d20d.parquet","partitionValues":{},"size":1974,"modificationTime":1800000000000,"dataChange":true,"stats":"{\"numRecords\": 7, \"minValues\": {\"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":4722041}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769233199,"operation":"WRITE","operationParameters":{"partitionBy":"[]","mode":"Append"},"engineInfo":"delta-rs:py-1.7.0","txnId":"36811dd1-8b56-4267-905d-19bb5896d533","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800007200000-00000-254778b71e4740a3a5100e9b2a4ad63e.parquet","partitionValues":{},"size":1916,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 2, \"minValues\": {\"_synced_at\": \"2027-01-15T10:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T10:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":21624251}}
  lake/orders/_delta_log/00000000000000000002.json: |-
    {"commitInfo":{"timestamp":1798769233265,"operation":"WRITE","operationParameters":{"mode":"Append","partitionBy":"[]"},"engineInfo":"delta-rs:py-1.7.0","txnId":"702a3c58-a0c0-4b13-a0f9-002754489b14","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800014400000-00000-b6a931f98ec44f128111f7eaffd931e4.parquet","partitionValues":{},"size":1916,"modificationTime":1800014400000,"dataChange":true,"stats":"{\"numRecords\": 2, \"minValues\": {\"_synced_at\": \"2027-01-15T12:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T12:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":36750612}}
  lake/orders/_headwater/36750612.json: '{"owner": "copy", "layout": {"key": [], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "text"]]},
    "checkpoint": "b1e70aa7f9c19ebb {\n  \"version\": 2,\n  \"pipelineId\": \"copy\",\n  \"updatedAt\":
    \"2027-01-15T12:00:00Z\",\n  \"lastTimestamp\": null,\n  \"lastID\": null,\n  \"config\": \"headwater.yaml\",\n  \"tables\":
    {\n    \"orders\": {\n      \"identity\": {\n        \"input.path\": \"6b93dcf0ea823702\",\n        \"input.dataField\":
    \"519b3ed503c6a825\",\n        \"source.url\": \"4bb9edf05d7fd2a0\",\n        \"output\": \"7eeb4511d63dab54\"\n      },\n      \"written\":
    true,\n      \"checkpoint\": \"b1e70aa7f9c19ebb\"\n    }\n  },\n  \"writing\": null,\n  \"sweeps\":
    {\n    \"last\": 1800000000.0\n  },\n  \"rejects\": [\n    {\n      \"id\": \"d0062b53b338\",\n      \"table\":
    \"orders\",\n      \"key\": null,\n      \"reason\": \"its field ''quantity'' cannot become integer
    without loss\",\n      \"record\": \"{\\\"id\\\":2,\\\"revision\\\":2,\\\"updated\\\":\\\"2027-01-12T23:30:00Z\\\",\\\"quantity\\\":\\\"many\\\",\\\"price\\\":2.5,\\\"tags\\\":[\\\"a\\\",\\\"\u00e9\\\"],\\\"note\\\":null}\",\n      \"lastTried\":
    \"2027-01-15T08:00:00Z\"\n    }\n  ],\n  \"entries\": {\n    \"http:digests\": {\n      \"chunks\":
    [\n        [\n          1800014400.0,\n          \"sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA=\"\n        ],\n        [\n          1800014400.0,\n          \"9m8Xeg2i8t32bxd6DaLy3Y7OXWMKtwt3js5dYwq3C3c=\"\n        ],\n        [\n          1800014400.0,\n          \"gWOKEAtDX7eBY4oQC0Nft8w/MMaYrHjTzD8wxpiseNM=\"\n        ],\n        [\n          1800014400.0,\n          \"HUfUyi/GxCAdR9TKL8bEICyHnlOpXcdqLIeeU6ldx2o=\"\n        ]\n      ],\n      \"overflowed\":
    false\n    }\n  }\n}\n", "witness": 1800014400000, "files": "e509f03932da750427dbdfc6918ff071", "undos":
    [], "vacuumed_at": 1800000000000}'
  lake/orders/_headwater/checked.json: '{"checked_at": "2027-01-15T12:00:00Z"}'
  lake/orders/part-1800000000000-00000-6ffe59c9daff4bdcbbe034e09f14d20d.parquet: !!binary |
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
  lake/orders/part-1800007200000-00000-254778b71e4740a3a5100e9b2a4ad63e.parquet: !!binary |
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
  lake/orders/part-1800014400000-00000-b6a931f98ec44f128111f7eaffd931e4.parquet: !!binary |
    H4sIAAAAAAACA81Vz4vTQBR+k2bTbBqlLZ2QSA6l0CFCW9NCXVw8dAVvPVQRD/5gCW3QHOyPNF3Z
    m3ouHjx5EPEgot71tIjiRTyIf8Ke1JNnL4qTSbNNTVoseDAkncl7L9838833aGfnYh3zuIgbbTpA
    HsB4depnMXsXgIfgkmYjFrCEpWt+GX2yrFxXxTCtiuEHChgJ0VyO/vAIpbglfPKsMLOaTz5CzkT4
    4tEFPhOfa2Nuzqe+AyjQfMNsbFXNerXevFSvbzfPbJvmlUTe02AUkorVxGjIzcN/om1w5VvBWG4t
    4QvT4Szf8vni0QU+HdcWtD0+CvZ1tWSVKqX3L0rXlykqzUvUyHxBvQImC+jSBQCB5s/3HM/uzZG5
    CDJnCEFanY0MMYUQF/CXFhDFHZrMfr13whaWnUOYns+YLrFodOXaoyaowrh7075l4SwNlDmVc3rB
    RHTtPWfsDPqAZfqangx7Fl1nGdq67wZWMppYfc/x9gFL9HVj6DpdOyjnPevGOKxlgf7As6MfS7vj
    /X7X7u1aXrnQnub0SuAeXtO1KQGdLq8JQlbzV4RlhVc+IeUQkctEXM91WoVJRXUFqhYHZ08KGmHu
    jpIc7TZC9Zoj39B67byaTJ6RhVoyri9I+YHIM558SK3fwjE+paMlbi88qcj27gvk7ca/1FKakQU+
    iDB9T5Mn6fV69++EZC5jRC+RcoDIx01yZ3N128YVM7REaN+vDPoBUp4i8ksiB1Jy38YhZR+S4/44
    hIjjGfAbpHxG5LFMDjPrNfBycZSHFJiIyvNjYBSHljua2F61OxxWLdcd3C7u2a7v8WJjq2bWTG1K
    mzHxBp2Cdej/7m+Uqk2ufAcAAA==
