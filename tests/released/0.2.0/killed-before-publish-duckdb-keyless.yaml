notes:
  checkpointed: '[["orders", 1], ["orders", 3], ["orders", 4], ["orders", 5], ["orders", 6], ["orders",
    7], ["orders", 8]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-77c3fa.json: '{"id":"20270115080000000000-77c3fa","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28423","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-6da91f.json: '{"id":"20270115100000000000-6da91f","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:28423","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "b4aca4ff8d56bce2",
          "receipt": "d416f5578bfbfe6975ad82e89203b20f"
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
    H4sIAAAAAAACA+2da2wcVxXH7+yuH9mU2EkfSQjQ7SJoUFxndtebXUeg1o7zcBI7TuK0CXFkxjt3
    1+Osd7Y7s9m4Uah5hBbaD3wEPkQVEoJIIBCPUlX91kokVYlbIfGoCgKK1Ep8iSokigQ19965Mzv7
    sLOuE1eF/y/1zr1nzr3n3Oec2e7uPHXk46//+IeZTw6d2HPorSBpiXPxXrU3tvT5tJ5Kx2J9tF9d
    vp4Dz7+b2d+nPfWjj929efDgJ04RAAAAAAAAAAAA3BYuhS49ZyY3zSvNT28LuamH5LHTOexF1wEA
    AAAAAAAAAB8afl9553fPmjsG3PxiHQT3/wAAAAAAAAAAwIeeV79458hnn7GelVlFJ8EMCeg8ETAI
    MQk7hmY1oyDfGcjwM/w/dnKWiCTTyBKhs7hISbtZtotlm+vywkGZF+fbzZJOS9bi4lUik9eYSic3
    pVOW2rC4mCNkmr8LwcQles6wDLPQcKajXNQ1m4oiW2uKPFrWCrZhzzUUaSuWjAzl4s1+cciW7b5D
    y1miOioaR0no4PEjo7wRQvkOoVwwbdpgMzxpzRUyVJ9kHrFzkeo5DhfNS9ooWVAWF7Okw9EwSMcq
    +3Pj5DTV9AqzXJq0tak8FV3bKOW9HOYN0GbdBsh2B0VjO7LcMvdcmWYpwjohS0iOXCXiNDtzzUl1
    Oq2aIUraaZtb+HFeOFBTWCrOB5wyPkOUpNfQVpGrd7nqst0hUewVctevyZa4Gk89oMYeiMXHY166
    bzx+nfzljcACeVqRtb+ktOoHaeLGc4E1bPMNYSzs05e0eUYd3n3Qs+1w30OeC32rcuEHQa5/R43+
    KyTM+vt0VIv2RF+8Ej1DiD99nfz2eWWB7JO1nliV+fmQHHaHdtlG6Qaz9cSNxcWuBeJW0r2UNa/U
    UmPbxDHZxfPzf33pne9+O+h1cVUgK9u08jZ2ih3COd+x9BSS7e4Q+1mHqJ9v6dR9H1eRf+xVIURp
    5VIRcvSc+lvzYm2s+5ex1O68yXJeyjFCAu7O6LkY8GSk6j2pd/sD7haZXVfvRXurC37pHvF8a94N
    flfava5r1iPKSnaAm/lTS7g2G1hO1+fX0lvCysy3QrPuaG2jWMaX9Q1mlJX75MY8VSmTXCXz3cJh
    KRReMw86qwFNQEzomvyjdfk/Kn5BkJJ8Xf4PNQohthvW5d+sUWiT3myg5KSMtFjkFPQq9Ap6Bdjm
    eZa0f9nNK57qVxtEoa81iNrkTq/w7TlQE0nIedPO5rMTyzqe+dPXyS/PLZB2uYf3eJu90nr44Bj2
    xuYjvmC3aBRp3ig0hqRtWVpwgt2aGLg9r82x4LFR3awUaKkxsM1M08zZomkUGot0VAy7QC2r8USJ
    ZqhRbCwRKhd0cwkbzYPnl0mATUvJR4NXiXKNkJeJIqJYsZDYHCX1QfYmMTHE4uJzQyfbxo4Njwwc
    OzXZEBVPqtQrxrp5nU628ABRLDIRvCgsWlOKhhgQnaj8ZTt/+ZaYkk+KufFktxgL/tItFXJ8++my
    bLOk5ejkOTYb2E2MQvjCv5c7yyzsdS7RG87FJlX2T+o6OmGhI+lSvTnXYviitB6+LKUqd6Xq/wP2
    7UuSx5uEMDexXBOmudP6ofolJenmzfxpgK2tC9GzdC66O3L6TE/En2aX8xc+vcB0ZPX/CKxmeT0X
    bLa2Q8x+xizOuV7509fJ98cXSOhWrO23g168trHRicvrmRdqIqtOJTNpLZVR/enr5M///hm7ZF5e
    L+v/2/rVePJqV7Nu2Oa/SUqOq/40G4ZXggtkm6z08IqtO2zye/FM9+2e9MzIT7rXbmU1uTGQ7b7z
    JjcIna32Z3V1hesjrhavUG4UoKw24gksF2hJ7moecN0K88vGea1vbbfeH87dzQJBsrLN7rb21Mp3
    v5bcuefWubWC/XCteqrJBin1NzfdKNdmrn8gS0yyZa3Nr/C9l9uzugnZuuJbKuZBuBq+rqek5L/f
    Yfm/19wAsRufybr86zUKXZTM1OXfqlHopmSuLv/PGoWNdXdpLP+aUr3ZavNM8xd3IxWmvCq9ol5Y
    Lm7Dwl9quMHa8JUGUdelBlH3Ew2ijV9vEG3yfVzxduO2O+smDaLUfF7yf5T6z4UG6o6dvrcgOpq/
    HXHj/6GfAAAAAAAAAAAAAAAAAAAAAAAAAAAAAOB2c3nTr7bfc2nrb9zPabmPAHR/99/9wlW7PHbI
    o/wZQPJ+yz3tptuckv4vYSd3J9Tdqvp5T5YYV1ONsmZ68US9rK9J2b4mZfuqZbk/88cOfuZ7Tfrr
    tZP31uTfb/v72F93FyFd3vlvdHzqza1LfnvPrdf9/F1E5vfJ41Z5DC/zt/0XO/9DTl4iZKz6pUuF
    XBn/Zl1bAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAACsPVfG/vTsd+bv+zn/
    nrp4hkvQ+Ra4+5A4tU5fWSIdd58PvM6R+p9eFs2a5YLuZQya1y2WuxA1hJAfmNwo2PwwOLx/eHQ8
    yjVL9JzBn50plLxMU9VyUdds6lTnppnYpueF5sMDx/YcGDgmVB8tawXbsIVz1UzTWoslI0OFnpPi
    3udNTagNHTkxeHivULO1nCW0RIIJZizHz4PHj4wKjYJpO/WIBBeU8/kaxy5elB2pB1oaN+9B9nXj
    5j6kLbKE/uU2qb/ekfgfnhbP9qUiF8KRSFQ+tJS5HO/hefdRs8O8h6PcRlTIZVcP2FzsfwJaercq
    fkrBUctrlj1uzFLL1maLN1cdHmI6vIeEJGMWskaOl/Ie4No7p83mHX3nUa58NrEcyzvz1ssziaFT
    d7xdGZcWimW7t6jZ07zmXVP9CT2TVamWjidSalzUXaPJ2qnt4zOXqydj/VMJqifVRGYXK5H0q1tm
    uZShveVSnmv2TU31Uz2rJvVUVo9rql/TLNusZq6lpnQa05L9qVh2l5balYpKpYuudrRSMmyb8gGx
    S2XqiauP6BXV1I2lU83FsKxIVGIUcv7OtSqUFn3dx7uf5WJpVdKresVLdIZmbDHThbKvh7l1XVV3
    xaeSialEIu010xkffloOjHfC2R5cR4SoRDVLTLqoYVsRsU9E7ndX6P2RjFZgyycyRTPmLI3wxxLn
    aClSMexp1pORvGn5ai8xpZJw68IE828iujveM+HtITIrZy/LTUR9vz/i/Q7IRJQpufaF1qxWmBNS
    sR/wanqTLMfXPcucnohq4uyLVybYsp8Qq53JeSMvVn0Tq6FkiN2q+Urwxu2M6Hg2f5m6b5Smbbu4
    WzdybEHVTPXMdLlwtjpAnGoqUjOqPT551BrbkTVLw+Mpi1Z2JncY1vRY+fx5bSB5cvC49Uj+6D5z
    KJ/Zd+i89vDA56JewTM9K7Mylj68N3Zw9HhqzNxZscZPnI0dtnbMsFUXS4zMpI/sHz2/c/xkZm6s
    0ndqFVZyjxw5tHfAHjqZooOn+syje9TRrJ3In7KHEsO5o+l++rChjmWMwaHH1FVY2f/YocRRczCr
    HcpMjZT0Pbl9/WYxXdk5MqKdKh2YGX9sKF05XzQsOjritxKusxY12U7LLikVMRmyWt6i1TUbvsh/
    tOVGz4qu5+4+v829LrQ5kibzrNdpmfi5G/KF4PL11aeb5QEAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAABwa3jhjX+9/Z4WP/7e4q3nQVL9HQFJR90RAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAjP8Cq1GAswAwAQA=
  out.duckdb.wal: !!binary |
    H4sIAAAAAAACA+1aXWgcVRSebdM0LrZUiLSaKuNUWqUxmZ3J7s4uFE26aZLmv01r0+xa5+fOZpLZ
    mXVmNrtpXNFHEREEEX1RX4oiiogg6INiXwShL6L0QdTig6At+lDBBzXev5mdWTZNbJ8sO4SZued+
    95wz95x7vpMQjVEAs01n9ox+Evszpo4MyC/E3ovtv3vv0PH754tMbH39AEOuzMSl/d8+ybyvMfcU
    GY3Z1lGSDeuuc4tA1qqyB5xznqyYwF2H10qMLPn+UO2ld199cUhj9gMmtl2Hy2LQGtSwvq4xu9fX
    dTRglpkPt5lMhwBXleDrGrcMVrksu1DoZTndrlhaMDCAqblwtMYZWIgeUG5YHnoMjY2MTc1xCOmA
    FcM1bAuDgkFLaKWsQfeJOv8dij1Qw8jTgyeOjg6ewNCnKrLlGR52rjFoqbXsGCrAOPKGvDdtGcNy
    06eGJoYxzJOLLkbhFyhYcomfx09OT2GEZXtED35p5Vi9jnaT0ZkuGilmHV8KHV16+sfaR29e6yZR
    2LlxFFgYBJZBQWC1gURKTybTkqIrOkhl0klZkwQgZQReVAReb20xS0fsxa8SD1T+eAtb3LaTaZiM
    R0zqTIxprUnaSUaPvnzg7V/zfz1MfO/a2Pfru6Dz1zuR89d3LazBmKvAKHtcltvsU7hermyUgWlY
    cJ851S7DiHLqIlCXyzaKa5bjRZ1Xkqokp1Ve0AfS7FreYtk8twIclFZ5GB6hl4h8TWMakuaxujxH
    J2l2DXpkTuCF9CN84pFEco6XsjwPf84GWFN2vTmjBFxPLpW3iB/LIaBVMU0qVG1LN4pkdXBO+1bl
    khmsI4cWQfBHIZHtaPDDQiIkNDSAsz0ixhNWueL1lWVvkdhJKRlRU3UeyJIgpnmBWorC4T7Ix9Bh
    JmuSiYwiAi3Ji2oKLks2rXHtiqOCvopjEviAomSApvNJLa1rgsw3we2KB20QKJ/WQEJOZtIJPSWn
    U+k85yPrvY2PqzqG5wEcSM+pgNBMIw+ovqZU8PXV0aNO9xSpM6xiUzDcKgDl6E6joCFBQuLp1ceH
    FTlgCageXrNA1kQiQlzSeD4lKElREUUptBM0tATjhzQ0C2tsxEEidYDskoyGBjyXxRWXPeTXukOs
    KluwELEKUO0SYOG+gCJw2KrhLcJtZ03bjVqBxxDaJvrW8nnsNbxn4XnJ54PCHBLRM4Il6BYkvTAn
    iFmRJH0e2YA3360AXZKt1WAWF16iui+JJajIYsECussB8uI76F7A76jMYgzamXrkY/CZdAyg3eg8
    hvKhQMMITw5cFQ39oueVs5pRhAe8+aipixVrORx0dIVe2Ui+9IYnYJbNHNZtZ2wu7YJqf/Kw4S7O
    VGo1eTB5Zuik+7g5e8zOmeqx8Zp8evBI4zD4vv43WzPSxHDi+NTJ9IzdX3XnTi0nJtzDS/DsJ8TJ
    JWl6ZKrWP3dGXZ2pDszfsq3i49Pjw4Ne7kwaDM0P2LNH+SndE815LyeOFWelDDht8DOqMZQ7z9+y
    rZHz4+KsPaTL46oy6WhHi8cydlmq9k9OyvPO6NLc+ZxUrZUNF0xNRm35r4VQ0tiQJSDzV0nW6LLp
    gnDJyFvwBxIOPEEWcGEv0Cqt+oijZyFONxzXI8nZixOSJmphK4ycfYMwctdNMPIwHZ3/4ZmD1ye+
    /pRo2rGRJijq+oeshILYs62V7qCjn/+pO/3XjjyhMdpNNZwFuuTj31/ZM/289TlpFzo3bhd6YLfQ
    g1udntB+J/joft9+fdUS7aum0z+9fOXB11/btK+6sBs6f3Ancv7C7nZf1e6r2n1Vu69q91Xtvur2
    7Ku4G3QDnN9w3RD0P+3E9tHRlfHlXbXLB3siTVcnqXMIN0P/tPfCZUb67ePSFxpzL0A4aASbpLd7
    gre9eAibDOxJB/q7FtJDISzyqQs7tGc7deGOwDEij7eSLzMPmUxXNxx2487qoXB4M9lkBlWNVjJf
    60bWyOjOx8jzwGPUWje0hhyJY2vdC5wM0+HiO1yh8YaQaLP/ppu9zHTCRZ1Uf4npHNYMWIIDQ19+
    9s0+AKfps90Rtzvidkfc7ojbHXG7I253xO2OuN0Rb5nDP+ggo+fu+0755QMpTzh8x8YcfrULcrjZ
    gTj8apcyIKvygK5LWjKlqEBg1+Is61MuZlw0bvAtFFHyRvKAapG4xTacJbAIy24OHcv5FRNJCLui
    VVFuJXhCrOhkx1G0aQkOxlDiU2pIhqQBnyLNzWyKdUeQAZUieDORhuENFkXIZg4NIwmBIlQzfXJx
    nzz9j6DU6TOnLw73TyzXHEuiph6ninzCDG8uYcvG9pGMjpzaYDmlSVQwMTi0w8h6mCCDzyTxQdM0
    MMEE+TcH3xEsIqyIwDfJiVxIFSJEpGqNUjjkvQYRkqFPgpDUWhMgZKUG+SEUJj4kJaRHKY8QHqI7
    SHZoFhIdojlCcpTiGr4F/NZ0EgJ2a8StgDeeElsjSmFWC6c6obQgQLgYx5trcVrAtTgk5zIl6Qwo
    CobkiYJS01I5eWJVPJEYTUzaKzV3tjh6Sj+1avSP1I4OHuGChYW4X4Z9+40i7NfgRgbG6/GtVMLi
    1U1+o79BJWz56+O/6ByDLeQjAAA=
