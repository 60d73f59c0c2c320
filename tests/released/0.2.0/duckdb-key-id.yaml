notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-d998c0.json: '{"id":"20270115080000000000-d998c0","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:25722","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-68da04.json: '{"id":"20270115100000000000-68da04","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:25722","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-249380.json: '{"id":"20270115120000000000-249380","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:25722","status":"succeeded","duration":0.0,"read":1,"written":1,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "591fbf33a519b085"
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
        type: duckdb
        path: out.duckdb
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
  out.duckdb: !!binary |
    H4sIAAAAAAACA+2dbWwcxRnHZ+/N50uILyGtQ9KCfQngtCbZ8/nilyLlXSQGktRxEHUUzMU3do44
    d47vHHDTiCtqCW1FlQ9ITSWE0lIEVLTiQ6BVVRUkKupENEatUlEEbQqVQBVSUcWHVAWus7Mz673d
    PXvvzr44yv+X2Dvz7DMzz8zOzs7O49395tfXvvyv7LlHtu3beucHXuKKY23r1HXR0vs7kx2d0Wg7
    7VJnzmfbieWe7Lnr1l7//lOf7Vb/cIkAAAAAAAAAAABgXvj0hzfeGerpWVHi1v/2OhnaJLZBfbMd
    TQcAAAAAAAAAAFw99/9/G9r63t3ff8dTLL5RbLsCuP8HAAAAAAAAAACueoLnz6954uS774qokiTe
    QeJJagFPipAMYVvfkUQqTQqcQW2P9p/tPEJ4kGkMEa5TKFASyIznRsdzmq6W2CvifH8gM5akY9lC
    YZKI4DmmEtKKSlIWWlIoDBNyiLCykiQ4Ro+lsqlM2ranbnw0mchRnuSGoiRHxxPpXCo3YUviHx1L
    DVJN3GgW+3Ki3l9IDGd5dpRXjhJfz97du7RKcOXFXDmdyVFbmYsGknSEMmsGmElsZ5N5Z4Oxc4wm
    snpVilKHBrIT6UGnxBqaKC8IUPKJUigMkXpdI0Xqqzkaot5eXtn6IS2tVrZyiIUIa4QhQobJJOG7
    2Z5zeiik2/UAUXbo1snED2uJPUWJhWLeo6cxFUTJDhdlLZqjsk7xijUIfYFPT/cGWf5HsqJNbeu4
    TY3eFm3rixrheF/0AvnHO54pclYR2X+suDWEONiR99awgSd5YSGTvo5/ulCdyxuNsnVu3mSY0F6V
    CXmfpr+4SP8NEmLtvT+SiLRGXns+coAQc/gC+ctvlCnSL3K9r6riL/HiG0StAodESwszAsyM7ckU
    OzPFcqYpfIH86tgUCYjMWx2sWFKUW6ljPm2wYjne+VOFXzz+9I+9RtNPC0Rmy4pL1bqx3+g+ipv6
    69SRU3VG9zfV38fqP6yNRwJz+AJ5tm+K+KquP9u+ygv3OvX5fP693//np+Y2OPPkj54zt0F3+cc/
    pMjLWtLQC5U+zfhgH2LRIX69o3KRWxE/7LciQ8YJZEHs9ekhPV9l5tIXzWnpHr10nfqSVpQx1JUy
    TC+LXzYMEz2GjHgN6z0Ws901S+UHhZBQRQenzu1gWLpFig6DKWqxTzMhIM5I5xZRyhkdjXN10cx2
    OeKZaafJLmXaLpfD5WzNZMM3m602cwSLXQ+mZdtEyrepjBG1SnOWuDJL71Fet2OtK5sU0/k0a7cy
    5WucS5qUSSZJPswNFUJuLRvgQ9NTXWZBUBvNtbDQCut7/JTcK/eI+J8VsyAg5pZshszmxD4p9sqA
    IfEbKdgF5DAJPiLjipHmOzaR71GbyP+YTRQQF0FFu2p5zJNP8+xDv//Ra2cOi9NJ1LtBtMdRcyVZ
    /N2iWnspOWKJv12k4KOEWuL/VCwNedQS/8jasBO1aFhR70bXDRxwauAwa+B4V3To4FAslohHu8xh
    dql7kl3qwmLycLsxy1Dcz+n1ktmJ4lT4KvN1Nm67zr7hnSKrRJ53GYULltpmXeVaxTqHap7xEWEV
    61gnPy4UGqaITBouVYaRqlQZDqpipClIyPRYI3nYYXYrR4FlM1tQNMOV1XRs/Jc9rPWPRw7TiUh3
    0/5IKmkOs9b/9JYppiOy/cRTTTP/2utkgHYdGMyMTsgjag6brgNCcn21x/pDb6n+3xmn7dHOqKrS
    ZNwcnrP+z0p/zufiBFDNYVHv5SVPhAqsuOyb7w7PCnnMX1Uhcp2prLNr9nsmQyAyC7ptR/M9k2US
    6uLqZL66K25mMl9MpNJLBw7RRPLBRI6ODeQSB0coXwi0S8WaoC+dOGJfbguOpkbpSCpt3+Mfoml9
    ia9o5S8wkpjIjOfs6pkH03TMviA3eIgOHh7NpNL2JHUPpnJpms3ad4zRQZoaLU7B+ZpYZxxPJzMl
    ynJe/DtPPNpa7CRRzhFynii8Nfj0js2giHVxsJGSZ/jioKJfoZNk1Z7enXdv7v3GgK15B9TpMZkd
    u/okWaGNw/wo6ktUCsthNMV7ZlK7mCRJi/brNJ8QaOcB+x3mB0P7FRYKw9oMUK63rCj3NJ6h0xtz
    1VILBQuo099Q7s2Ex/muwjq+lH3CVXAnU+6FnNsjWDlfdpV5af/IN+8tVbSeusrlNT9YK7PKmf1W
    Yc+XKrHL7cS4Nh29opPry3Nd9pQczGvRNdyNqMW26HTPoU3ulwWUomWB6yh5ueieNEzJRkv86SKF
    VkpuNceXUvLLIoUGiwKL/0RXEGbcdI36Q29b8P7QNdIfGpT+0OAc+EObeWWD2jTC58JdV2/MQTYZ
    c5BgGc4qvSBxK+vaNVhdWXknf2jEhT9UFU6CM9If+pbi1hDiYMdbnho28OkS/tDVs/pDVzv5Qysx
    4U1vhf7QPSLX/qqKf7HIH7pmDvyhQff+wODc+UNlfS753PlDpb5w6JBLgbnyh5Zbf2bEqTL8od+2
    toFa/vE3/KG3TM8D6kufZnywr+fL8RV7JMnMLrf6WRx/VZauWPxKt5a0ooyhrpRhrv2hZFZ/6Nwe
    FEJaKjo4dW4Hw9ItUrY/1FulP3RPkT907cx2XQl/aDnmVOwP/Up5/tBym2ie/aGVm/PVMm6APG7H
    Wlc2KeV0q3JvfIJFNz5Ndn9oq5AXOe2arH7BZotfsNnqF4xY/IIRq19wtaWI1Va/4Bpnv2CzkaOR
    0khRyi/YbPcLRqx+wfXGrtV2v+Aa84Ki/0p6h/yUXPaUdMy0t1Gqql0HY1HVHHZ2zOisu0bXzztr
    s36uUtKxIJbPxYozUSvsdc4+yYo80nO4gj/r9D4o/aHRhem+mvcV/LYrv5Jf2xV8oRebZRiulWW1
    XsFvd7+S7+ZyUatmqnoFP75gVvJru4K/YZ5W8l3M9eehKVxNZDkdtVrJZwo/KxKsp6TNHL+ekjss
    8ResCV5UpqeyAcMWo0wZWGYkkYHlxkRCDrZ8krs4b5ujhu3z3qX2ee+y79pE6+3z3eXfs4lU4y+L
    aoysdy4zlhimA8fYJTeVSStE67U38Rv0IbJd/8OnJceiAyr7l9V1dZ2Q0BEZpYhi+iupBYyst2K5
    LfRaVqi8prv7kGnW4He4lSz8/dJGtvn0aqi327OrkZJ10yeX38XJ1Wh0c34uhSo+l+x/tNvocC65
    7Gyy3tlrrKNb+7nP0s8Dptmw4rKfM14t/LvwPp7CBQCA2nNW3fS7/A/+lLGO637LuC6/AxC0jPv1
    prHePP9xm0/Iks8iaZfc59dzMjvq4t0xtVtV+w1ZzFHWFrPK2vvUDrvMnrbdIW28T+3qjne5kEWj
    QqbZne/tWfvME3YXU/NWerLewZ1QbftrCwvhhuk/xK0jDT2vx3rP9M/icZLX9yYRl/orTfnP9tPy
    0vrPyL2PE7Jn2k+nkANnmxS9HrwVvEqRx8z6iUh5hxr+vHBN47O0l3SfNVnaK2wsGAvyp1saaYDd
    jr9ycQXbyjiR8fAHj6xkWx/rcQorQcEQCAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAwILh5n1vTr7w/uVnrc9ny7cmWp/PVkqEN8hXPtfrUvMb/SIHWpsiQ5nxdFIT8EiKjiSzLHZc
    2y20mDyVzmmbLTvv2LmrjyeTH73gSkbEUVV8BYNryjAT5+hDXPOezb1bd2zu5aryuxhc14g45so/
    lMH19JBm/UgmwdW27d635a7tXC2XGM5yLR5gggeyup3adzO4hva1DK7BA5pgfGSkyLATJ1jDjXhc
    HTfz+wLMx02+uLCphH5Y6vt1ifnLgIOddEOpt2HL9Kss6c3vQujsVrV3JqxTOfobBO73zpyfNewU
    BwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAIBrgd++898PP0+07Z2Pz61vJNPv
    ERDUWbYAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAABgvP1U8r4XL678wPw9
    eQ2/2AbEVj6wHxRb+Vn3erEtN33Ikv6MDPv1HIzvyrf1RePdMe278v2GLOYoa4tZZe19aoddZk/b
    7pA23qd2dce7SsnyvT1rn1lub8/mrfSkOV5tu7azn3ADIQ2GfkPP67HeM6WOpyxHvoOhScT3iO1K
    U/vP9NPy0vrPyL2Ps4T7I4lIa+S15yMHFLL3bJMybb+HG6wLtidTOZokRLXYs0lsw4VrG5+lvYYz
    aaptmyztFRbbFinIn25ppAGiTL5ycQXbyjgRcR/rYYqeMwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAOAq569vek7ddLH35xsU8Xxyvf588vHIYToR6W7aH0klIwdamyJDmfF0UhPw
    SIqOJLMsdlzbLbSYPJXOaZstO+/YuauPJxujx1LZVCbNlYyIo+r4aDKRo3p2MszEOfoQ17xnc+/W
    HZt7uerR8UQ6l8rpBhoRx1xHx1KDlOvpIc36kUyCq23bvW/LXdu5Wi4xnOVaPMAED2R1O3v27t7F
    NdKZnJ4PDzgZduIEa7gRd89iy/cCaM978xR+XdLZ3kapqnYdjEXVeHu8o9Sj3TL9Kkt607sKotoL
    Ddj/dapGtJ/vv987c34AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAK4MsW/5
    Gv+X7//Y+hx6vCs6dHAoFkvEo10H1c54Nc+ht5mfQ1fxHDoAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAGDl/5PBPCsA8AEA
