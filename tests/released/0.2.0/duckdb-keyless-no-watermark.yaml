notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-3e4974.json: '{"id":"20270115080000000000-3e4974","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:25972","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-61d63f.json: '{"id":"20270115100000000000-61d63f","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:25972","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":4,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-b7b62f.json: '{"id":"20270115120000000000-b7b62f","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:25972","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":4,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "f0f749efd93dd110",
          "receipt": "cfee80489ddb5d0edbfeceead0c11607"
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
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  out.duckdb: !!binary |
    H4sIAAAAAAACA+2de2xb133HD0XqRXm281jjxF1M3zaxEyvS5UukBASNHn7IsmTZlh3Jludc8R5K
    V6ZIhrw0JRtCtKxbsiBZiyHFUqB/pC3a1ECHdUu6FUGAdMiGOUUWd8BaDEU2dGmGFtiKZkU3dFhb
    7ZxzH7y8JC1SkpXX95PK957f/Z1zfud3HjyXv97Lz/3PZ/7971/8r18NnR4c+bGX1MWlUJfcFax9
    Pa7G4sFghPbKNy7n5V/89LsPvvI3T/3dn//88a/6iEwAAAAAAAAAAABwU/jVH9894j96dKDGrX9P
    q3X2kHlsMw4H4ToAAAAAAAAAAOCDc///r8nBt0efCjWViz9uHqMtuP8HAAAAAAAAAAA+8Oz42cWv
    99359jEz6VGJN0GaVH7SpBGSIezoW1C0NFkVJPgV/j92cYGIU6aRJEJndZWSlkxBzxZ0rssze820
    uN6Syak0l19dvUbM09eZShuvSqXsbPvq6iwhc4TVxcQ5eknLa5l0xZXWQlZVdCqy3FmW5dGCktY1
    fakiS3M2pyUoF9/hFPt0s92/pczmRXFUNI4S39FTx8d4I4TyNqGczui0ok7/hfxSOkHVC8widi1Q
    usbhohWTZkr+07O6miQdhoZGOjboz1suzFFFLbKacxd0ZSZFhWsrpdzLft4AZcFqgNlur2hsR5LX
    zC33zLEzwpyQJGSWXCPiMrvyunHmN1o1TzyTRtuszI/xzE1lmU3FlSYjj6MiSibrqGvbJtX1DdGw
    Haa+ic/I9wa5/R/IrpAcij0gBx8IhiaC9nl0Ivgm+be3mq6Ttzxm8c811WsIqWLHNe8WOvh5H9f3
    O/QNmkuVGvzyU3bdBvc8ZJsQ2ZAJ/yxM2Fam/wbxM3+fkxSpU3rtqnSeEOf5m+T7L3uuk7RZanJD
    1X+7WXS72aqWOdPTphktzIyDqsYWEfPrTMf5m+SvL103hh8rvLOKFdvLSrtBn78rjPBW6/OVlbf/
    9udf+rzXdv/K81/40699mQvMAu9tvP1tYvng1812tyaJv/YwE4tdhyifr/fU+pLXY/6xfz3ELssc
    QC7Mqz7jzCjXtkKsdbVm9qbU7iFNZbWb8rZyK/wNTfVahhFifUvutU1ssmXEa1vf5DK70i03q1Pa
    G+qc1noXg9oesetpKk96XB3FTDBCCa01POJpZHVw2GPgr25XVZpudNFhl6dkV53LxVpuqsC3lq0V
    bvKaXWZe37bmQlKXTR7HYFnTZ45y7YHCpUxyjazsFAabQmE1q7mttAtiFrTxpcqRftSV/hePU+Cl
    ZKGUNgvebu4h2D6K7Zy8tq514rM3XWx9vEhaHrfSHlv10xUi3x9WiJrNBd3DV+Am50bC+Uli7GUN
    y5znxtBoqfgk8dS/ezAqtt18i/DHD8oc5KOEutLvlCk0CxdvsbNaqjnr6Q7mraScjEV6aVLtDavO
    8zfJD9/6CzbDn+4w/fBPHfZ6vtOxyc9qWZrS0pVb8eYkTRub/LK9f0tKWWKb5kr1TDFNc5Ub+sQc
    TVzMZrR0ZZbWoqanaT5feSFHE1TLVubwFdJqpkYd1W8avkOaPKp9eybbbuRzzXQjG1hPvLu6uuM6
    sYbMzlpjy85Va2xVUTU/E1YtSGlpsXjM3qXcWm/NZbs0a1g/5B4lpf5+g/xlExstV6SLdEnqC5w7
    3xlwnrNP7Ffuvc50zOJ/0bSR6fUtb7Xh6mP1JzLZJcsq5/mb5IWJ68S3GXP7J157nO/2XiOe1wn5
    DvGIuzWx9rNllbhvJm+j5HZ+L+kxprVKdo+fHB7tPzl1oeLu74Jc6jhWZbtKdvENovg8MO5J2E2J
    J6sJ41Qi83/283+eE6vIk2JaP7lTzD3+z05TYZZ/KuzI65mcMksvXGKrHrtZ9xD+WbWHG8tqOCiG
    D9l+KXhBZv+ZuoaOX+iY3LpO77Ww+4yOal2327nZi1Zs9t7wXie7zUKPrbvvWO1f27a+CWq2+7b6
    Jyqr7Fvbtm41qLhfsXcVte5X2urxo9nu28tXBL97I1jnp6q1CfEkG9j/3XB/U77/c7t4w3X+dv17
    z0bX4k3zRe3NJ6l3VX7HZ1tk8LGtsGzt5bpt6xxlcEdjm56t6sN6V8d127OrAbtqL2U31R03pdo7
    G++N+tbXm+WK+m/j+LcWpf0Hu6PM8ZXb5C6H/D/Kbj7YndoFZ3ofJS+UKeygZN6Z3uZWuIWSqCv9
    YpkC2zzsd6Wf8ZRueJptU6yT++2i7Cz2vkrcAvl/r+LmZvvvl4ms9VgU9wcV2rc8USG69Y8qRLfZ
    n4cfGKx2J61TjXhWVz947Vgnv/MRjY/t34L42F4rPtZuxcfa3/P42B7R2Ha+n/XVEb5ptzfDR+zN
    cHsDwQujIkqONBQq2lhdn60WHwvUER+TzS/NX7LiY+966jWEVLFjxbuFDjaCcZXxsb1rxsc+US0+
    th4TVtYbHztrlvq7G6r+hz5nfExqOD5W+a1me/3xMXvsNRIf++zqnz3jvN/8eOPtr4iPfUKsNrWG
    mVjs2kX5645QkRuHYNrXCARtsPaKAJAp/2SFFQ1M9VqG1R0fI2vGx25Wp9zTUOe01rsY1PZIw/Ex
    7wbjY2dd9hjc+17Hx1rqcdMmxMeayuNj+9ZcSOqyydOIzxq9sWovi4/d7YqP3e2Kj93tjo/tqRYf
    u1/Iy+NEAVecKOCOE+2tHifaY2ewFWvFifZUxokClXGivc5vHJurfXu7jm/+De77iMaJIvXGDTop
    +ZznwxM4OLC+L+6bKfllU80ApUxjoWBCTfRE4nHnedUAJV23Bd/dvo7Ahdnuzs0JYDArnt9xs2MK
    rJJvbLgSs90PbCCAYS/7tTaUbfX6cesDF13vlwDGFgcuut+jAIbx4bJVX8e7AxfEfBf6exrAaGgx
    3CyTgu+XAMYWRxBC75cAxjoCFzdeV29sS/g9D2BsXuDifkoirvRflWU4QMmQvR6Wy6+WKbJN2t2l
    jbivdvzigJ1D7Mjb1gxbiNyVO/IDT1aIOjf3O337Y+AjFjiw2u1x3Ul6XV9NNDvudtuqfpPiKDO2
    uoOQb69+kNrtc7W7xSH31NluxruP/d+rH5VYEwAAAAAAAJvO6R+MfUF7Mdntvi/xue5PrP16q2Ov
    7tRvd+Xz17jfqbdcv6vcbeaxwzy+ZcmajRKdgetoX1juk+Wztiw8IccqZdX0QmG3LFIlb6RK3kiV
    vNEJubcv2luHLBi8gYy3b+Xk0fu+8uxJv7v/9g7SJ652lNI3qx8j7G8nu+vcYed/qvWeH9153/hn
    PlZ1XPlc94EBM502j3c5yq/3b/83u39NJp8hZLwU9/aQL2r9TUa7xL2j1/CAFYF2/6jkinmDGbAF
    z+2/g7Lc11793i5+3Pnjx+9ix1bn/3MBAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAALaAZ7+0p/uFl5u3uZ+ftt5b6n5+2lPjPGS94rzdkDrfqSklM4W0aic0mlLzLHVF0oSQH5hc
    S+v8MDB8eHhsQuKa1g+cCCU7UVXV/MUToWmdM7FOF4Xmmf6Tg0f6TwpV6zdQhK6dqFqq+FEUoWec
    cetTGUWoDR0/PXDsoFDTldm80BInTDCfN+zkv5EiNPgvowgNccIFhVSqzLDlZdORan1PnTvfq+bs
    N+uVoYEa+k83m/odhkRJBJM9oWQopsbCwVCPHLjiDwQk853MzORQJ09br9Ie5h6WeB2SkJuu7te5
    2PmKg3ifLF6FYKillLw+oS3QvK4sZJkqb719YXjIKUlk0kltlhdnv426a0lZSBkFGe+l5mOHpVja
    GKV2mkk0lVq9a8m4NJ0t6F1ZRZ/jJffM9IbVRFKmSjwUjskhUXaZJmuVcoiPU64eDfbOhKkalcOJ
    HpYj6lTPZwq5BO0q5FJcMzIz00vVpBxVY0k1pMhOTeNnabiWHFNpUIn2xpjnlVhPTDKVli1tqZjT
    dJ1y9+u5ArXFpReO82LcPWcUs+w3CxKFaOlZp3PzRUqzDvdx97NUMC6bdMl29hydpwldjGuh7PAw
    r12V5Z7QTDQ8Ew7H7WYa/cMvmx1jXzAWA8sQIcpRJS+GmKTp+YBYFQL7rPm4L5BQ0myyBGZoIrNA
    A/wl67M0Fyhq+hzzZCCVyTtKzzGlnDDryjSzb1rqC3VO2yuGmTTHKktNS463hdhv7ZiWmJJVv9Ba
    UNJLQipmPy+mK8pSfJazxLlpSRFXX7s6zSb5tJjbTM4buVyyTYz9nCbWpupTxO6388LxbPwydUcv
    zel6tk/VZtn0KRvqiblC+mKpgzils0BZr3Y65FJ+/EAykxueiOVpsTt6QMvPjRcWF5X+6OTAqfzD
    qROHMkOpxKGRReVM/4OSnfF8Z2O1jMePHQweHTsVG890F/MTpy8Gj+UPzLNZFwyPzsePHx5b7J6Y
    TCyNFyNTG6hl9uHjIwf79aHJGB2YimRODMpjST2cmtKHwsOzJ+K99Iwmjye0gaHL8gZqOXx5JHwi
    M5BURhIzozl1cPZQbyYbL3aPjipTuSPzE5eH4sXFrJanY6POWvyu2qQMW1fZB0hRDIakksrT0pz1
    LxuvWnmks6HPb2td3219DjQbkiojrcto21mjGu+Ny3OfV0sDAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAA4Obwylv/+5PfKKFTv1ndfD5FSu8RMGl1HQEAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAMD4/H9f//7XH/ryE9Zv+1o/C+wzj83mscU8Wg/ut7n0283jesvx
    u8p5yZI1GyU4frE7GDV/sduWhSfkWKWsmp79a9+2LFIlb6RK3kiVvNEJubcv2ltLxu1eOXn0vq88
    21Th972D9Il2R3qz/B9hfzt3ELLD1n+q9Z4f3XnfeI3+t+qx3tkQMNNnzeNdjv5Z62//N7t/TSaf
    IWT8nKRIndJrV6XzHnL+pYDHsF94wWu09KCq6VQlRHbZs2Ied9mC5/bfQVnua69+bxc7tpImTFoA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADAh5J/3PeznRH6ji/kMZ/Pbjeez74i
    XaRLUl/g3PnOgJTMFNKqndBoSs2z1BVJE0J+YHItrfPDwPDh4bEJiWvm6CUtr2XSQslOVFUtZFVF
    p0Zx1jkT63RRaJ7pPzl4pP+kUH20oKR1TRfGlRJVS83mtAQVesYZtz6VUYTa0PHTA8cOCjVdmc0L
    LXHCBPN5w86jp46PCY10RjfKESfVDFteNh2q1vd8uvW8/9PNpt87DIlMY6FgQk30ROLxkKyGA1f8
    gYB0ieZMR4Y6eTqrZWlKS9Nh7jEpkckyB3C56bp+nYsdryQI8vcW8FcSGGopJa9PaAs0rysLWaaa
    LqRS9oXhIackkUkntVle3BxV1CIrPde1pCykjIJ0ZSZFxVhgKZbO5FRmqZ1mEk2lVm9ZMi5NZwt6
    V1bR53jJPTO9YTWRlKkSD4VjckiUXabJWqUc4uOOq0eDvTNhqkblcKKH5Yg61fOZQi5Buwq5FNeM
    zMz0UjUpR9VYUg0pslMzU9BZyVxLjqk0qER7Y8FkjxLriUmm0rKlLRVzmq5T7n49V6C2ODFHExez
    GT7ueDGunjOKWfabBYlCtPSs07n5IqVZh/u4+1kqGJdNumQ7e47O04QuxqlQdniY167Kck9oJhqe
    CYfjdjON/uGXzY6xLxiT2zJEiHJUyYshJml6PiBmeWCfNb/2BRJKmg3+wAxNZBZogLWZztJcoKjp
    c8yTgVQm7yg9x5Rywqwr08y+aakv1DltrwBm0hyrLDUtOd7uYb9lY1piSlb9QmtBSS8JqZjNvJiu
    KEvxWcsS56YlRVx97eo0m7TTYq4yOW/kcsk2MfZzmlhrnFNEjltTxO6388LxbPwydUcvzel6tk/V
    Ztn0KRvqiblC+mKpgzils4DZq7EQ79VOh1zKjx9IZnLDE7E8LXZHD2j5ufHC4qLSH50cOJV/OHXi
    UGYolTg0sqic6X9QsjOe72yslt6F+CSdDWlxPRyaWVR7hpRjS+EJNuuC4dH5+PHDY4vdE5OJpfFi
    ZGoDtcw+fHzkYL8+NBmjA1ORzIlBeSyph1NT+lB4ePZEvJee0eTxhDYwdFneQC2Xh+LFxayWp2Pj
    o+OXhw4vjCxG5MXgkeBo5tJi/sTskdPJ00ta9+HFwTKP+V21SRm2rrIPhKIYDEkllaelOetfNl5J
    80hnQ5+n1rq+m5jrerMhqbIYdxlz3HjTyiPeG5fnPq+WBgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAMCHg5++sks6+ydf7HI/h56Uk7FIL02qvWFVDQblTXoOPYTn0G/2c+junsNz6HgO
    veKp6mAksgXPoVerpepz6FOx45MPj47oRT08n4+qU8VHw4PhxAZqqfocerzYPTqqTOWOzE+UniAf
    3UAtjufM1ZO9EyPH4jMHhweXjqRTx7OTCfXRY8OUnu5JqYuhzPvxOfQQnkMHAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAHjf8f9mZI3WAPABAA==
