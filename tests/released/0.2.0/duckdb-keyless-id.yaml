notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-e93185.json: '{"id":"20270115080000000000-e93185","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:25914","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-58f53e.json: '{"id":"20270115100000000000-58f53e","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:25914","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":5,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-a9d3c9.json: '{"id":"20270115120000000000-a9d3c9","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:25914","status":"succeeded","duration":0.0,"read":1,"written":1,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "9748c1ab2e8bcdf5",
          "receipt": "18525f165ad57c8f6810830af82085e8"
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
    H4sIAAAAAAACA+2de2wcx33H53jH10my5Edr2Urt06a2JIsi9168OwJGTIp6UJQoSqJkyaKq7N3O
    HVc63p1u90RSAhE2j8o14MJ/pKiDJoCdNHAE2C2QOmlQpHUA9w/ZcKX8kaRFkTauEyAG6j+EPoCk
    TcLOzD5u70XekRRtxd+PTe3Mb38z85vnzu4Pu9f+4HOdf+HtI8Mn947+3Eua4nKoV+4NNj4fV2Px
    YDBCE/LS+bz/y3+efvrzl77/0LXRn2x8YdNZAgAAAAAAAAAAgDvCr/7kkVH/oUNDDW79+zvt0FPW
    scs87EPTAQAAAAAAAAAAd8/9/7+l97535LlQW6X4E9Yx2oH7fwAAAAAAAAAA4K7nB9s/9+e7st/+
    vhX1qMSbIm0qD7RphOQJO/qmFS1HFgUpfob/z05OExFkGmkidBYXKenIl4xCyeC6PLHXiovzHfmi
    Sov64uINYgXfYipdvCiVstA9i4sZQqYIK4uJi/Sypmv5XM2ZzlJBVQwqkjxUkeRSSckZmjFXk6S9
    UNRSlIsfdIt9hlXvTUpGF9lRUTlKfIdOHB3jlRDKG4VyLm/QmjL95/W5XIqq55lF7FygfI7DRQsW
    7ZR84FlcTBO/qaER/yrb897zU1RRZ1jJxfOGksxS0bS1Ut7Kfl4BZdqugFVvr6isP81L5pZ7pliI
    sEZIE5IhN4g4zc68ZYb8Zq0uEM+4WTc78Wd44raKxJbiQpuZxlUQJeNNlLVhjcp6SVRss6Vv4TPT
    vUMe+EeyNSSHYnvk4J5gaCLohKMTwZvk33/cdovc8Liyb84QUs8O7zo28G1RmN+lb9JeLtTkF59y
    yjZ57CnHhMiqTPiGj+tvrNB/h/hZe5+VFKlHevO6dI4Qd/gm+dHfem4R1co1uariX2gX3W7VqmPK
    amnLjA5mxj5VY4uI9TjTFb5J/ubyLdJhZd5Tx4p7KnJbos+/J4zw1uvzhYX3/uE/v/olr9P8Cy99
    +c++8TUusDJ8vPX6d4nlg5+36t0pVptGw0wsdn6RP1/vqf2Q12P9sX89xMnLGkBVWGd9ZsjM17Gi
    fukb1rT0torSLXlXjRUtTPVGhplliWXTMbHNkRGvY31bldnNNctadEp3S53T2exi0LhFKrrBFfVU
    dRQzwXQldDZoEU8rq4PLHhN/fbvq0rbUSZddnrJdTS4XyzVTDb7lbK1pJq/VZdb5jcsuJE3Z5HEN
    lmXbzJWvM1C4lElukIUtwmBLKKxmJXeVd0HMgi6+VLnil6ri/+pxC7yUTJfjVsb3UHLa2mmxnZPX
    0bUDPmfTxdbHi6Tjs3bc46h+vkbk+6MaUbu1oHv4Ctzm3ki4ryTmXta0zB1udCXxNL97MAt2mvle
    0R7/UtFAPkpoVfxnFQrtoonXubE66jXWbT7BE7FIPBVUkiEaT7rDN8m7X/5LNsNv+612eH2Ds55v
    cW3yC1qBZrVc7Va8PU1z5ia/Yu/fkVXm2Ka5Vj0/k6PF2g19aoqmLhbyWq42SeeMZuSorteeKNIU
    1Qq1KXylnJpvUEb9m4a3SZtHtft7s+w0I59rVjOygXXt9uLi5lvEHjJbGo0tJ1WjsVVH1bomLNqQ
    8tJi8xlnl3JfsyVX7NLsYf1U9Sgp9/c75JttbLRclS7SOWkgcPZcT8AdZlfs7z5+i+lY2f9322qm
    13e89Yarj5WfyhfmbKvc4ZvklYlbxLcWc/t9rzPOt3lvEM9bhLxNPOJuTaz9bFkl1TeT91PyAL+X
    9JjTWiXbxo+PHBk8fuZ8zd3febnccazIbpVs5RtEcT0w70nYTYmnoAnjVCLzf3byf14Uq8izYlo/
    u0XMPf7PFkshw68Km3UjX1Qy9Pxltuqxm3UP4deqR7mxrIR9YviQey4Hz8vsP0vX1PELHYv7Vth6
    HazrNtTrum3uzV60ZrP3jvcW2WZlenjFfcdKf3bjyiaoVe/7m5+orLAXN67falBzv+LsKhrdr3Q1
    045WvR+oXBH81RvBJq+q9ibEk25h/7fk/qZy/1fdxKsu83ea33u2uhavWVs03nySZlfln/kci0x+
    dz0sW3657lq/hjJ5sLVNz3r1YbOr44rt2dqCXY2XsjvaHHek2Ida743m1tc71RTN38bxpxbl/ccG
    Sop85bZ42CX/j4qbD3andt4d30HJKxUKmym54I5vrFa4l5JoVfyvKxTY5mFnVfx5T/mGp90xxQ48
    4WTlJHH2VeIWyP+HNTc393yuQmSvxyK7L9Ro33utRnTfH9eI7neuh3cNdr3TdlAjnsXFu68eK+T3
    Pqb+sZ3r4B/bbvvHum3/WPeH7h97VFS2m+9nfU24b7qdzfBBZzPc3YLzwiyIkoMtuYpWV9YL9fxj
    gSb8Y7L10Px12z9229OsIaSOHQvedWzgGw38Y9uX9Y99sp5/bCUmLKzUP/aMlesfrKr4d31u/5i0
    Bv6x7ub9Y87Ya8U/9sLia8+77zc/0Xr9a/xjnxSrTaNhJha7bpH/ij1UZGkXTPcyjqBVll7jALLk
    v19jRQtTvZFhTfvHyLL+sTvVKY+11DmdzS4GjVukZf+Yd5X+sWeq7DF5/KPjH1uimdbAP9ZW6R/b
    sexC0pRNnlbarNUbq+4K/9gjVf6xR6r8Y49U+8cerecfe0LIK/1EgSo/UaDaT7S9vp/oUSeBo9jI
    T/RorZ8oUOsn2u5+4the7+ntCp78m+z6mPqJIs36DXoo+VPPb4/jYPfKHty3U/KLut7clzexgZeM
    h1RFDckJNRF1h2+Sd1/9AVtiX95k5fvBphW7DpgF729ZgePCqnfP2jgwmBXfufdO+xRYITdWXYhV
    7z2rcGA4y36jDWVXs+24/o6L3o+KA2OdHRd9H5IDw7y4rNfj+GrHBSHyh+/AaGkxXCuTgh8VB8Y6
    exBCHxUHxgocF0uvq0vbEv7QHRhr57h4gpJIVfzbFQl2UzLsrIeV8usVimyT9kh5I+5r7L/Y7aQQ
    O/KuZd0WInXtjnz3szWinrV9pu9cBj5mjgO73p6qO0lv1aOJdtfdblfdJymuPGOLmwn53uLdVG9f
    Vb07XHJPk/Vm3P7M/73xcfE1AQAAAAAAsOb81Vd8b1977aWvVN+X+KruT+z9eqdrr+7Wt1889De4
    z2k2P39Vfhus4w073G7m5HZURwfC8oAsP+PIwhNyrFZWTy8UrpZF6qSN1EkbqZM2OiEnBqKJJmTB
    oCVbOH5o19e/eLymX7bvpdeuu+Jr3T8R9reF3UVudtI91/nYTx/aNb6n/jjxVd3XBcpPVgQPu/Jv
    5m/nt/p+TU4/T8h42YftIf90PeAp10fcC3pNge1Rrv5JyQXrGHAEL+58kLLUN9744VZ+3PLzzz7M
    jp0sNw+mOwAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAOAjzGv/9YVbf/eTPcHq
    963t75ZWv2/taRAO2Z847zal7m9qSul8Kac6EY1mVZ3FrkqaEPIDk2s5gx+GRg6MjE1IXNP+gROh
    5ETqqlq/eCI07TATG3RWaJ4aPL734OBxoWr/BorQdSJ1cxU/iiL0zBC3PptXhNrw0ZNDh/cJNUPJ
    6EJLBJjggm7ayX8jRWjwX0YRGiLABaVstsKw+XmrIdW2pvrN/V01d7/ZnwwNNNBXOyz9DaYkGpSD
    QSVFlVAomggHY4Gr/kBAsr7JzEwO9fC4/SntEd7CEi9DEnKrqQcNLnZ/8iA+IItPI5hqWUU3JrRp
    qhvKdIGp8to7J0aGeeK4qZnK59Jahgucj1H3zinTWfOs+VlqPnRYjMXNQerEmURTqd25toxLc4WS
    0VtQjCmec38yEVZTaZkq8VA4JodE3hWarFLKfj5MuXo0mEiGqRqVw6l+liLqVtfzpWKK9paKWa4Z
    SSYTVE3LUTWWVkOK7NY0f5WGa8kxlQaVaCIWTPcrsf6YZCnN29rSTFEzDMpb3yiWqCMuf2/cNKuy
    48xs5v1WRiITLZdxt7Y+Q2nB1Xy89VksGJctemUneZFeoClDDGuh7GphXroqy/2hZDScDIfjTjXN
    /uGnrY5xTphrgW2IEBWpoosRJmmGHhCLQmCHPR13BFJKjs2VQJKm8tM0wL+xnqHFwIxmTLGWDGTz
    uiv3IlMqCrOuTjL7JqWBUM+ks2BYUWuostik5Pp4iPMRj0mJKdnlC61pJTcnpGLy82x6oyzGJzmL
    nJ2UFHH2zeuTbI5PiqnN5LyS82XbxNAvamJpqj9DnH47JxqejV+m7uqlKcMoDKhahs2eiqGemirl
    LpY7iFMOBSp6tccll/Tx3el8cWQiptOZvuhuTZ8aL83OKoPR00Mn9Kezx/bnh7Op/aOzyqnBJyUn
    4bme1koZjx/eFzw0diI2nu+b0SdOXgwe1ndfYLMuGD5yIX70wNhs38Tp1Nz4TOTMKkrJPH10dN+g
    MXw6RofORPLH9spjaSOcPWMMh0cyx+IJekqTx1Pa0PAVeRWlHLgyGj6WH0oro6nkkaK6N7M/kS/E
    Z/qOHFHOFA9emLgyHJ+ZLWg6HTviLsVfVZqUZ8squ37MiMGQVrI69bsmvtnRhWI+U6R61aLmLEb8
    UlkWn8xdKuXNy17FSlFQdN28GDrWXHVXSEmzdbVqQppjw1CKZn4NG4Pm1BoF5/y83113sRj5581P
    zgRa+9Svfb3aZl/f2k1JnSnUa5rxjDj/ae/S+VWH68UBAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAACAD5vv/viX7/9GCZ34zeLa8ylS/o6ARWfVEQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAIwv/c+tH7361Neu2b+Ba/98rs86tlvHDutov7jfVaXfbR1Xmo+/Kp/X
    bVm7mYPrJ7uDUesnux1ZeEKO1crq6Tk/9+3IInXSRuqkjdRJG52QEwPRRCMZt3vh+KFdX/9iW027
    b99Lr3W74mvV/hH2t2UzIZsd/ec6H/vpQ7vGG/S/XY79zYaAFX/GOj7s6p/l/nZ+q+/X5PTzhIyf
    lRSpR3rzunTOQ869HvCY9otW8Jo13adqBlUJkavsWbCOWx3BizsfpCz1jTd+uJUdO0kbJi0AAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAADgt5Lg/5579dCmX70X8ljvZ3eb72dflS7S
    OWkgcPZcT0BK50s51YloNKvqLHZV0oSQH5hcyxn8MDRyYGRsQuKaRXpZ07V8Tig5kbqqpYKqGNTM
    zg4zsUFnheapweN7Dw4eF6qXSkrO0AxhXDlSN9dCUUtRoWeGuPXZvCLUho+eHDq8T6gZSkYXWiLA
    BBd0085DJ46OCY1c3jDzEYF6hs3PWw2qNvd+uv2+/8sdVrtvMCXJeEhV1JCcUBPRqBxOBq76AwHp
    Mi1aDRnq4fGCVqBZLUdHeItJqXyBNQCXW003aHCx65MEQf7dAv5JAlMtq+jGhDZNdUOZLjDVXCmb
    dU6MDPPECVMzlc+ltQwXTFFFnWGZF3vnlOmsedZQklkqhgKLsXi+qDJDnTiTaCq1O8uWcWmuUDJ6
    C4oxxXPuTybCaiotUyUeCsfkkMi7QpNVStnPhx1XjwYTyTBVWeOk+lmKqFtdz5eKKdpbKma5ZiSZ
    TFA1LUfVWFoNKbJbM18yWM5cS46pNKhEE7Fgul+J9cckS2ne1pZmipphUN76RrFEHXFqiqYuFvJ8
    2LFsqjvOzGbeb2UkMtFyGXdr6zOUFlzNx1ufxYJx2aJXdpIX6QWaMsQwFcquFualq7LcH0pGw8lw
    OO5U0+wfftrqGOeEObdtQ4SoSBVdjDBJM/SAmOSBHfb02hFIKTk29gNJmspP0wCrM83QYmBGM6ZY
    Swayed2Ve5EpFYVZVyeZfZPSQKhn0lkArKg1VFlsUnJ93MP5yMakxJTs8oXWtJKbE1IxmXk2vVEW
    45OWRc5OSoo4++b1STZnJ8VUZXJeyfmybWLoFzWx1LhniBy3Z4jTb+dEw7Pxy9RdvTRlGIUBVcuw
    2VMx1FNTpdzFcgdxyqGA1auxEO/VHpdc0sd3p/PFkYmYTmf6ors1fWq8NDurDEZPD53Qn84e258f
    zqb2j84qpwaflJyE53paKyUxHT9NMyEtboRDyVm1f1g5PBeeYLMuGD5yIX70wNhs38Tp1Nz4TOTM
    KkrJPH10dN+gMXw6RofORPLH9spjaSOcPWMMh0cyx+IJekqTx1Pa0PAVeRWlXBmOz8wWNJ2OjR8Z
    vzJ8YHp0NiLPPLmKHA+eTJ+c0/oOzO4dVI8nJkYPx5P7RgYrcvRX5Szl2aLMriYzYiillaxO/a5l
    wxwmhWI+U6R61ZLoLGX8wlkWn8xdKuXNi2DFOlNQdN28NDrWXHUbr6TZqsyzi0uVA8tQimZ2DetN
    c2qNgnN+3u+uuljJ/PP2d3pIV7SlfYZ9vdtGrOtduympc5HqNRc/8ws0n/YunV91uF4cAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAuNv4+29+8PCeV756u9Be+R56IhaJp4JKMkTjyZSa
    jq7Re+ihVt9DD8p4Eb21F9Grew4vouNF9JqXoIORyEpegu5pLcfDI5Se7M+qs6G8PhWNTlw6FT6o
    ZO6216oTS75WXa/eFa9VWwrLvVa9sLuldbuZ96lDeJ8aAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAOCu4/8Brle2uADwAQA=
