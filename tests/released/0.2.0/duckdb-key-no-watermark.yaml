notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-1646d6.json: '{"id":"20270115080000000000-1646d6","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:25782","status":"succeeded","duration":0.0,"read":8,"written":7,"dropped":0,"marked":0,"setAside":1,"tables":{},"requests":4,"warnings":["Set
    aside the record with id=2 for orders: its field ''quantity'' cannot become integer without loss.","1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-7cddd8.json: '{"id":"20270115100000000000-7cddd8","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:25782","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["Rows
    that the source no longer lists are marked with _deleted_at: 1 in orders. If the API only drops old
    records, set `deletions: ignore` in the input.","1 record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-3f6854.json: '{"id":"20270115120000000000-3f6854","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:25782","status":"succeeded","duration":0.0,"read":9,"written":2,"dropped":0,"marked":1,"setAside":1,"tables":{},"requests":8,"warnings":["1
    record is set aside. See: headwater rejects copy"],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "07de1a5971f6a767"
          },
          "written": true,
          "checkpoint": "c51a7073ea2a4d53"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800014400.0,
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
          "lastTried": "2027-01-15T12:00:00Z"
        }
      ],
      "entries": {}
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
        output:
          endpoint: out
          table: orders
          columns:
            quantity: integer
        timeLimit: 1800s
  out.duckdb: !!binary |
    H4sIAAAAAAACA+2df2wb5RnH3/OvOG5onFKW0jJIXQZhlNZ2nLrJmPpbtAXaKk1R16oEN36duk3t
    NHZaqqrCQ9v4IdiqCbQisakbIKi2sU4qDE2TQINNBUEzaQOhim0dTII/kIYmNHUa4L333vuez3fn
    +GwnplW/nza5933ved/3eZ9777333id398TVh1565A/en6/dtub2D93EEQejS8JLIpX3L0/Gl0ci
    MdoXnrqcRS/+Jb/33LYf/OqKtR0/fqvjhwQAAAAAAAAAAAAzwmffv/b2wMaN8yrc+t/aIkMrxdav
    bdbBdAAAAAAAAAAAwKVz//+31Jr373z4PVd58rVi2+fD/T8AAAAAAAAAAHDJc277jb++cOXz0v2v
    JIl7mLiSasCVJiRL2NazP5HOkCJnWN2j/mc79xMeZBIpwmWKRUp82Yn82ERelVUzu0Wc7/dlx5N0
    PFcsniEi+DoTCahVJSkLzS4WRwjZQ1hdSeIfpwfTuXQ2Y9nTMjGWTOQpz3J1WZYDE4lMPp0/bMni
    HRtPD1M1udOY7MmLdl+VGMnx4ihvHCWejVs3b1IbwYXbuHAmm6eWOmcNJekoZdoMMZXYzi7jznZ9
    5zhN5LSmlOUODOUOZ4btMquoSQVBCyX+YjFFWjWBNGlt6GCIdrt5Y1tTama1bmUPCxFmhBQhI+QM
    4bvZnte1UEDTay9R1mvaycz3qZldZZmFYMGl5TFURMl6B3W1TVNdx3jD2oW8wKPle5PMfYvMi4aj
    8VvCkVsi0cGIHu4djJwl/3jPNUlOK6L4TxSnihAbPQruJhr4DK8sYJDX8JYq1biwQq9b42srdRVi
    DalQ8KjybWXyb5IAs/fOUCK0OPTqydAuQozhs+Sd3yqTZIco9e6Gqj/Pq28XrfLtEZYWaviYGuuS
    aXZmiuVMQ/gs+c3BSa37scIX22gxu6y0KY75Ma8q7i4TF+YvHCv+8tGnnnDr5i+cePJHz/EEUeA1
    5TWz7Smv3oWUKjYQtGj5WvRTwGADD7PBiDomCYzhs+TZwUl1wGncBudbdBuY+32h8P5r//6ZwQbf
    Nttgba19QOjvZ0MrHw01uUDlU40P+LMomZXi1zwqF7oV8cN+KzKkn0QmxF6PFtLKNdQ+q/LoNi21
    K0RfvW+trEWgpuGukmJEr8utq+gq1e/WtXeZ1LZVaNoOSqDug9PidECsbBG9Hld5VDFpwlTQ3Ckt
    FSyiOB8hRZGzqutli2uqnQa9lJJeDofMmtXxVNO1XB2NtpoG07pMRGoyUS0jagPqzHasltaj3E7H
    Wkc6KYbzqWq3MpSrHzY1laWcIYUgV1Qkcm3ZAB8oTXddfLqblNmCWqqXku1qqpRi8T8rxgSfmFuy
    KTKbFHtkslsG9BSvnoNdPPYR//0yruh5vmNJ8nzPkuR90JLkExdARb1iuYyTT+PsQ7v/0VpnDGun
    knS7thvsccDYUBb/a1nL3ZTsN8XPlQl4KKGm+D8VkzEPmOKfmI17dKaNK9rdWZORfXZGDjIjD/dG
    EvFwvIcmogljmF3qnmSXuqCYPNyqzzIU5/N6rWZ2othVvsB4ne21XGffdE+SBaLMO7TKNTosM65a
    NWIdI2yc7RGhEetYD3xSLLZPEpk1WKkOPVelOmxExShTlJDSUCy5T5/VzSnVLNo9Z2oNyma3spm2
    hn/RxSx/JLSPHg71d+0MpZPGMLP8ZzdMMhlR7KeuRsz8kttOAfUaMJwdOyxHLmNYuwZ4DPPUKxs9
    1h+5K/X9VGpZb3h3IrE7lho2hqet77Pan/M46PxhY1i0e679SVCfFhc8M93hWSUPehuqRK4z1XR2
    Vb1fKiWIwvxO7Vg6owLmCaiDq5Pxyq44mcV8JZ3pGNpDE8lDiTwdH8ondo9Svg5oTRVLgp5MYr91
    tc0/lh6jo+mMdY83RTPaCl/Zwp9vNHE4O5G3imcPZei4dT1ueA8d3jeWTWesWVoOpfMZmstZd4zT
    YZoeK8+h8Q1tmXEik8xWqMt+7e8N4lKXYs8Q5XVC3iAKtwaf2bHJEzGvDXZSclJRFwcV7eKcJAu2
    DGy4c9XAt4Ys5h0Kl4Zkduhak2SeOgzzg6itUCmshLE075hJ9VqSJN3qr+N8LqCeBux3kB8M9VdQ
    CIyok7920U3IvHpO5Sk6vj5XrbRYcpF0/KvruZlwVbjTMY0xNZ90ddzJ1HoxlxP7+TOpV42X9489
    M24pfSF5QQ3XfX8z1Kp19lunPtfUq5fTiXFzOnrNJ9dXZ6LuSTmiN6NrOBtRdV1ESf3TrJPzZQGl
    bFngCkpeLLsnDVKywhR/qkxgMSU3GuMdlDxfJtBOyc2m+DOKnJ9fd5n6Q2+56P2h11PyKZ/z+KVD
    1N/I0RDtXsgb61enEB4H7rpWff6xUp9/+GtwVmkViVtZx67Bxuoq2PlDQw78oWHhIDgh/aHvKk4V
    ITZ6vOtqooGPV/CHLqrqD11k5w+tR4U/uev0h24Rpe5oqPpTZf7Q62v2h/osK1N+575Av+V+u8ry
    vZ5gWTGS7TnvceYLlfLCmUPO++rzhXoabj9T4lgtvlCzDcK1H/+AvJTeUJoDtFY+zfhg38qX4uv2
    RpKp3W2tVZx+DdaumHxKN1bUooahrpJijn2hpKovdHoPCiHddR2cFqeDYWWL1OwLdTfoC91ivA0l
    N02tV/N8oT4nZmrUF1q6jn3d8WBas04z5gv1TIM6N9dw8+NyOtY60kmppVvVetPjL7vp6RK+UIN/
    bLFIL3PYdZl9ggtNPsGFZp9gyOQTDJl9gotMVbD4x2UCbBp+2MYnuFAvUc+p56jkE1xo9QmGdIer
    aPdSfdciq0/weuNiovfL9A55KbngquSYScbiy4fjsb5oKr7bGLZ3zGgsSVyeC+jLSVMW0MOUxC+q
    9fNwnb3O3idZuzd6elfvq07v/XK9JXJxuq9mfPU++iWv4jd99V7I9VQZhpulWbNX72POV/GdXC6a
    ZaaGV+97L4pV/Oav3i+boVV8B3P9GTCFo4ksJ96sVXwm8HRZwlJKosb4lZTcZor/wpzhlFKayvp0
    XfQ6ZWCOnkUG5uoTCTnY8kluW8EyRw1a570d1nnvnO9akpZa57tzH7IkhfW/LGoyst357HhihA4d
    ZJfcdDajELXXXsdv0FNknfaHT7MPRobC7F9Ok9VkAkJGFJQmiuGvpC5iZLsV022h27RC5Tbc3QcM
    swavza1k8e/nV7DNZ5dCu2s5wzr5KSlPMK+DE6xT7+r8fArUfT5Z/3C30+Z8ctDh0M/LV6pkP/cZ
    ZsNSZlaVfs54pfiv4gd4ChcAAJrP48tu/c/Db7zToZjmK3I8l+//95vG+1bTdSBgmv9UKydgKqfN
    cM1QOS1lvFoNRkddb39PuD8c3qGn9QxGe8xpscFw3JpmzRuzyds7GO7r7+1zkBaJTJGm6l0Y2HjT
    M49ZXUwL19AHWm3cCY3aX11YCLYT3dHfQh57ZOTpld/cUcXjJK/vXSIu5ecbyq/20/3C0s/J9kcJ
    2VLy0ylk1+kuRWsPt4JbKfOYmT8ReUJs58mE4If3z6cs95mX357Htm5hmbYvipc1HpM9pXuty2TP
    ttJCukbheHcns6Mi7KoIu8p0aWdpdxfrmeo/19RuUgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAMA08FDmp31t3b9/3Px8tnxrovn5bKVCeJl85XOrlmp8o19o1+KuUCo7kUmqCTyS
    pqPJHIsdUXcLKZaezuTVzeoNt23YNMizyY9ecCE9YisqvoLBJWWYJefpvVzyrlUDa9avGuCi8rsY
    XFaP2JbKP5TB5bSQqv1oNsHF1m7etvqOdVwsnxjJcSkeYAl7c5qe6nczuIT6tQwuwQNqwsToaJli
    R48yw406e87a+B4e43GTLy7sqiAflPJeLcX4ZcBYX9+ySo95y/wLTPmN70dY3h9W36OwJMzR3iBw
    j3vq8sxhuzgAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAXA787r3/fvRFIrp1
    Jj6nvoKU3iMgaDFtAQAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAwDj3k+Td
    p96e/6Hxe/IqXrH1ia18YN8vtvKz7q1iW2v+gCn/CRn2aiXo35WPDkZ6+3vU78rv0NN6bNOiPea0
    2GA4bk2z5o3Z5O0dDPf19/ZVSisMbLzpmblWey5cQx8wxhu1a4z9BNsJadfl2zf+sWfgRKXjKeuR
    72DoEvEtYjvfYP+pfrpfWPo52f4oy7gzlAgtDr16MrRLIVtPdykl/V1cYS1hXTKdp0lCwiZ9Vopt
    sHh54zHZaySboeq2y2SvoNh2y4TC8e5O6iPKmZffnse2Mk5E3MN6mKKVDAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAALjEuWpW/6dtO5/93zJFPJ/cqj2ffCS0jx4O9XftDKWToV2L
    u0Kp7EQmqSbwSJqOJnMsdkTdLaRYejqTVzerN9y2YdMgzzZOD6Zz6WyGC+kRW9GJsWQiT7XiZJgl
    5+m9XPKuVQNr1q8a4KIHJhKZfDqvKahHbEsdG08PUy6nhVTtR7MJLrZ287bVd6zjYvnESI5L8QBL
    2JvT9Ny4dfMmLpHJ5rVyeMBOsaNHmeFGnT2LLd8LoD7vzXN4tZRkLL58OB7ri6biu3fHlvdVerRb
    5l9gym94V0FEfaEB+78krBLZwfff4566PAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAXw4dr518/NAVr3xgfg59uDeSiIfjPTQRTcSSvT2NPIcexXPoAAAAAAAAAAAAAAAAAAAA
    AAAAAAAAAAAAAAAAAAAAAAAAAAAAAADAlPwfPES9VwDwAQA=
