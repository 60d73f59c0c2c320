notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-8c9bdf.json: '{"id":"20270115080000000000-8c9bdf","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28411","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-f47a99.json: '{"id":"20270115100000000000-f47a99","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28411","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "0578a25af44019e5"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T100000.000Z-9b387894.parquet.copy.tmp\"]}"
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
              1800007200.0,
              "AvLCMTYbbjv2bxd6DaLy3TMT9r7SoiEaHUfUyi/GxCA="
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
        format: parquet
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
  lake/.orders.headwater: '{"last":1800007200000,"columns":{"id":{"kind":"int"},"revision":{"kind":"int"},"updated":{"kind":"text"},"quantity":{"kind":"long"},"price":{"kind":"float"},"tags":{"kind":"json"},"note":{"kind":"text"},"_deleted_at":{"kind":"timestamp"},"_deleted_reason":{"kind":"text"}}}'
  lake/orders/.20270115T100000.000Z-9b387894.parquet.copy.tmp: !!binary |
    H4sIAAAAAAACA81WzW/jRBQfu26aeg20VW3ZUg5RUa2gbWsnELatOHTcfHTZhCTWkjQLaOXaJok2
    TdI0adSe4MIJ7YHzHjggBIgrnPYA4rLiwN/QE+LEEe1lETPjjziJu2oRB16b+Xgfv997b2bSlqGe
    5Bk+zqcKaAIrACR+UF7Elz4FYA44sujOfIRnefZD7IY+S8Q9JkY9sxj1AgSQCNEuL6OBoag5+go+
    9np8rI+8GOCb1U7wqbxW4Okxn/gzAKvInlJTdzbV5GYyfV/d2U3v7Krqg1Det0FiNcxZDNV63Az4
    n/TWEW7PmV/fu4LPM3srbg/zzWon+GL81kRvXz1xzvKDNWNtY+2Xb9c+uqqj7NhFDKwnurfKyxPo
    bAWACLJnrdbAtsbIdACZTkQcs+jOBHGOomhAclgpoMFHBBTpP/rBOEwAh8F5gH8ZI32fBmLk1Gza
    xwa/ghTrtEi3LGcR7dtnrdNWtwN4Dm0Xhj3LQHmug0IM3wbicjI0OoPW4BzwLNrO9/ot03bcmYHR
    OPV8iaLTHdjB4FsPLbttI8SHxmB9tfD5cmzDuWfY+zXf2LeN027HDRQYKSY9kUEM5Z4GkSUJp8tz
    AiP8RgmXlFyVoze7ktIG6RxqOkDtocE7b0QkGTcHBEn8VgSofqTlP6ibvfWXk3EumddowvU7JTyn
    5K8Z+dnczd/3DJ9QlkLL844xUN7jiPzT/H/ZS9Ylcy5JgOnPBfnLhZs97Os1klxBQvQdJTyl5F8X
    5U8WX/6mZzuWkEKh8WUm0F9QwleU/DcrP2XDH/UsJIchaXrqEILPgSBXhab8mJMvb+EHG1oxzmoi
    relX4+P8xcnPuFAcAUgekvAZcpejwjevACkmclDXS7Vd58tBvJxXsJzDfQhhBTpyD8IR1BowB2ED
    7jeITtMgLOIFcrxLFOMZySNs2cYIFsxCmK1gdRHvUwRx5EQiKZERU2lvKWeKQrB1omyM8YiU8XCY
    0ttH+ar6oKZ/bB5Xm2ZqZwhLmduKcrvrxe83/SSC8YXp+PphBWeB6qj7dTiJkdIzeKhW9QwsXSD8
    bbTL5rIElKSWHUOT/IdHb+ptss1eoCZuv49bGainPpUPibfyuY45IhYV+5fLaMD7SpEkceDjO6Lh
    5YF2btTea7t5511oiEs48uPvhsaTrh/kkvVaWjUO9TRR5u8rTn0OPLyXUSbrHU3Va2Jl0szrTStf
    fYTxNdd+cS3+d9vWcfvCqKGzw1Kc4kdgOXIedUxddMk9EA02/SSC/STQRq1Crk6GxJvuLcOSIyMQ
    4z2jfzK0B5tmr7dp9PvdUfzM7uOv/Xjqzpa6pUpP0N+gq35BaQGAMvpX9R+4GZKErwoAAA==
  lake/orders/20270115T080000.000Z-d2e2f395.parquet: !!binary |
    H4sIAAAAAAACA81WTWwaRxR+uxhM8WZjI3YFEYqoJW8dxTbLX+xYleLB/DgJ1LCiYNKfaA0UUDBg
    fozsY09VFVVWTz1EVZVTW0W9Vb1YPrRVFTVS1UOOrdRTDz33EFWN1JnZXcCYRLEaqX3AMPP2ve/7
    3tuZhRRSfMKE0BQ2EgIvgB1g/mvvU8/KrwCfMWCCCTCDBSbBCppZMiyYGMGCg/m3SQb+TGMAsLud
    ViPIaWX0mQjzY7wzM3jgGZPpgx8u/NfkP7PCIXOC/vOnDDxmHTjKL/uXF2Xfos+f8YVWA/KqLN8K
    ZORlX8gfCAaDGX9Ad1og9cj+x1SFc3COby+2ubESr8C8o484lOx0jOP5P/WoKbx7kjzEwEMt8sk1
    4NbALl64uKY5Xl0zg2fq4Tcfc8HX4OozdBihxuzJNaLjtHdEh1tYSgjsQAe/C2DDEW/NqrMLs999
    MfsO5rMJttONtw1CnENzHZ/hgUQK9gQe+uiAu4Hx8Ivg8QM8kgNnyrjC/5sc14MQOC3tQqW0owp2
    7JhjnWy1qE2srdJetV1t1EHg8HKy2yyqnVJxDhJEpxay21XrnWpnHwQbXpqbrWqhpIVPdNRy24hl
    iaPe6JRqR0bq1O1iqVbCeLfVzpwjcXfGvUBvDU0+37/YKqntRl3HEXmX23VPAjdWHgLLtIuIFTiR
    F++z4l+MVJOsZ9uKrgXaNxZ3DTeHhdcvWVwSaQ0Mk/QbMUT1Oyu9z75MMk4nM9pMuT6aEH9ipQdm
    6W/T2Q/5KT7xE9Y1tj7jLg7V99Wk9KPlZdZn08m0PWIwHbLS8SvS99azndwX6yTdgZToS0Y8YqRP
    p6THtucf2dMtu8ucaBlrYJPNTLEVsSgdc9Ihd2mcKJJ3otfD257mZ8WKdP+c9CdHjqXruRhGYaOn
    o4/zIS/9cm4sjgguA0k8nhZ5ySoe4TC3k0OKsplb1R4Bzt/MXmL7aB0hlEaa3USoh8JlFEOojNbL
    1BcOI5QkExx4nToG39jukCsrBKGIoghF08SdJGs/Rexpmdg26UiowkHvntdLsRXqLA/wqKXIsOVX
    atvxrHwrp7xX2MlWCv6rXbQZuez1Xm4Y+euVvojh/MRofn4rTVTgOvL9OjRhtPQIGbJZJYI2DzD+
    Cl5Fw1EKSqVFB9BUf3c7oNToMnqAm7jyJmnlUD35ET00vxiP1Qs9ekUm8akUHsg6naQiNvr4moXJ
    dCO8r+beqOm64zo0IiVs9/Ovj82nXd+I+fK5kKxuKSHqjGe8Wn0aPLoZ0dfRmFZvb6TeAnH6CnGl
    Uoxn7xD8sH794IX4b9SKO7UDNYfvHbHkCD8Gi9H7kSfUSZ3cAAmjSl/EcD8ptJpL060TofkFfZcR
    i9ERnJ6m2trtljqLhWZzUW21Gj3PXqlFHu8e//KSvCS77uHfmme9ITQJkMJ/bf8BGcj8dt8KAAA=
