notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-bc338b.json: '{"id":"20270115080000000000-bc338b","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26327","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-4ef453.json: '{"id":"20270115100000000000-4ef453","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:26327","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":5,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-3b4f8f.json: '{"id":"20270115120000000000-3b4f8f","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26327","status":"succeeded","duration":0.0,"read":1,"written":1,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "0578a25af44019e5"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T120000.000Z-3b3fad31.parquet.copy.tmp\"]}"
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
  lake/.orders.headwater: '{"last":1800014400000,"columns":{"id":{"kind":"int"},"revision":{"kind":"int"},"updated":{"kind":"text"},"quantity":{"kind":"long"},"price":{"kind":"float"},"tags":{"kind":"json"},"note":{"kind":"text"}}}'
  lake/orders/20270115T080000.000Z-5b1a40a3.parquet: !!binary |
    H4sIAAAAAAACA81WTWsTQRh+d/PRmC6rDdlltwSJBdcWbbvZJk0tgp3UtFFbTUPSj/gBMQlpUNtt
    kjZVPHnyIFI8eRLxpCLexIuIqEhREA9evXoQf0ARC87MZjdpE8WCoJNkMvPO8z7P+7ETEkeJgGAX
    dCE2IfACeAC6n/Zv+oc+A9xjwAZ2cIAT2sAFxnAmWbAxghOD+bPEA3/2YALw+CSXCZJcTG0lQncL
    a0cHnnjGZrvxtvNfi39khTVmi/yDTQY+sV6M0lQt3KsGegNaMhAaHlCHVTU9kFTDgZA2EAwGk9pA
    zeiE+HvP1/Z5zst5X+0tcy1DHIRur8XY4Cx5W+n8TzXShfNbxUMMrBvIjaPAjYBH7Nw7Yhj2jTjA
    377+7DYXPACHfxGHCTVXG0dJHM3WbXH4hL4Jga3HwS8BuDHiTFem61DX64dd57CeW3A3F95dh0gN
    6xo/wwNBCp4JPFnsgKuB+fCL8PF1PuKDj+zyzRBIznJ2Pn85IxCK/azEFnPGwlXKrxTLxcUFEDi8
    bVvWc5lKPrcfJoi/AVlazixUipUrILjx1qGXitm8AbdXMoWyiWWJYWGxkr/0nHSMl33yNQV8OIAQ
    OPfIRFPgRF68z4rfGeWS4tpZp+VDNHkWp44zZOFIj1NWSIbQKGLl0yD1hVWus39TjKuJmdWiWrfs
    4gdWeexQfth2foea9MQ7rNwyP7MZDfk9aVPeOf9mfu6amNFqU2mNVV7sUt64dnYx/qyS9EGiQo8Y
    8Tmj3G1XPrl/fyOaS3aT2VIy1uQmzyTlTog55QWnrHE9rYLiacVu7xZ5xSV+40D2SRxKJE7PDBt3
    R3pp7ydjsBBBCE0hY5xEqIoiBTSGUAGNFqgtggGTZDGK0HFqqH/jkTVWmOEg2U4Sp1HKN0umYxQU
    JVM4Hu7vrxK1KD0fp0emdI1vPLSSG0/RfTKO41tN4mmIUIxRkkjB4kOWf0Sdm8ldpdsYxQ+R1Cjl
    qhVkLV46xqgxdkKf01KEEuczV6PGoxApW/7zLf1p/tnZ6fkLCwk9F7tIjWkSb9WiR4vmfipFk4xt
    z5ecxaar6fExNT0zRfijxvmxyT/SvzytZWZP6Re0IDWubtPHZCnSR5xXjPSVilsk0dGoFURjPQl1
    RE8b/Z6k/lVDj45UHQmSX8+Ulpbzld6srvdmSqXFqn8lXyI/WH4t3Kf2qfI1/GPa/IZ1B0Ac/wv6
    CROjI2YKCQAA
  lake/orders/20270115T100000.000Z-4fdab352.parquet: !!binary |
    H4sIAAAAAAACA81WzW8SQRSfXbYUVtK0prvZTTgQTDcYS9kSKW3jobOUD7UoJYW2qIctEEpMYQu0
    VNOD3o0H/wIPxkTveuqhxovx4Nl4Mh6MJ89eNM7MfrCUbVMSD77AfLyP32/eezubzcH8LMdwAS66
    giZwEYDQm8jvwPhjAFxAF68xc26O5di72A39x4m7X/CYZsFjBvAg5KCdmEADQ1Eu+hQ+9nx8rIXs
    tfENavv4ZE5Z4egen/AOgElkj8rReFieDc/G1uSFxdjCoiyXHHnnQGjSyVlw1JrcDPhPaquLb0mf
    Ly2dwmeazZVvCfMNavv4/NxMX23HdvVe3gmqweng+1fBe6dVlO25CLZ1X/UmOakPnV0FwI3syUq9
    U630kGkbMh1y62bBmAmii6JohCg+iQHB3S5vV3dUbgwppmiBrlf0hadV3a+3680G4HxoO7qnVVQU
    PwVW/LhLxGV3T2106p0HgGPRdkRr1ctV3Z3pqLW26UsUjWanaih4RvSLhxLwoyPEgHtcxKycj2f4
    TxT/lZKKkme4jovTpKAoJ4Ayp8G1y25RAgwy2kmsjGxUb2npBzXcVTqbzGeQmfUiXN8p/hclvWSk
    D67hr88AH58THdMzu2FL76lbOh75l7VkDTK91zamn6PS89Hh7s35CkmeJEL0muKPKOmjV3rkPfvK
    DFYsJDpC42eSQD+j+BeU9IeVjljnOzMI6cOQNI1L+YXlGcnDf74ARL/gg/n87fVF/VYJx0wEy1xN
    gRCuQl1uQtiFSg2mIKzBRI3oFOSQxYsEhNeJojcjKesrhHAFb7M4KEHwNvCwTJySeIjn4pFIF7MV
    iD1NTCa1gZeO7VfSBbJfy6HzHayhYR5DpAiIUrPwoBWvyJvrlYdkmyH+8zg1AnlgHdI4L5EUUWZu
    aJvRAoZE+Wwa0EhqStuK33aMJ/mXN4rbW428VsncJ8oSPm/XgodNc2/kmzmZL7Zlit1SOiWX1lcx
    flK3L2fPxb9TjKobt7St6FWiPDjBj8AKuI8orwzuKyG3QJKJpHUIez0xtKKV9H5nSXxX5yNS6HkC
    IaCprd29aidc1rSw2mo1u4H9agu/yALR+Iw8I4uH6K06+APfRgDIoa+av0MptG7aCAAA
  lake/orders/20270115T120000.000Z-3b3fad31.parquet: !!binary |
    H4sIAAAAAAACA71WTWwSQRidXYHSLWnaprPZTTgQkm4wlrIQKbXx4CzlRy1KCdAW9bCFDRBT2AIt
    1fTswXj27FF78ObNmBrvxqMH06Nnjx40cWYWlqVsa0mMHzDMfD/vzftmh5BFuTB0wBnoX4csBHMA
    BN6FfvvcCAAOGAZdkIPcQxLGnxmcDea8grsfHsx4ELDxzs7igWUYFpzDM3Uxz5SJOGXhGfUO8chQ
    GeIRPgIwj+MRORILyuFgOJoPh1ejN1ZluWTLuwwC83bJgq33rxr/Vy8NW7h1Dk8/PJgRnlHvEI8X
    Lg3xTO8Zeh74Vf+i/9Mb/6PzOsgNUgTLfAgdwLl1PJjogKFdwi+Cx1rwWFKFgw7xRRQIrna5pu2q
    cBo7FliBrVeMibulHdTb9WYDQA9eTuzrFbWjVRbAupf0n6bs7auNTr3zBEAOL516q17WjHRHR622
    +7nU0Wh2tJ6DZ0WveCQBL95CFLhmRMIKPTzLf2D4L4yUlNzjnaW4SBuA+wCwShbcvOoSJaIRWElM
    RRaql6z0lRnvclxM5umR9ftFub4z/E9GeuaQXl8Z/0KM8PEB0VZe/zQs8k6d0ivnv+wl1yMzztrC
    9HZC+uEa72ZcrpH0SaJExwz/npGeT0on7osvxWjH5kVbaPJMUugiX5OOOenXJLkdo+WAlLO0baeT
    PCu5+W8cEL2CB+Vy9zdXjRsknDhCxJarCkJoAxl2F6EuUqooiVAVxavUp+CEDJnEEbpNHYNvbGVj
    hhGukWWGFMUp3hYZ1mhSggyxbCwU6hK2Ao2naKhP3cNLRQ8qqQJd57N4f4d5PKwQiCQFUaomHjLr
    FXl7s/KULtM0f4VIo5CH5iZ7+6WWpM70HX07UiCQWM92DxpbVWmb9TXbeqq/vFWs7TRyeiX9mDpL
    ZL9dEx41++ue3vRZvSSWLnZLqaRc2twg+Akjvpa5FP9uMaJu3dN3Itep8/AMPwYrkHPEutLkXCm5
    CZKIJ8xNWPtJoBW9ZJx3htZ3DT5qhUEmEHy62trb1zrBsq4H1Var2fUdaC3yo+WLxJbkJVk8wr+g
    o2/w2QlAFv8H+QPzwCkSiAgAAA==
