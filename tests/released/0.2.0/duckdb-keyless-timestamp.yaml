notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-3bea38.json: '{"id":"20270115080000000000-3bea38","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:25856","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record “{\"id\":2,\"revision\":2,\"updated\":\"2027-01-12T23:30:00Z\",\"quantity\":\"many\",\"price\":…”
    for orders: its field ''quantity'' cannot become integer without loss.","1 record is set aside. See:
    headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-37eeaa.json: '{"id":"20270115100000000000-37eeaa","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"poll","worker":"host:25856","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":1,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-b97884.json: '{"id":"20270115120000000000-b97884","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:25856","status":"succeeded","duration":0.0,"read":2,"written":2,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":2,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": "2027-01-15T12:00:00Z",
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
          "checkpoint": "f4a5cfe9a23ce08c",
          "receipt": "6ebf55862a63da2394c29c1c6e2718a6"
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
              "9m8Xeg2i8t32bxd6DaLy3Y7OXWMKtwt3js5dYwq3C3c="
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
    H4sIAAAAAAACA+2de2wcx33H5x58nWRLfiSWLcc+rWtLtmhq78W7IxrEFClb1JOiKJuyqMjL2zly
    pePd+W5PJC0QZp22dg249R8O4hhG4TYIUgENENROWwQGnNYFKqeuBBhIUARu6jpBE6BGIRQtkKJN
    2JnZ2b29vTvxjqRoO/5+HGpnfvubmd88b+Z+2b2JB/+BvP5S/3PDJ4YO/jxAWuJ8tE/tizS/n9KT
    qUgkTtPqtfPp/rf/IHtOJtND/5L7wo5XXvsJAQAAAAAAAAAAwHXh//7wroOhAwf2Njn693fZoYfs
    Q7t12YemAwAAAAAAAAAAPj3n/59khz48/HzUXyu+U14TnTj/AwAAAAAAAAAAn3q+7X/w77/8t+Eb
    ZNSnk0CG+HUe8BuEFAi7Bmc1I0+WBRl+h/+P3ZwlIsg0skToLC9T0lmomMWKyXV54oCMi/udhZJO
    S+Xl5UtEBt9hKt28KJ2y0I3Ly9OEzBBWFhOX6HmjbBTydXe6KkVdM6lIcntNkicrWt40zIW6JB3F
    kpGhXHybWxw0Zb1v0KbLIjsqKkdJ8MDxo0d4JYTyZqGcL5i0rszQmfJCPkP1M8widi9cvcfhoiVJ
    ByUf+ZaXs2STpWGQTWtsz5vOzFBNn2Mll86Y2lSOiqatl/JWDvEKaLN2BWS9A6Kym7K8ZG65b4aF
    CGuELCHT5BIRt9mdd6xQyKrVWeKbsOpmJ36aJ/bXJJaKS34rjasgSiZaKGvzOpX1HVGxLVJfErTS
    vUtu/UeyLapGkw+qkQcj0fGIE06MRy6Tf33ff4W875PZv+xv1RDSwI5LgQ1s4NeCXD/k0rfoqBZq
    8csvOWVb3PuQY0J8TSb8kzBhc43+uyTE2vuUoim9ytsXldOEuMOXyY++57tC8jLX7JqK/36H6HZZ
    q84Z2dLSjE5mxj7dYIuI/DrTFb5M/ur8FWv4scx7G1hxY01u1+jzq8KIQKM+X1r68O/+80+/HnCa
    f+m1V7/2Z9/gApnhfe3Xv1ssH/y+rHdXloSaDzOx2G0S+fP1ntpf8vrkH/vXR5y85ADyIO8GrZCV
    r2OFWOuazex1Kd1H/DWlS3l3rRWhtqZ6M8MIsb8lDzgm+h0ZCTjW+z1m1zfL9eqUnrY6p6vVxaB5
    izjl+GujPk9HMRMsV0JXkxbxtbM6uOyxCDW2qyH+a9102eWr2tXicrFSM9URXMnWumYKyC6T9zev
    uJC0ZJPPNVhWbDNXvs5A4VImuUSWtgqDpVBYzUruru6CmAXdfKlyxZ/0xP/Z5xYEKJmtxmXGN8o9
    BNtHsZ1TwNG1A0Fn08XWx3Ok8xk77nNUf7dOFPz9OlGHXNB9fAX2uzcS7k8Say9rWeYOW0Ojs+6T
    xNf67sEq2Gnmm0R7/LimgYKUUE/8ZzUKHaKJN7ixOhs11ns9rLWycS2RydK0Fo1l3OHL5IM3X2Ez
    /L0e2Q6vhpz1fKtrk180ijRn5Ou34h1Zmrc2+TV7/86ctsA2zfXqhbk8LdVv6DMzNHOuWDDy9Um6
    5gwzT8vl+hslmqFGsT5FsJLXC03KaHxo+AHx+3S7v7eoTjPyuSabkQ2sZ68uL2+5Quwhs7XZ2HJS
    NRtbDVTlZ8KyDakuLTZPO7uUm1stuWaXZg/rh7yjpNrf75K/8LPRckE5RxeUgfCp071hd5h9Yr95
    3xWmI7P/L/9aptdfBxoN1yArP1MoLthWucOXybfGr5DgesztXwSccb49cIn43iHkB8QnTmti7WfL
    KvEeJm+h5FZ+lvRZ01on20fHRg4Pjp08U3f6O6NWO44V2aOTbXyDKD4PrDMJO5T4ioYwTicq/2cX
    /+dlsYo8J6b1c1vF3OP/bJUK0/xTYUvZLJS0aXrmPFv12GHdR/hn1d3cWFbCPjF8yI3nI2dU9p/U
    tXRCQkdy8ypbr5MddUKNum67e7OXqNvsvRu4QrbLTA+tuu9Y6VdDq5ugst63tD5RWWFLmzZuNag7
    rzi7imbnle5W2lHW+9baFSHk3Qi2+Klqb0J82Tb2f9fc39Tu/7xNvOYyP9f63rPdtXjd2qL55pO0
    uir/LOhYZPH5jbBs5eW6e+MayuK29jY9G9WHra6Oq7ZnWxt2NV/KrmtzXJdib2+/N1pbX69XU7R+
    jOPfWlT3H+xEWeIrt+QOl/zfaw4f7KR2xh3fScm3ahS2UHLWHd/sVbiJkoQn/nqNAts87PLEX/BV
    Dzwdjil24AEnKyeJs68SR6DQ79Qdbm78So3IXo9Fdr9Xp33Ts3Wim/+gTnSL83n4qcGud9YOGsS3
    vPzpq8cq+cJn1D+2awP8Yzts/1iP7R/r+dj9Y3eLyvbw/WywBfdNj7MZ3u9shnvacF5YBVGyvy1X
    0drKerGRfyzcgn9MlV+av2H7x676WjWENLBjKbCBDWw54+r9YztW9I/d08g/thoTllbrH3tc5vrl
    NRX/QdDtH1Pa9o/Vf6vZ07p/zBl77fjHXlz+9gvu8+ad7de/zj92j1htmg0zsdj1iPxX7aEi13bB
    9KzgCFpj6XUOICn/rTor2pjqzQxr2T9GVvSPXa9OubetzulqdTFo3iJt+8cCa/SPPe6xx+K+j9s/
    1tlKM62Df8xf6x/bueJC0pJNvnbarN2DVU+Nf+wuj3/sLo9/7C6vf+zuRv6xB4S81k8U9viJwl4/
    0Y7GfqK7nQSOYjM/0d31fqJwvZ9oh/sbx45G396u4pt/i/s/o36ieKt+g15Kvur7zXEc7F7dF/cd
    lPyyoTf3o27+Iahpqp6O9cejNOYOXyYfvP8CW2I/6pb5vtGzatcBs+A7m1fhuJD17l0fBwazYumG
    6+1TYIW8uOZCZL0fXIMDw1n2m20ou1ttx413XPR9UhwYG+y42PMxOTCsD5eN+jre67ggRP34HRht
    LYbrZVLkk+LA2GAPQvST4sBYhePi2uvqtW2JfewOjPVzXDxASdwT/8uaBLspGXbWw1r5xRpFtkm7
    q7oRDzb3X+x2UogdefeKbguRun5Hvvu5OlHv+n6n73wMfMYcB3a9fZ6TZMDz1USH67Tb3fCbFFee
    yeUthHx/+dNU76Cn3p0uua/FejOuPv2/b31WfE0AAAAAAACsOyd+fORV4/XsHu+5JOg5n9j79S7X
    Xt2t3+NJF2py3mk135An383yukle37dlHVaObsd1YiCmDqjq444sNq4m62WN9KIxryzeIG28Qdp4
    g7SJcTU9kEi3IItEriHj9VsaO3D/N18aC3n7b8cQffbipmr8evVjnP1tZafOLU7657vu/ent94/+
    0ecbjqug5xwYlvG8vN7hyr/Vv13f3fMrMvECIaNVv7eP/Ikx6LfqJc6OAasFbA+09ycol+QBM+wI
    Xt51G2WpL731w238uvXnz9zBrl3u/+cCAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAGwAU5978wP1eOxvvM9P2+8t9T4/7WsSjtqvOO+xpO53airZQiWvOxGD5vQyi11QDCHkFyY3
    8ia/7B15ZOTIuMI17R84EUpOpKGq/MUToWmHmdik80Lz0cGxof2DY0LV/g0UoetEGuYqfhRF6Fkh
    bn2uoAm14aMn9h7aJ9RMbbostESACc6WLTv5b6QIDf7LKEJDBLigksvVGLa4KBtSb+2pc/d71dz9
    Zr8yNNxE/487pP4mqU9TUTWajWlZlaqxNA1fCIXDinwnMzM52svj9qu0R3gLK7wMRchlUw+aXOx+
    xUFqQBWvQrDUclrZHDdmadnUZosrq44MMx3eQkKSKeSzxjRP5byfum9Bm81Z+tabqvloYjEWt8at
    E2cSQ6d2f9syLs0XK2ZfUTNneM79U+mYnmFNoKWisaQaFXnXaLJ6ag/zkcvVE5H0VIzqCTWW6Wcp
    Em71cqFSytC+SinHNeNTU2mqZ9WEnszqUU11a1o/VMO11KROI1oinYxk+7Vkf1KRSou2tjJXMkyT
    8g4xSxXqiKuvIBf94ulLK5vFkMxIZGLkp92NW56jtOhqPt78LBZJqZI+1UleomdpxhQjXSi7WpiX
    rqtqf3QqEZuKxVJONa3+4bdlxzg3rOXBNkSISlQri0GnGGY5LNaJ8E57hu4MZ7Q8mz7hKZopzNIw
    f+36NC2F5wxzhrVkOFcou3IvMaWSMOvCJLNvUhmI9k46a4iMytHLYpOK6/0hzns8JhWmZJcvtGa1
    /IKQivWAZ9OXYDE+71nk1KSiibtvX5xk035SzHYm55VcrNomZkPJEKtV45ng9Ntp0fBs/DJ1Vy/N
    mGZxQDem2YSqGeqZmUr+XLWDONVQuKZXe11ypTy6O1sojYwny3RuT2K3UZ4ZrczPa4OJib3Hy4/l
    jj1cGM5lHj44rz06+EXFSXi6t71SRlOH9kUOHDmeHC3smSuPnzgXOVTefZbNukjs8NnU0UeOzO8Z
    n8gsjM7FT66hlOnHjh7cN2gOTyTp3pPxwrEh9UjWjOVOmsOxkeljqTR91FBHM8be4afUNZTyyFMH
    Y8cKe7PawczU4ZI+NP1wulBMze05fFg7Wdp/dvyp4dTcfNEo0yOH3aWEPKUpBbbSso+UOTEYslqu
    TKtzNrTIX3pytbetz3N7nd9ufy50WJIG46zPqpl4vQx5InDt/LzhRnEAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAArA9vvv8/v/i1Fj3+6+X150uk+h4BSZfnCgAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAMbX//vKj/78oW88a/+Wr/0zwEF57ZDXTnm1H9zv9uj3
    yOtq8wl58nnDlnVYObh+nzuSkL/P7chi42qyXtZIz/ltb0cWb5A23iBtvEHaxLiaHkikm8m43Utj
    B+7/5kv+unbfMUSf7XHF16v94+xv6xZCtjj6z3fd+9Pb7x9t0v92OfY7G8Iy/ri83uHqn5X+dn13
    z6/IxAuEjJ5SNKVXefuictpHTr8R9ln2i1YIWDXdpxsm1QlRPfYsyes2R/DyrtsoS33prR9uY9cu
    4sekBQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAPxG8kwo/73nRj68M+qTz2f3
    WM9nX1DO0QVlIHzqdG9YyRYqed2JGDSnl1nsgmIIIb8wuZE3+WXvyCMjR8YVrlmi542yUcgLJSfS
    ULVS1DWTWtnZYSY26bzQfHRwbGj/4JhQfbKi5U3DFMZVIw1zLZaMDBV6VohbnytoQm346Im9h/YJ
    NVObLgstEWCCs2XLzgPHjx4RGvmCaeUjAo0MW1yUDaq39ny6/bx/LijbfZMliWqaqqdj/fEojWmZ
    TDR8IRQOK+dpSTZktJfHi0aR5ow8HeEtpmQKRdYAXC6bbtDkYtcrCSL8vQX8lQSWWk4rm+PGLC2b
    2mxxZdWRYaaTr+RyQpIp5LPGNE81QzV9jpVX6lvQZnOWvqlN5agYHSzG4oWSzmx34kxi6NTuP1vG
    pflixewrauYMz7l/Kh3TM1mVaqloLKlGRd41mqye2sN8JHL1RCQ9FaN6Qo1l+lmKhFu9XKiUMrSv
    UspxzfjUVJrqWTWhJ7N6VFPdmoWKyXLmWmpSpxEtkU5Gsv1asj+pSKVFW1uZKxmmSXmHmKUKdcSZ
    GZo5Vyzwkchb1dOXVjaLIZmRyMTIT7sbtzxHadHVfLz5WSySUiV9qpO8RM/SjClGrlB2tTAvXVfV
    /uhUIjYVi6Wcalr9w2/LjnFuWNPdNkSISlQri0GnGGY5LOZ9eKc943aGM1qeTYfwFM0UZmmY1ZlO
    01J4zjBnWEuGc4WyK/cSUyoJsy5MMvsmlYFo76SzJsioHL0sNqm43vfhvHdjUmFKdvlCa1bLLwip
    mN88m74Ei/F5zCKnJhVN3H374iSbxpNi9jI5r+Ri1TYxG0qGWH3cM0FN2TPB6bfTouHZ+GXqrl6a
    Mc3igG5MswlVM9QzM5X8uWoHcaqhsOzVZJT3aq9LrqRnUxN0OmqkzFh0al7vH9YOLcTGIvsjhwvn
    58vHpvefyJ5YMPY8Mj80+EXFSXhahk47NSuwdYMteHOialktV6bVERhatF658sQ9bX1e2OvWdiLX
    rQ65btWvIH3WiLXeJPJE4Nr5ecON4gAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    nwVeiUXeO/Zy6rff8zyHno1riUyWprVoLEPVVGadnkOPtv4cehTPoa/Tc+jevsRz6HgOve459Eg8
    3tpz6CeTRyceO3zQnDNjZ8sJ/eTck7GhWMb9HHpve6W4nmbXx9LjBw+lpvaNDC3sz+eOFicy+pOH
    Rig90Z/T56OFNT/tTsiL97W1PrbyvHsUz7sDAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAIB14v8BIp0i0QDwAQA=
