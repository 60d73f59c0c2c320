notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-0c991a.json: '{"id":"20270115080000000000-0c991a","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28329","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-c1c07a.json: '{"id":"20270115100000000000-c1c07a","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28329","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T10:00:00Z",
      "lastTimestamp": "2027-01-15T08:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "orders": {
          "identity": {
            "input.path": "6b93dcf0ea823702",
            "input.dataField": "519b3ed503c6a825",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "5db582d0a365b6e9"
        }
      },
      "writing": "aa6ccb08a7d5605d",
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
              1800000000.0,
              "sP+forIT7sew/5+ishPuxxaA5XBSsWlQFoDlcFKxaVA="
            ],
            [
              1800000000.0,
              "P8LE1JNS7Po/wsTUk1Ls+jcf013Mj8OGNx/TXcyPw4Y="
            ],
            [
              1800000000.0,
              "gWOKEAtDX7eBY4oQC0Nft3lYtD3IgQ89eVi0PciBDz0="
            ],
            [
              1800000000.0,
              "GzK3QoBfaKcbMrdCgF9op8w/MMaYrHjTzD8wxpiseNM="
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
          statePersistence:
            timestamp:
              queryParam: since
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  out.duckdb: !!binary |
    H4sIAAAAAAACA+2dW2wbxxWGZ0nqEjq1ZOfq+iEsiyYurMhLUpQoI0UiW3Yi25JlW3bsWq664g6p
    lSkuw12aVgw36sXNBXnoY/tiBAWKNA8FihRNjTYvRQLUDlwrQdErUqBtWiRAX4ygQFu0jTozO7tc
    kiuZimwFaf/PEXfm7Jk5Z657liG53zscefYne/7yr+Gju/e/GyYtcSbZq/Ymlj+f0QcyiUQfHVRX
    rmfPXT33/DT/S81+8aHqyyPhywQAAAAAAAAAAAC3hAuRC5fM9OYFJfj01oibekQeO+W9O7oOAAAA
    AAAAAAD42PCb6vu/fsXcPuTmlxoguP8HAAAAAAAAAAA+9rz5pTtGH3rBekVmFZ2EsySk80TIIMQk
    7BiZ04yifGcgy8/w/9jJOSKSTCNHhM7SEiXtZsUuVWyuywuHZV6cbzfLOi1bS0uXiUxeYSqd3JRO
    WWrj0lKekBn+LgQTl+kZwzLMYtOZjkpJ12wqimypK/JERSvahj3fVKStVDaylIvv8Ysjtmz37Vre
    EtVR0ThKIvuOHBzjjRDKtwvlomnTJpvRKWu+mKX6FPOInYvVznG4aEHSRsmisrSUIx2OhkE61tif
    m6ZmqKZXmeXylK1NF6jo2mYp7+Uob4A25zZAtjssGtuR45a558oMSxHWCTlC8uQyEafZmStOqtNp
    1SxRMk7b3MJP8cKhusJScSHklPEZoiSzjrZKXL3LVZftjohiV8mdPyf3JtXkwINq4sFEciLhpfsm
    ktfIH98OLZLnFVn760qrfpAANy6F1rHN14WxqE9f0uYZdfjHw55th0894rnQtyYXvhvm+rfX6V8l
    UdbfJ+NavCf+2kvxU4T409fIr36sLJK9stajazK/EJHD7tAu2yjdYLaevr601LVI3Eq6l7PmlVpu
    bAMck128sPCn19//9rfCXhfXBLKyzatvY6fYIZzzHctPIdnuDrGfdYj6+ZZO3fdxFfnHXhVClFYu
    FRFHz6m/NS/Wx7p/GUvtzhss5+UcIyTk7oyeiyFPRmrek0a3P+JukdnbGr1ob3XBL98jnm/B3eB3
    pd3ruqAeUVazA9zIn3qi9dnQSro+v5bfElZnvhWCuqO1jWIFXzY0mVFW75Mb89SkTHKZLHQLh6VQ
    eM086KwFNCExoevyTzTkf6/4BWFKCg3539YpRNhu2JB/p06hTXqzkZLjMtJikVPYq9Ar6BVgm+dp
    0v4VN694ql9rEkW+3iRqkzu9wrfnUF0kIedNO5vPTizreOZPXyM/OrNI2uUe3uNt9krr4YNj2Bub
    T/iC3ZJRogWj2ByStuVo0Ql262Lg9oI2z4LHZnWzWqTl5sA2O0Ozp0umUWwu0lE17CK1rOYTZZql
    Rqm5RKRS1M1lbAQHz2+QEJuWkk+GLxPlCiFvEEVEsWIhsTlKGoPszWJiiMXF54ZOto4fHhkdOnxi
    qikqnlKpV4x18206uZcHiGKRieBFYdGaUjLEgOhE5S/b+Ms3xZR8RsyNZ7rFWPCXbqmQ59tPl2Wb
    ZS1Pp86w2cBuYhTCF/593FlmYY9zid54JjGlsn9S19GJCh1Jl+rNuRbDF6X18GU5Vbkr1f4fsG9f
    kjwVEMLcwHJdmOZO60cal5Skmzfz5RBbW+fip+l8fGfs5KmemD/NLuev3r/IdGT1fwutZXldCget
    7QiznzVL865X/vQ18uLEIoncjLX9XtiL1zY1O3FxA/MirU+nM0ld1VL9aX/6GvnDv3/ALpkXN8j6
    /7xhLZ682RXUDVv9N0npCdWfZsNwNbxItspKD6zausNmvxcvdN/qSc+MfL97/VZWwI2BbPcdN7hB
    6Gy1P2urK9oYcbV4hXKjAGWtEU9opUBLcmdwwHUzzK8Y57W+td18fzh3BQWCZHWb3S3tqdXvfi25
    c/fNc2sV++F69VTABin17wncKNdnrn8kS0xy73qbX+V7L7dmdROyZdW3VMyDaC183UBJ2X+/w/J/
    rbsBYjc+Uw3539UpdFEy25B/t06hm5L5hvzf6xQ2NdylsfxbSu1mq80zzV/cjVSY8qr0inphubgN
    i3656QZr41ebRF0XmkTdTzeJNj3bJNrs+7jircZtd85NGkSp+7zk/yiNnwsNNRw7fW9BdAS/HXH9
    /6GfAAAAAAAAAAAAAAAAAAAAAAAAAAAAAOBWc3Hzz7bdfWHLL9zPabmPAHR/99/9wlW7PHbIo/wZ
    QPJhyz3vptuckv4vYad3ptSdqvp5T5aaUAeaZUF6yVSjrC+gbF9A2b5aWe7PwuF9n/1OQH+9dfy+
    uvyHbX8f++vuIqTLO/9cx2fe2bLst/fcet3P38Vkfq88bpHH6Ap/23644z/k+AVCxmtfulTISxPf
    aGgLAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAID1Z+NTsS33v/+FT/PvqYtn
    uISdb4G7D4lTG/SVZdJJ9/nAtzlS/9PL4jmzUtS9jEELusVy5+KGEPIDkxtFmx92jTw6MjYR55pl
    esbgz84USl4mULVS0jWbOtW5aSa26VmheWzo8O7Hhg4L1ScqWtE2bOFcLRNYa6lsZKnQc1Lc+4Kp
    CbXhg0d3Hdgj1GwtbwktkWCCWcvxc9+Rg2NCo2jaTj0iwQWVQqHOsfPnZUfqoZbGzXuQfcO4uQ9p
    iy2jf7FN6m9wJP6Hp03308HYuWgsFpcPLWUuJ3t43n3U7Ajv4Ti3ERdy2dVDNhf7n4CW2amKn1Jw
    1AqaZU8Yc9SytbnSjVVHhpkO7yEhyZrFnJHnpbwHuPbOa3MFR995lCufTSzH8s689fJMYujUHW9X
    xqXFUsXuLWn2DK+5f3owpWdzKtUyydSAmhR112mydmp7+czl6unE4HSK6mk1le1nJdJ+dcuslLO0
    t1IucM2+6elBqufUtD6Q05Oa6tc0KzarmWupAzpNaOnBgUSuXxvoH4hLpfOudrxaNmyb8gGxyxXq
    iWuP6BVuNYylU835qKxIVGIU8/7OtaqUlnzdx7uf5RIZVdKresXLdJZmbTHThbKvh7l1XVX7k9Pp
    1HQqlfGa6YwPPy0HxjvhbA+uI0JUppolJl3csK2Y2CdiD7gr9IFYViuy5RObpllzjsb4Y4nztByr
    GvYM68lYwbR8tZeZUlm4dW6S+TcZ35nsmfT2EJmVs5flJuO+3x/xfgdkMs6UXPtCa04rzgup2A94
    Nb1pluPrnmVOTsY1cfa1lybZsp8Uq53JeSPP13wTq6FsiN0qeCV443ZKdDybv0zdN0oztl3aqRt5
    tqDqpnp2plI8XRsgTi0VqxvVHp88bo1vz5nlkYkBi1Z3pLcb1sx45exZbSh9fNcR6/HCob3mcCG7
    d/9Z7djQ5+JewVM9q7MynjmwJ7Fv7MjAuLmjak0cPZ04YG2fZasukRqdzRx8dOzsjonj2fnxat+J
    NVjJP35w/54he/j4AN11os88tFsdy9mpwgl7ODWSP5QZpMcMdTxr7Bp+Ul2DlUef3J86ZO7Kafuz
    06NlfXd+76BZylR3jI5qJ8qPzU48OZypni0ZFh0b9VuJNliLm2ynZZeUqpgMOa1g0dqajZ7nP9py
    vWdV13N3n9/qXhfaHEnAPOt1WiZ+7oZ8MbxyfY3poDwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAbg6vvv3P9z7Qkkc+WLr5PExqvyMg6Wg4AgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAgPFfNAQznAAwAQA=
  out.duckdb.wal: !!binary |
    H4sIAAAAAAACA+1aXWzbVBR2tq4LEZuGNMTPeDBG2pBWWieuEydiEu3SdaX/Wza6NQEc+zp169jB
    dpZ0VRCvCCGeAAmBEBICTUho4gUkHvjZCxISLwjEAwLxgHgZgofxxE8598eOHaXbGE+gWJXte+53
    zzm+59zznVbVuSridhncgak7R+76JFH7KqH6bycebr2XmNn9WaLGJba3H+DolZ/74r6vn+Te1bl7
    apzO7Rqqq6Z9xxNrSNVbqo/cJ3y1aiFvG64LCbrkuyPtF955+flJnbsPcYndBixLgDnQsL2tc/u3
    tw084Da493ZZ3FAGVtXhdUvYQJtCgV+tjPCC4TRtPRyYyNI9GG0JJhHiB8hN28ePyZnpmYWSgJEu
    umB6pmMTUDjoC202dHCfqgveQeyjNkGenTh1/OTEKQJ9qqnavukT57qDvlobrqkhgqNv2HvLUQms
    uHhmcm6KwHy15hEUeQHBukf9fPT04gJB2I5P9ZCXfo51Ong3OYNLskhx2+SqstFk6c1LH2jTT9Io
    7N05CjwEgedwEPh0NpfPonFRyWdlRZINPYOkvDiuizlJTufSUn+LBTbir3yevr/52xvE4q69XNdk
    KmbS4BJcf03KXjpaXeF+f/XHPwzqe3Jn36/tA+evDWPnr+1b3YKYa8hs+EJBuNGnCCNCw2wgy7Rh
    nwXNaUBEBW0NaRsNB8e1IMh6VVYyuqhKWbmaRXl+q2zzfFm4gFycVmUIT2aEigJNMzqWlom6ssAm
    WXZN+HQuI2ZyD4nph9JySVQKogg/50OspXp+yawjz1frjZvEzxQx0G5aFhNqjm2YNbo6PKejm2rd
    CtfRQ4sh5KOwyHF1+LCICAtNHZFsj4nJhN1o+qMN1V+jdrLVvKRrhohUJSPlxAyzFIfDPqgn8GGm
    a+R0viohXRYlLQvL5J41ntN0NTTadC0KH69W80g3RFnPQTRVsQfuNH2wQaFiTkdpVc7n0kZWzWVz
    ZSFAdka6H9dyTd9HJJC+20SRmW4eME97UiHQ18GPDttTrM60az3B8FoINeI7jYOGBWlFZNeoGFXk
    onWk+WTNKl0Tiwh1SRfFbKYqS1VJUiI7wUJLMUFII7NQY2MOUqmLVI9mNBjwPZ5UXP5IUOuO8Jpq
    QyHiq0hz6oiHfUE15PIt01+Dbectx4tbgWMItqm+rXKZeA33ApyXcjkszBEROyNEgm9h0mdKGakg
    0aQvYxtwC9wK0XXV3gxnSeGlqkdlIsFFlghW8V0NkVcu4XuFvOMySzB4ZzqxjyFn0jWRfr3zGMmH
    CgsjnBxYFQ/9mu83CrpZgwPee9S0taa9EQ06viKvfCxfRqITkGVLRw3HnSnlPNQak4+a3tpSs91W
    J+SVydPeY9byCadoaSdm2+rZiWPdwxD4+s9sLSlzU+lHF07nlpyxllc6s5Ge846uw9lPS/PryuL0
    QnustKJtLrXGz/1rW7XHFmenJvziSg5Nnht3lo+LC4YvWef8ojRTW1by6KwpLmnmZPGi+K9tTV+c
    lZadSUOd1arzrn68diLvNJTW2Py8es49uV66WFRa7YbpoYX5uK3gtRJJGgdYApi/RbPGUC0PRUtG
    2YYfIBw4QTbyoBfol1aj1NHzgDNM1/Npco6QhGSJWrkZRi68Thk5eQuMPMVGF79/+vC1uS8/pJr2
    7KQJRMm/6EoQJJ7pr3QPG/30V8cd+/nY4zqn31LDWWFL3v/1xQOLz9of03ZheOd24RB0C4dIq3Mo
    st9pMb7f/7++ap31VUf//PiTl1575esb9lVv7QfnD+/Fzr+1f9BXDfqqQV816KsGfdWgr/p/9lXC
    dboBIWi4rgv6j3Zid7PRD7Mb+9rfHD4Ua7qGaZ3DuCX2p73nvuGUX96vf6pz9yKMAyPEJLvdE77d
    RYbQZBBPhvDftbAeBuGxT0ni0IHdzIXbQseoPNVPvsE9aHHJgzA8SDqrB6PhzRfkPK4a/WSB1p2s
    0dHtj9DnA48wawfBGnYkRawdXBVUSIcrl4RK9w0j8Wb/yTZ7gxuGRcNMf50bntJNKMGhoc8++upu
    BNPsOeiIBx3xoCMedMSDjnjQEQ864kFHPOiIb5rDLw/R0f2Xlebl5LcvUw7fszOHX00Ch1tDmMOv
    JlU1q2lVUVFzupyFUs9vpXg+oFzCuHjc5VsQMfLG8pBqsbjPNpynsBjL3hg6UwwqJpZQdsWr4txK
    8ZRY8clO4WizEhyOQRJQakSGpSGfYs29bEp0x5AhlWJ4L5FG4V0WxcheDo0iKYFiVC99CqmAPIOP
    YNQZMGcgjvZPvNAbS6qmk2KKAsKMbi5ly+720YyOndpwOaNJXDAJOLLD2HqUIMPPpPHB0yww4QT9
    N4fAESKirIjBt8iJQkQVJkSsaotROPBelwjpMCBBILX+BAis1CU/jCLEh6WU9BjlUcLDdAdkh2eB
    6DDNUZJjFNf1LeS3npMQsls3bhWy8YzYulGKslo01SmlhQEixTjVW4tzGVKLI3IhX1dWUC1jKr6U
    qbb1bFGd25ROpU+m550LbW+5dvKMcWbTHJtuH584JoQLK6mgDAf2u0U4qMHdDEx1UjdTCWtXb/Ab
    /XUqYd9fH/8GR2phwOUjAAA=
