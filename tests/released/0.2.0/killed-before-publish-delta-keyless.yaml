notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-d01c5f.json: '{"id":"20270115080000000000-d01c5f","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:603","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-30dad8.json: '{"id":"20270115100000000000-30dad8","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:603","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T10:00:00Z",
      "lastTimestamp": "2027-01-15T10:00:00Z",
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
          "checkpoint": "d138528f116754d8",
          "receipt": "delta a018b79c1496609a2427cceb426dffd7/orders"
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
              1800007200.0,
              "9m8Xeg2i8t32bxd6DaLy3R1H1MovxsQgHUfUyi/GxCA="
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
    {"commitInfo":{"timestamp":1798769247060,"operation":"CREATE TABLE","operationParameters":{"protocol":"{\"minReaderVersion\":1,\"minWriterVersion\":2}","metadata":"{\"configuration\":{\"delta.deletedFileRetentionDuration\":\"interval 30 days\"},\"createdTime\":1798769247056,\"description\":null,\"format\":{\"options\":{},\"provider\":\"parquet\"},\"id\":\"753595d6-e205-46bf-b5e4-9ab462412f98\",\"name\":null,\"partitionColumns\":[],\"schemaString\":\"{\\\"type\\\":\\\"struct\\\",\\\"fields\\\":[{\\\"name\\\":\\\"id\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"revision\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"updated\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"quantity\\\",\\\"type\\\":\\\"long\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"price\\\",\\\"type\\\":\\\"double\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"tags\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"note\\\",\\\"type\\\":\\\"string\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}},{\\\"name\\\":\\\"_synced_at\\\",\\\"type\\\":\\\"timestamp\\\",\\\"nullable\\\":true,\\\"metadata\\\":{}}]}\"}","mode":"ErrorIfExists","location":"file://{folder}/lake/orders/"},"engineInfo":"delta-rs:py-1.7.0","txnId":"18b62231-28d6-4407-a54f-767f2311634a","clientVersion":"delta-rs.py-1.7.0"}}
    {"protocol":{"minReaderVersion":1,"minWriterVersion":2}}
    {"metaData":{"id":"753595d6-e205-46bf-b5e4-9ab462412f98","name":null,"description":null,"format":{"provider":"parquet","options":{}},"schemaString":"{\"type\":\"struct\",\"fields\":[{\"name\":\"id\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"revision\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"updated\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"quantity\",\"type\":\"long\",\"nullable\":true,\"metadata\":{}},{\"name\":\"price\",\"type\":\"double\",\"nullable\":true,\"metadata\":{}},{\"name\":\"tags\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"note\",\"type\":\"string\",\"nullable\":true,\"metadata\":{}},{\"name\":\"_synced_at\",\"type\":\"timestamp\",\"nullable\":true,\"metadata\":{}}]}","partitionColumns":[],"createdTime":1798769247056,"configuration":{"delta.deletedFileRetentionDuration":"interval 30 days"}}}
    {"add":{"path":"part-1800000000000-00000-e13929a0241f4192b14d56394aff74cc.parquet","partitionValues":{},"size":1974,"modificationTime":1800000000000,"dataChange":true,"stats":"{\"numRecords\": 7, \"minValues\": {\"_synced_at\": \"2027-01-15T08:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T08:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":15278884}}
  lake/orders/_delta_log/00000000000000000001.json: |-
    {"commitInfo":{"timestamp":1798769247153,"operation":"WRITE","operationParameters":{"mode":"Append","partitionBy":"[]"},"engineInfo":"delta-rs:py-1.7.0","txnId":"19e2fe4e-a21e-44a4-aed6-48588b724d93","clientVersion":"delta-rs.py-1.7.0"}}
    {"add":{"path":"part-1800007200000-00000-e9cc620d5971403ba309539c5f16ec43.parquet","partitionValues":{},"size":1916,"modificationTime":1800007200000,"dataChange":true,"stats":"{\"numRecords\": 2, \"minValues\": {\"_synced_at\": \"2027-01-15T10:00:00.000Z\"}, \"maxValues\": {\"_synced_at\": \"2027-01-15T10:00:00.000Z\"}}","tags":null,"baseRowId":null,"defaultRowCommitVersion":null,"clusteringProvider":null}}
    {"txn":{"appId":"headwater","version":31424297}}
  lake/orders/_headwater/31424297.json: '{"owner": "copy", "layout": {"key": [], "found": [], "fields":
    [["id", "id", "int"], ["revision", "revision", "int"], ["updated", "updated", "text"], ["quantity",
    "quantity", "int"], ["price", "price", "float"], ["tags", "tags", "json"], ["note", "note", "text"]]},
    "checkpoint": "d138528f116754d8 {\n  \"version\": 2,\n  \"pipelineId\": \"copy\",\n  \"updatedAt\":
    \"2027-01-15T10:00:00Z\",\n  \"lastTimestamp\": \"2027-01-15T10:00:00Z\",\n  \"lastID\": null,\n  \"config\":
    \"headwater.yaml\",\n  \"tables\": {\n    \"orders\": {\n      \"identity\": {\n        \"input.path\":
    \"6b93dcf0ea823702\",\n        \"input.dataField\": \"519b3ed503c6a825\",\n        \"source.url\":
    \"4bb9edf05d7fd2a0\",\n        \"output\": \"7eeb4511d63dab54\"\n      },\n      \"written\": true,\n      \"checkpoint\":
    \"d138528f116754d8\"\n    }\n  },\n  \"writing\": null,\n  \"sweeps\": {\n    \"last\": 1800000000.0\n  },\n  \"rejects\":
    [\n    {\n      \"id\": \"d0062b53b338\",\n      \"table\": \"orders\",\n      \"key\": null,\n      \"reason\":
    \"its field ''quantity'' cannot become integer without loss\",\n      \"record\": \"{\\\"id\\\":2,\\\"revision\\\":2,\\\"updated\\\":\\\"2027-01-12T23:30:00Z\\\",\\\"quantity\\\":\\\"many\\\",\\\"price\\\":2.5,\\\"tags\\\":[\\\"a\\\",\\\"\u00e9\\\"],\\\"note\\\":null}\",\n      \"lastTried\":
    \"2027-01-15T08:00:00Z\"\n    }\n  ],\n  \"entries\": {\n    \"http:digests\": {\n      \"chunks\":
    [\n        [\n          1800007200.0,\n          \"9m8Xeg2i8t32bxd6DaLy3R1H1MovxsQgHUfUyi/GxCA=\"\n        ]\n      ],\n      \"overflowed\":
    false\n    }\n  }\n}\n", "witness": 1800007200000, "files": "673cea8b360ce13eeb39590c679784a8", "undos":
    [{"receipt": "delta a018b79c1496609a2427cceb426dffd7/orders", "pipeline": "copy", "synced_at": 1800007200000,
    "checkpoint": "16077e3712ab1b27 {\n  \"version\": 2,\n  \"pipelineId\": \"copy\",\n  \"updatedAt\":
    \"2027-01-15T08:00:00Z\",\n  \"lastTimestamp\": \"2027-01-15T08:00:00Z\",\n  \"lastID\": null,\n  \"config\":
    \"headwater.yaml\",\n  \"tables\": {\n    \"orders\": {\n      \"identity\": {\n        \"input.path\":
    \"6b93dcf0ea823702\",\n        \"input.dataField\": \"519b3ed503c6a825\",\n        \"source.url\":
    \"4bb9edf05d7fd2a0\",\n        \"output\": \"7eeb4511d63dab54\"\n      },\n      \"written\": true,\n      \"checkpoint\":
    \"16077e3712ab1b27\"\n    }\n  },\n  \"writing\": null,\n  \"sweeps\": {\n    \"last\": 1800000000.0\n  },\n  \"rejects\":
    [\n    {\n      \"id\": \"d0062b53b338\",\n      \"table\": \"orders\",\n      \"key\": null,\n      \"reason\":
    \"its field ''quantity'' cannot become integer without loss\",\n      \"record\": \"{\\\"id\\\":2,\\\"revision\\\":2,\\\"updated\\\":\\\"2027-01-12T23:30:00Z\\\",\\\"quantity\\\":\\\"many\\\",\\\"price\\\":2.5,\\\"tags\\\":[\\\"a\\\",\\\"\u00e9\\\"],\\\"note\\\":null}\",\n      \"lastTried\":
    \"2027-01-15T08:00:00Z\"\n    }\n  ],\n  \"entries\": {\n    \"http:digests\": {\n      \"chunks\":
    [\n        [\n          1800000000.0,\n          \"sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA=\"\n        ],\n        [\n          1800000000.0,\n          \"P8LE1JNS7Po/wsTUk1Ls+jcf013Mj8OGNx/TXcyPw4Y=\"\n        ],\n        [\n          1800000000.0,\n          \"gWOKEAtDX7eBY4oQC0Nft3lYtD3IgQ89eVi0PciBDz0=\"\n        ],\n        [\n          1800000000.0,\n          \"GzK3QoBfaKcbMrdCgF9op8w/MMaYrHjTzD8wxpiseNM=\"\n        ]\n      ],\n      \"overflowed\":
    false\n    }\n  }\n}\n", "witness": 1800000000000}], "vacuumed_at": 1800000000000}'
  lake/orders/_headwater/checked.json: '{"checked_at": "2027-01-15T08:00:00Z"}'
  lake/orders/part-1800000000000-00000-e13929a0241f4192b14d56394aff74cc.parquet: !!binary |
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
  lake/orders/part-1800007200000-00000-e9cc620d5971403ba309539c5f16ec43.parquet: !!binary |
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
