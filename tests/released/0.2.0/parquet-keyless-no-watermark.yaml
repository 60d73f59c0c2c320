notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-3718e4.json: '{"id":"20270115080000000000-3718e4","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26334","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-2372f0.json: '{"id":"20270115100000000000-2372f0","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:26334","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":4,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-cec9ff.json: '{"id":"20270115120000000000-cec9ff","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26334","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":4,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "0578a25af44019e5"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/orders\",\"parts\":[\".20270115T120000.000Z-98a5ac18.parquet.copy.tmp\"]}"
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
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  lake/.orders.headwater: '{"last":1800014400000,"columns":{"id":{"kind":"int"},"revision":{"kind":"int"},"updated":{"kind":"text"},"quantity":{"kind":"long"},"price":{"kind":"float"},"tags":{"kind":"json"},"note":{"kind":"text"}}}'
  lake/orders/20270115T080000.000Z-e6d96387.parquet: !!binary |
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
  lake/orders/20270115T100000.000Z-8b912d87.parquet: !!binary |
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
  lake/orders/20270115T120000.000Z-98a5ac18.parquet: !!binary |
    H4sIAAAAAAACA81WzW8SQRSf3W4p3ZKmbbqb3YQDIekGYykLkVIbD52lfKhFKQHaoh62QCgxhS3Q
    Uk0Pejce/As8GBO966mHGi/Gg2fjyXgwnjx70Tgz+8FStk1JPPgC8/E+fr957+1sNgtzYY7hfFxk
    DU1gBoDAm9Bv39RjABigC2vMnItjOfYudkP/KeLuFdymWXCbATwIOGinp9HAUNQIfQafx3CcOJ/P
    YyFP2PgGtX18MqescXSPT3gHwCyyR+RILCiHg+FoPhxejl5dluWSI+8iCMw6OQuOWpObAf9JbXWZ
    WdHnuZUz+EyzuZpZwXyD2j4+L7fQV9vJPT2vO37VP+9//8p/76yKsj0Xwbbuq94sJ/Whs+sAuJA9
    Ual3qpUeMm1DpgMu3SwYM0EcoSgaIYpPokBwtcs71V2Vm0SKOVqg6xV94W5VD+rterMBOA/aju1r
    FRXFz4E1L+4ScdnbVxudeucB4Fi0HdVa9XJVd2c6aq1t+hJFo9mpGgqeEb3ikQS86AhR4JoSMSvn
    4Rn+E8V/paSi5B6u4+I8KSjKCaDMaXDtkkuUyJNlJ7EyslG9paUf1HBX6Xwyj0Fm1otwfaf4X5T0
    kpE+jAx/fQb4+KzomJ7ZDVt6T13Syei/rCVrkOm9tjH9HJOejw13by5WSPIkEaLXFH9MSR/HpUfj
    51+ZwYoFREdo/EwS6GcU/4KS/rDSMet8ZwYhPRiSpnEpv7A8I7n5zxNA9AoemMvd3ljWb5VwwoSw
    LNYUCOE61OUmhF2o1GASwhqM14hOQQ4ZvIhDeJ0oejOSsr5CCJfxNoOD4gRvEw+rxCmBh1g2Fgp1
    MVuB2FPEZFIbeKnoQSVVIPt8Fp3vMI+GJQyRJCBKzcKDVrwib21UHpJtmvgv4dQI5KF1SOO8RJJE
    mb6hbUUKGBLls2VAI6kpbSt+xzGe5F/eLO5sN3JaJX2fKEv4vF0LHjbNvZFv+nS+2JYudkuppFza
    WMf4Cd2+mrkQ/24xom7e0rYjV4jy8BQ/AivgPqK80rivhNwCScQT1iHs9cTQilbS+50h8V2dj0ih
    5wkEn6a29varnWBZ04Jqq9Xs+g6qLfwi80ViC/KCLB6ht+rgD3wbBSCLvmr+AuiEPQ/aCAAA
