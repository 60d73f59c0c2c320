notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-e63944.json: '{"id":"20270115080000000000-e63944","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:27151","status":"succeeded","duration":0.0,"read":156,"written":156,"dropped":0,"marked":0,"setAside":0,"tables":{"issues":6,"comments":6,"worklogs":6,"changelog":26,"links":1,"sprint_issues":6,"field_history":48,"projects":1,"users":4,"statuses":7,"fields":41,"boards":1,"sprints":1,"components":1,"versions":1},"requests":14,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-677915.json: '{"id":"20270115100000000000-677915","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:27151","status":"succeeded","duration":0.0,"read":11,"written":11,"dropped":0,"marked":16,"setAside":0,"tables":{"issues":2,"comments":1,"worklogs":0,"changelog":1,"links":0,"sprint_issues":0,"field_history":7,"projects":0,"users":0,"statuses":0,"fields":0,"boards":0,"sprints":0,"components":0,"versions":0},"requests":21,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-69d71b.json: '{"id":"20270115120000000000-69d71b","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:27151","status":"succeeded","duration":0.0,"read":11,"written":11,"dropped":0,"marked":16,"setAside":0,"tables":{"issues":2,"comments":1,"worklogs":0,"changelog":1,"links":0,"sprint_issues":0,"field_history":7,"projects":0,"users":0,"statuses":0,"fields":0,"boards":0,"sprints":0,"components":0,"versions":0},"requests":20,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: !!binary |
    H4sIAAAAAAACA71aWZPixtJ9969w9CvXg/ZlIu6DQEJIoAUkIYTH4dBSWtCKFrQ4/N9vwWzd9vgb
    pj9HE01HK6soTp7KrDxV1X/89PPPT1dQN0lZPL3/GfvP7blKKpAlBZACaHryy2p8utu7KnBbEHDt
    zYwhGP0Lgv6CkiaKvUcQ+HP62C1zm9ZMctC0bl7BrkWXZV8aJP65xS+LMIluw8XADXo4ev1udPPs
    40Ct62Wgga1/wCf4nDRN9+z5ZglA0Sbt+Mx2sxZV176DWN0G3LEyIcJ6AMFDBvMpwAb34V90zssA
    3HsiGMKwLk3SgAxdAnnesym72gfvujq79SQ8jwVBiJABHQaY+6Jn2bVw0FsvGqV9FkFpHA99l2C9
    p0+d/vzc+6mvk7YFN/LbugNfzDXwQVLdx/jjw1NYZgGoPzy9/wBJTMH8IxMfnv7z4aly6xb+9f7X
    D0/vbnOCoPcZQeDrHXyffqFwFvUBQ747N2WRvbtN57s2rz48/fbnRzSfsMDJyHNI52sIphGCoIDr
    swHhkx6FvR3BFOZRAcpiAA4cMCz2LxH8mYsHKQ4AxvoY9V2K+7JOszJ6DcUsi7jAoz3CRWgmoN4w
    hhGSQFga8XyAUS7rsv8SxZ+5eIxiDPcpD6WD70dx7BYRgAO/gmPcxXGGBTCaQhZnSOLtOIahiwQu
    FYQkjQRMQP5bYfyZjMdIBh4KAB1+P45hdUhfE8Q44tJEyKI4g1Me7vpvRzCDgtD1sSAIXZIgaPd7
    BL9wt6nqpGh/f3X9CTw0JHEsRGiSIT0XfTu3PZpiWM+jGEDC2GKYfymuXhDyYAJ7dEDSOPhubIUJ
    yILf46Rpy3p8TYyRNOrTLuMhLhISvvuGxZ7EaZwkEQQO5hJh8C+R/YKQx8gOYBbTJIp9l+yqLs/A
    f1XN9zyPoAICrpfwi0MWvGFBIlwKxT1Yi4CHEUHwQ7ncNVDtvkbi0ARUcR6NYIRLsxTzdu6GFEsB
    hAp8Fng+jK4fW7pat4Uuv8Zj18XRACcpjyFg7aXfUnEEjI+TqOe6sB5RBPVDHt/T5VWrNAKgowRK
    4rBOUAB/w4UDBhVCsAEKcMLF0B+bYa9061f564U4ioUkYFia9KGEfcP5RTEvJJgQbstcmv7RiL7X
    ntcFNEBdKG8w0mdc1nvLbaAP4B4Qw+FqFQZQg/yQw3AvUpXFK3dmICTwAK5bJOH7iEdgb6m4UAqj
    oNZC4TwH4MeS+NORxGs89gOSpWnIMwLfFP6GacwytOcimOvBTUTAYN5jHv/0qcO9MSmi5+cjTQ9A
    9ewE5HaCAp9QBvn0eod8IqytExB8aaKxW9OXkWvwucj/+tvdAImE/Z8frcBtQtNCxt/ftML7c1K7
    v2dQcbz/lkAoyvb+2SewImsb3VhHlPY71dxx3Fkzj1jf5PFqd1jNDnk1Gsc1j9STgKuGtfS7jRWr
    5lq4asrE9dvKRQhRdvhuQ5N7EKTTpMnRPK1ky64ox+ei5UEdqN1LzfKPWP9W2r8J1M90D1d5qVfO
    3JhsV7jCL3FlWKI9JwUCysWcLXFrcdEvFkKx0s86jvh1opCjyauTOu1EidF6XA/1y7mNuqZX0mYw
    eAvrNyFPyaNFtIQTLzCbbFx7dPMKaH2vVyCXXW1eXrhSHxu0cw3CsTPg5ORlLPfZ3s3ljUNk5JA6
    4iLY2gU3bLlwwMPNdieNCNJtrUxQuGF1kIjov/99kJBvFf9vcnJtP05eFs7YNtIVlZ9wfxVMKzmu
    giWVOTOJUlSdwDdzY0efoqrJyborl6uJN1l5qpH5DsD2BpcGfTxa9RIq1QbdmAZRelnnZOTFzc1V
    bGfyBXoZj0UpLnxPTBf7kPdjPtx6jDQIUb21SFXb7bgcVwiWe9jPv5f8515maYqWAiJYA6pZ66Le
    F4IBJ8LcW81KcKcZsnfKRJRqzEoFPQNFZ0y1SjfEqLAwkIkkIjUjRvak1fB7pyG71BW6OuGOCzyt
    0VUoRrvrSKwEW4iyg+zNqO4iL9kJMPh8JkLJNvmqGJyJVCuHvWvXsQb6vYYikrhZptsYlQ1LNM87
    PLxu1HPqcdYhCfWs7gRj1QiL3FS4GYN27WZp7LNmWRvdODr4dqPJ1onmkrDmK2EplwinLwav1huf
    504Zww9EY54o2ltG1llUvJkjGuzlxEVIFMx1HhhbuVtFhjgEXYA3S7GVhEowwMar0oOOUVht+dt8
    ELbk/lDFndIo6hIdt7U6a2TxTOlrPlYTvCd0M615ncpm3tVcoONimdg42pTz85auJqoU1bQ0g9y+
    7LdV3/msTlYtutvovn5NT3l3irClS+6YRDdlmvBXc/as7ec5CE9RfIy7tLzAYUK1xaejQyM0qssa
    jnT9QQ6Oy3V62YmItSRI5Yht84lUOj2Y8xpvaWkHLNfBW73gaf8wl/h0L2R7iciHo0Vtdf9EGLkq
    kwvGvODaRjZMUxh2CHuQGrHEMMejXG2gd3t83bFufohEej2cZqo7tyi0dFjMDFkuwDRz5uJ6hJd8
    MeznpuUgK9QZsZGpWbAup3iPbZFrKSpSy8TU1SSMIUw0Wqe4c7cO4g6mfovYAxA7Z8K7xfXibS60
    rxKRRhXnPW5q6IGixF2E40HhYLE96uakd+v9xubWx0od1t7RTh/Njr8LxH9YwPke58Gab4nDwjqS
    tlvIsm+pxlwxfFQ15aSvjRRVfKMnJ4bnutXZiMo21pzzNctYxLxCjqdxl6In+MlqXHJcie6R9aNr
    1d9l3T/CXG/CUnKafwkmP+uGwXoQ5rfF2P9ZEXVvpE7A3USXLVOrZpp2W7GZlUthFIz/B2pnZkjX
    B1F/S079I+Ze4TlGnZLm2k2HYWeRNsjkClJMkocVGUnpIXEzMvHysxzbh9XFKavzeEzFReOt0vjk
    80q7CLchUxaaMbBFGp2+FrAOEeJ+98jCnhR+DW5n8G72XlDF58iDBNo/3Vh9PsH4osieUnBTiE+3
    z3yx3XST9U+3V+h7kn3/6eTk60f8rm7K+rOiQgmcuAmrL82fvvZ+RYa+aAnLOgf1Boxf9dZHDKUb
    gGBVlzm0Iy/M0H8D+gueSb/P50Jl4SfZXdk9PXMHzikIzPKf0ZVZ9snVvwwYlJ8QvLB7WVIE32qA
    ArRqufaFsHz+RXFZJ9N9IlCaZVmop//SDgvzDTsHM+H5S5tuvwX4tjgu4vZyr3Cr0V9wt6L/1Q1Q
    BB8V8TPna3BNmuSef8+sXfGRlJfWAPi3i8zgr31r4Aa3y8WX9mdZ8utXfQ9WlKdqWNMl3FkalYmg
    zYnnRiUZD5qWIMRALuhstjauKCIvh7OmHPp5xvE513MTsl8uP+8CfvtuyNdl37z/eKb6nn0e8H6c
    ZEF93zfcs1Wjmg7bni0EZmqv8z4CDOuIhYfYWPglrtpWK6xOrL2SDtPZpxqtonNw2IOFL+Ba52IX
    cBzs435aquYMd1gVq2j9IsTLbjALtPMwg1vnpcxFD2TpHfLny7LvgHZvoE1rvIHWYr/sFJHb8+ao
    b31h8LEYgtjF3KnBdZxvEHZZSYMKF5YAFwJLcAnB36Eqnxw7IhuQQ4YKu/ORVHtsR7VHTkiApPWP
    Av589fQI4PNHwHrky6y2wrY3kMtuZuZ2J3XLG8v9YYCVU1/I6VY+sYeVtJpMH9V1JWdETq7MVZA+
    zOTn+5pHkHn+DdmobDeEPJ4juVRyURHJ5URimCATceLAKJxi+5LvplwkidJdnTcLzTlxYpAecYTk
    NMcrws3VpEkIu994rthz2dZ2mStyxoT9JEkg1hlfrBf7FB3TArGjcpjzPkZcu5YRfIviFLiCBgIl
    +D2uUjO3KQrUOnqRIIuLcnE6YAIfB/fvoetYIp3lwY7kjE6LK++oI68wpEfOWGIzUkthF478NVSJ
    Ixld7ZO9zwFBEo2903ORUzO6MXBYQci483Nqu+25nl/kuRE8yOz9xuo7rF6+zveo7/0KdUV0laGS
    veu4LZz1Vnp0Hl/cjzwUZcY9l1V+gyh1dIThXPqLU2CIUrpYOa5Mba4sewps+MyvHErymlp2JyqR
    dtJe6xHF5u0JSn91PIkD9yjKFxcLj6w4a+0jyuWlWxpDtTWdsVv4Z28Cq2w3wAhYDqy6VRHeWu33
    GRkHWZbtloejbK+PB58bhPZiDNLCKZmk2mEYt9tvrLKdGqba+oUy9dpGoYbw0POHAo39Qs5B1lfG
    /DCbbXfqxUJWiWVXYHngodr3GXpwnWS+2W46Zcuc9clI+a6px7k+3zRdzAtXy5FYlLRmy15TI6s7
    FeeOlIZpzvCYeEjjLghkT5fqZt2p9YbvDoGKKhygUSbaDB7mVlfSK8PLHl80AYo3jhvr/tWbe0Po
    LvFdN659m817uRhJ9LAiXAIdzvGxpmaLfNZvjhzkQ1FdFGDRDJn2xemqBu1Crhf02V53pomj/jl0
    rr5b0udjQ0lhtcc318Eo954bq74edoxZOhzuXMe1Y7GsCzKmZC8jsfRdRu5rZAEKYums9MgpvSIr
    TfUYZVjd5yOgZn7DNnxwYeRpi2X2RFqRitZRV4NN6QBAxTNZB8Dmr8Wy3eXdGi65K4JZzAaQakhJ
    X7CpO9ZDva0IDU3Wmr9hbQSbjyWvqmmA2ZQ4ZBPteMDpW8ZaB/WFx21Xo2qXxXVqXeqQM/VkdawV
    3DjzAuUipSbnRfrp3EmYC45biqEuBsL7p3LVY7hL8oMO961N1I3oGtXhTkpEbGUbqvlRmS1Ajy1R
    AzeNUoocg473toFRpQVrFZwHuPM6uboSjcUOSKcT320woqIX64YLVphAPXSIcM+GWwm7Vf9HEuFg
    a7RGdLyBYkp9F8yUPCC5dc02HZ5Aoa9cF5tIVFRVmuEG0RqJk7TTDq4sUq/UybCfuL6dlL4NSrHk
    j3tl5+yEZLfqI26RJb5EHp3Lle26jTHAcQ7leQGXPUXqsbw2qGor8V610jfXolERmWbKZjTMzbJk
    vALmnThXE7MgBy8lKXvp7XxPvhQSvrU7XkuESe+ZXBTjYSjP3nAxSHp58JVZkOIidjCpelvu3AUM
    KI2bzYszvezTJeETe9IWjRQcEmZhHtZiNXgCVlFnKfINm5jdONnZTM25mzDNdw8Qfv+fMsjy/fDz
    pz9/+h/P3KyshyYAAA==
  headwater.yaml: |
    endpoints:
      api:
        type: jira
        url: http://127.0.0.1:1
        auth:
          type: basic
          username: ada@example.com
          password: sample-jira-token
        concurrency: 1
      out:
        type: files
        path: lake
        format: jsonl
    pipelines:
      copy:
        input:
          endpoint: api
          datasets: all
        output:
          endpoint: out
        timeLimit: 1800s
  lake/.boards.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.changelog.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.comments.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.components.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.field_history.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.fields.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.issues.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.links.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.projects.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.sprint_issues.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.sprints.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.statuses.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.users.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.versions.headwater: '{"last":1800000000000,"columns":{}}'
  lake/.worklogs.headwater: '{"last":1800014400000,"columns":{}}'
  lake/boards/20270115T080000.000Z-d7b83875.jsonl: |
    {"id":"1","name":"ENG board","type":"scrum"}
  lake/changelog/20270115T080000.000Z-c3ba46e6.jsonl: !!binary |
    H4sIAAAAAAACA+WZXYucMBSG7/srJNcVzonGqHeFXcpCKYUdKPRmcMd0V8aPwY/CsPS/N2rdWcfs
    UomCJXMhk6PGnIc370HPM0liEhIKQL0QyEeSVFUj9l0QAQBfQkdxlrHbr5/tNvaUVHVRnveXu2Uw
    auqnouxjHClQCP2Yg88935Zzge22B789QP9rHwGXO/MoE/LeT3Fk3UfZKRXy1M9EpO2EX5L8OAy7
    R+RNmspxWWTXw19R2oghUhf9gtqVU9KN/54nO5mF1WVnPaTF4VhZw0WHUkS1iPdR3aVHuQ1oI9uB
    F8qkAH6Q3x+eX9CBq4MO3LXR1UkmqpPI6xG/cfhfMXowZtiN38EFjiQ2wYVbxvW9KI9p8XgX68it
    XakzRjWEZtJCLXHh2rSqOqqbaqysS2zARYYZXxMju8K6KcgF2pDZK2h3ufWtLB5LUVXvoWOho9iX
    qCW01dHdn8rkelMeGrmKrA/IqSjM2ZxX7GRmVv8MC2fDo1ylO6qAR1X1gP8P9QDfrAfyT1cSRGw9
    nK3h2pllwdchCL5pZcFX7dbt4FqsLPBpWeDzaTEtcTGTywLTEhozuiwgVenOUcBzFPCQGmZqEhdu
    GddSpoY4MTXE+aYW6IgLApNNLdAR2vrotm1qym8frgKeq9qlnmmm5qm0th1ci5kam5oam0/L0RKX
    Y7CpSXS4ZXTbfoEHle6YAh5TvcCDYaYmc8Mt41rM1IKpqQXzTY3riAu5yabGdYS2Prptm5qy1eIp
    4HmqXWpaq4UqWy3bwbWUqdFpq4XOb7VQ1BKXya0WilpCM7HV8gcS0LLAex8AAA==
  lake/changelog/20270115T100000.000Z-f11fce3a.jsonl: |
    {"id":"20021:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20021:1","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20024:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20024:1","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20028:0","issue_id":"10001","issue_key":"ENG-1","history_id":"20028","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","field":"summary","field_id":"summary","from_id":null,"from_value":"Sample issue 10001","to_id":null,"to_value":"Edit 1","created_at":"2027-01-15T09:58:59Z"}
  lake/changelog/20270115T120000.000Z-eb1ee7f6.jsonl: |
    {"id":"20030:0","issue_id":"10002","issue_key":"ENG-2","history_id":"20030","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","field":"summary","field_id":"summary","from_id":null,"from_value":"Sample issue 10002","to_id":null,"to_value":"Edit 2","created_at":"2027-01-15T11:58:59Z"}
    {"id":"20017:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"20017:1","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"20020:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"20020:1","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/comments/20270115T080000.000Z-3c0713c3.jsonl: |
    {"id":"20002","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20006","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20010","issue_id":"10003","issue_key":"ENG-3","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20014","issue_id":"10004","issue_key":"ENG-4","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20018","issue_id":"10005","issue_key":"ENG-5","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20022","issue_id":"10006","issue_key":"ENG-6","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
  lake/comments/20270115T100000.000Z-4af60b0c.jsonl: |
    {"id":"20022","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20029","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Comment 1","restricted_to":null,"created_at":"2027-01-15T09:59:00Z","updated_at":"2027-01-15T09:59:00Z","internal":false}
  lake/comments/20270115T120000.000Z-6de29c26.jsonl: |
    {"id":"20031","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Comment 2","restricted_to":null,"created_at":"2027-01-15T11:59:00Z","updated_at":"2027-01-15T11:59:00Z","internal":false}
    {"id":"20018","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/components/20270115T080000.000Z-815e3d48.jsonl: |
    {"id":"10000","project_key":"ENG","name":"API"}
  lake/field_history/20270115T080000.000Z-d8cdee38.jsonl: |
    {"id":"10001:status:0","issue_id":"10001","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-12T07:54:00Z","ended_at":"2027-01-15T05:30:00Z"}
    {"id":"10001:status:1","issue_id":"10001","field":"status","value_id":"10001","value":"In Progress","started_at":"2027-01-15T05:30:00Z","ended_at":null}
    {"id":"10001:priority:0","issue_id":"10001","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-12T07:54:00Z","ended_at":null}
    {"id":"10001:type:0","issue_id":"10001","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-12T07:54:00Z","ended_at":null}
    {"id":"10001:resolution:0","issue_id":"10001","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-12T07:54:00Z","ended_at":null}
    {"id":"10001:assignee:0","issue_id":"10001","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-12T07:54:00Z","ended_at":null}
    {"id":"10001:parent:0","issue_id":"10001","field":"parent","value_id":null,"value":null,"started_at":"2027-01-12T07:54:00Z","ended_at":null}
    {"id":"10001:story_points:0","issue_id":"10001","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-12T07:54:00Z","ended_at":null}
    {"id":"10002:status:0","issue_id":"10002","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-12T07:55:00Z","ended_at":"2027-01-15T05:30:00Z"}
    {"id":"10002:status:1","issue_id":"10002","field":"status","value_id":"10001","value":"In Progress","started_at":"2027-01-15T05:30:00Z","ended_at":null}
    {"id":"10002:priority:0","issue_id":"10002","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-12T07:55:00Z","ended_at":null}
    {"id":"10002:type:0","issue_id":"10002","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-12T07:55:00Z","ended_at":null}
    {"id":"10002:resolution:0","issue_id":"10002","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-12T07:55:00Z","ended_at":null}
    {"id":"10002:assignee:0","issue_id":"10002","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-12T07:55:00Z","ended_at":null}
    {"id":"10002:parent:0","issue_id":"10002","field":"parent","value_id":null,"value":null,"started_at":"2027-01-12T07:55:00Z","ended_at":null}
    {"id":"10002:story_points:0","issue_id":"10002","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-12T07:55:00Z","ended_at":null}
    {"id":"10003:status:0","issue_id":"10003","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-12T07:56:00Z","ended_at":"2027-01-15T05:30:00Z"}
    {"id":"10003:status:1","issue_id":"10003","field":"status","value_id":"10001","value":"In Progress","started_at":"2027-01-15T05:30:00Z","ended_at":null}
    {"id":"10003:priority:0","issue_id":"10003","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-12T07:56:00Z","ended_at":null}
    {"id":"10003:type:0","issue_id":"10003","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-12T07:56:00Z","ended_at":null}
    {"id":"10003:resolution:0","issue_id":"10003","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-12T07:56:00Z","ended_at":null}
    {"id":"10003:assignee:0","issue_id":"10003","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-12T07:56:00Z","ended_at":null}
    {"id":"10003:parent:0","issue_id":"10003","field":"parent","value_id":null,"value":null,"started_at":"2027-01-12T07:56:00Z","ended_at":null}
    {"id":"10003:story_points:0","issue_id":"10003","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-12T07:56:00Z","ended_at":null}
    {"id":"10004:status:0","issue_id":"10004","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-12T07:57:00Z","ended_at":"2027-01-15T05:30:00Z"}
    {"id":"10004:status:1","issue_id":"10004","field":"status","value_id":"10001","value":"In Progress","started_at":"2027-01-15T05:30:00Z","ended_at":null}
    {"id":"10004:priority:0","issue_id":"10004","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-12T07:57:00Z","ended_at":null}
    {"id":"10004:type:0","issue_id":"10004","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-12T07:57:00Z","ended_at":null}
    {"id":"10004:resolution:0","issue_id":"10004","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-12T07:57:00Z","ended_at":null}
    {"id":"10004:assignee:0","issue_id":"10004","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-12T07:57:00Z","ended_at":null}
    {"id":"10004:parent:0","issue_id":"10004","field":"parent","value_id":null,"value":null,"started_at":"2027-01-12T07:57:00Z","ended_at":null}
    {"id":"10004:story_points:0","issue_id":"10004","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-12T07:57:00Z","ended_at":null}
    {"id":"10005:status:0","issue_id":"10005","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-12T07:58:00Z","ended_at":"2027-01-15T05:30:00Z"}
    {"id":"10005:status:1","issue_id":"10005","field":"status","value_id":"10001","value":"In Progress","started_at":"2027-01-15T05:30:00Z","ended_at":null}
    {"id":"10005:priority:0","issue_id":"10005","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-12T07:58:00Z","ended_at":null}
    {"id":"10005:type:0","issue_id":"10005","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-12T07:58:00Z","ended_at":null}
    {"id":"10005:resolution:0","issue_id":"10005","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-12T07:58:00Z","ended_at":null}
    {"id":"10005:assignee:0","issue_id":"10005","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-12T07:58:00Z","ended_at":null}
    {"id":"10005:parent:0","issue_id":"10005","field":"parent","value_id":null,"value":null,"started_at":"2027-01-12T07:58:00Z","ended_at":null}
    {"id":"10005:story_points:0","issue_id":"10005","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-12T07:58:00Z","ended_at":null}
    {"id":"10006:status:0","issue_id":"10006","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-12T07:59:00Z","ended_at":"2027-01-15T05:30:00Z"}
    {"id":"10006:status:1","issue_id":"10006","field":"status","value_id":"10001","value":"In Progress","started_at":"2027-01-15T05:30:00Z","ended_at":null}
    {"id":"10006:priority:0","issue_id":"10006","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-12T07:59:00Z","ended_at":null}
    {"id":"10006:type:0","issue_id":"10006","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-12T07:59:00Z","ended_at":null}
    {"id":"10006:resolution:0","issue_id":"10006","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-12T07:59:00Z","ended_at":null}
    {"id":"10006:assignee:0","issue_id":"10006","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-12T07:59:00Z","ended_at":null}
    {"id":"10006:parent:0","issue_id":"10006","field":"parent","value_id":null,"value":null,"started_at":"2027-01-12T07:59:00Z","ended_at":null}
    {"id":"10006:story_points:0","issue_id":"10006","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-12T07:59:00Z","ended_at":null}
  lake/field_history/20270115T100000.000Z-f5527e44.jsonl: |
    {"id":"10006:assignee:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:parent:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:priority:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:resolution:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:status:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:status:1","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:story_points:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10006:type:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10007:status:0","issue_id":"10007","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-15T09:59:00Z","ended_at":null}
    {"id":"10007:priority:0","issue_id":"10007","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-15T09:59:00Z","ended_at":null}
    {"id":"10007:type:0","issue_id":"10007","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-15T09:59:00Z","ended_at":null}
    {"id":"10007:resolution:0","issue_id":"10007","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-15T09:59:00Z","ended_at":null}
    {"id":"10007:assignee:0","issue_id":"10007","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-15T09:59:00Z","ended_at":null}
    {"id":"10007:parent:0","issue_id":"10007","field":"parent","value_id":null,"value":null,"started_at":"2027-01-15T09:59:00Z","ended_at":null}
    {"id":"10007:story_points:0","issue_id":"10007","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-15T09:59:00Z","ended_at":null}
  lake/field_history/20270115T120000.000Z-de7f7512.jsonl: |
    {"id":"10008:status:0","issue_id":"10008","field":"status","value_id":"10000","value":"To Do","started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10008:priority:0","issue_id":"10008","field":"priority","value_id":"3","value":"Medium","started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10008:type:0","issue_id":"10008","field":"type","value_id":"10002","value":"Task","started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10008:resolution:0","issue_id":"10008","field":"resolution","value_id":null,"value":null,"started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10008:assignee:0","issue_id":"10008","field":"assignee","value_id":null,"value":null,"started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10008:parent:0","issue_id":"10008","field":"parent","value_id":null,"value":null,"started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10008:story_points:0","issue_id":"10008","field":"story_points","value_id":null,"value":null,"started_at":"2027-01-15T11:59:00Z","ended_at":null}
    {"id":"10005:assignee:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:parent:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:priority:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:resolution:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:status:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:status:1","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:story_points:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"10005:type:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/fields/20270115T080000.000Z-f5a57427.jsonl: |
    {"id":"summary","name":"Summary","custom":false,"type":"string"}
    {"id":"description","name":"Description","custom":false,"type":"string"}
    {"id":"project","name":"Project","custom":false,"type":"project"}
    {"id":"issuetype","name":"Issue Type","custom":false,"type":"issuetype"}
    {"id":"status","name":"Status","custom":false,"type":"status"}
    {"id":"priority","name":"Priority","custom":false,"type":"priority"}
    {"id":"assignee","name":"Assignee","custom":false,"type":"user"}
    {"id":"reporter","name":"Reporter","custom":false,"type":"user"}
    {"id":"creator","name":"Creator","custom":false,"type":"user"}
    {"id":"labels","name":"Labels","custom":false,"type":"array"}
    {"id":"parent","name":"Parent","custom":false,"type":"issuelink"}
    {"id":"subtasks","name":"Sub-tasks","custom":false,"type":"array"}
    {"id":"issuelinks","name":"Linked Issues","custom":false,"type":"array"}
    {"id":"components","name":"Components","custom":false,"type":"array"}
    {"id":"fixVersions","name":"Fix versions","custom":false,"type":"array"}
    {"id":"versions","name":"Affects versions","custom":false,"type":"array"}
    {"id":"security","name":"Security Level","custom":false,"type":"securitylevel"}
    {"id":"created","name":"Created","custom":false,"type":"datetime"}
    {"id":"updated","name":"Updated","custom":false,"type":"datetime"}
    {"id":"duedate","name":"Due date","custom":false,"type":"date"}
    {"id":"resolution","name":"Resolution","custom":false,"type":"resolution"}
    {"id":"resolutiondate","name":"Resolved","custom":false,"type":"datetime"}
    {"id":"archiveddate","name":"Archived","custom":false,"type":"datetime"}
    {"id":"comment","name":"Comment","custom":false,"type":"comments-page"}
    {"id":"timeoriginalestimate","name":"Original estimate","custom":false,"type":"number"}
    {"id":"timeestimate","name":"Remaining Estimate","custom":false,"type":"number"}
    {"id":"timespent","name":"Time Spent","custom":false,"type":"number"}
    {"id":"timetracking","name":"Time tracking","custom":false,"type":"timetracking"}
    {"id":"worklog","name":"Log Work","custom":false,"type":"array"}
    {"id":"customfield_10004","name":"Rank (Obsolete)","custom":true,"type":"any"}
    {"id":"customfield_10005","name":"Original story points","custom":true,"type":"number"}
    {"id":"customfield_10006","name":"Story Points (old)","custom":true,"type":"number"}
    {"id":"customfield_10014","name":"Epic Link","custom":true,"type":"any"}
    {"id":"customfield_10016","name":"Story Points","custom":true,"type":"number"}
    {"id":"customfield_10017","name":"Story point estimate","custom":true,"type":"number"}
    {"id":"customfield_10019","name":"Rank","custom":true,"type":"any"}
    {"id":"customfield_10020","name":"Sprint","custom":true,"type":"array"}
    {"id":"customfield_10021","name":"Flagged","custom":true,"type":"array"}
    {"id":"customfield_10030","name":"Team","custom":true,"type":"string"}
    {"id":"customfield_10031","name":"Team","custom":true,"type":"option"}
    {"id":"customfield_10040","name":"Severity","custom":true,"type":"option"}
  lake/issues/20270115T080000.000Z-2e3b4610.jsonl: |
    {"id":"10001","key":"ENG-1","url":"http://127.0.0.1:1/browse/ENG-1","project_key":"ENG","type":"Task","summary":"Sample issue 10001","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:54:00Z","updated_at":"2027-01-15T06:20:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10002","key":"ENG-2","url":"http://127.0.0.1:1/browse/ENG-2","project_key":"ENG","type":"Task","summary":"Sample issue 10002","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:55:00Z","updated_at":"2027-01-15T06:20:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10003","key":"ENG-3","url":"http://127.0.0.1:1/browse/ENG-3","project_key":"ENG","type":"Task","summary":"Sample issue 10003","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:56:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10004","key":"ENG-4","url":"http://127.0.0.1:1/browse/ENG-4","project_key":"ENG","type":"Task","summary":"Sample issue 10004","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:57:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10005","key":"ENG-5","url":"http://127.0.0.1:1/browse/ENG-5","project_key":"ENG","type":"Task","summary":"Sample issue 10005","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:58:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10006","key":"ENG-6","url":"http://127.0.0.1:1/browse/ENG-6","project_key":"ENG","type":"Task","summary":"Sample issue 10006","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:59:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
  lake/issues/20270115T100000.000Z-59e349d3.jsonl: |
    {"id":"10006","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10001","key":"ENG-1","url":"http://127.0.0.1:1/browse/ENG-1","project_key":"ENG","type":"Task","summary":"Edit 1","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:54:00Z","updated_at":"2027-01-15T09:59:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10007","key":"ENG-7","url":"http://127.0.0.1:1/browse/ENG-7","project_key":"ENG","type":"Task","summary":"Sample issue 10007","description":null,"status":"To Do","status_category":"new","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-15T09:59:00Z","updated_at":"2027-01-15T09:59:00Z","resolved_at":null,"custom":{},"status_id":"10000","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":null,"flagged":false,"components":[],"fix_versions":[],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":null,"security_level":null,"subtask":false}
  lake/issues/20270115T120000.000Z-6391ce85.jsonl: |
    {"id":"10002","key":"ENG-2","url":"http://127.0.0.1:1/browse/ENG-2","project_key":"ENG","type":"Task","summary":"Edit 2","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:55:00Z","updated_at":"2027-01-15T11:59:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10008","key":"ENG-8","url":"http://127.0.0.1:1/browse/ENG-8","project_key":"ENG","type":"Task","summary":"Sample issue 10008","description":null,"status":"To Do","status_category":"new","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-15T11:59:00Z","updated_at":"2027-01-15T11:59:00Z","resolved_at":null,"custom":{},"status_id":"10000","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":null,"flagged":false,"components":[],"fix_versions":[],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":null,"security_level":null,"subtask":false}
    {"id":"10005","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/links/20270115T080000.000Z-79977cc7.jsonl: |
    {"id":"20025","type":"Blocks","label":"blocks","source_id":"10001","source_key":"ENG-1","target_id":"10002","target_key":"ENG-2"}
  lake/projects/20270115T080000.000Z-54fb1075.jsonl: |
    {"id":"10000","key":"ENG","name":"Project ENG","type":"software","category":null}
  lake/sprint_issues/20270115T080000.000Z-99330ab7.jsonl: |
    {"id":"10001:1:0","sprint_id":"1","issue_id":"10001","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10002:1:0","sprint_id":"1","issue_id":"10002","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10003:1:0","sprint_id":"1","issue_id":"10003","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10004:1:0","sprint_id":"1","issue_id":"10004","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10005:1:0","sprint_id":"1","issue_id":"10005","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10006:1:0","sprint_id":"1","issue_id":"10006","added_at":"2027-01-15T05:30:00Z","removed_at":null}
  lake/sprint_issues/20270115T100000.000Z-61a993d0.jsonl: |
    {"id":"10006:1:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
  lake/sprint_issues/20270115T120000.000Z-2b7d573e.jsonl: |
    {"id":"10005:1:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/sprints/20270115T080000.000Z-5160fadc.jsonl: |
    {"id":"1","name":"ENG Sprint 1","state":"future","goal":null,"board_id":"1","starts_at":null,"ends_at":null,"completed_at":null}
  lake/statuses/20270115T080000.000Z-e65d12b7.jsonl: |
    {"id":"10000","name":"To Do","category":"new"}
    {"id":"10001","name":"In Progress","category":"indeterminate"}
    {"id":"10002","name":"In Progress","category":"indeterminate"}
    {"id":"10003","name":"In Review","category":"indeterminate"}
    {"id":"10004","name":"Done","category":"done"}
    {"id":"10005","name":"Done","category":"done"}
    {"id":"10006","name":"Cancelled","category":"done"}
  lake/users/20270115T080000.000Z-6b8597f1.jsonl: |
    {"id":"712020:8d708768-0000-4000-8000-000000010000","name":"Ada Sample","email":null,"type":"atlassian","active":true,"key":"712020:8d708768-0000-4000-8000-000000010000"}
    {"id":"712020:cb1f6713-0000-4000-8000-000000010001","name":"Bo Sample","email":null,"type":"atlassian","active":true,"key":"712020:cb1f6713-0000-4000-8000-000000010001"}
    {"id":"712020:26d0e303-0000-4000-8000-000000010002","name":"Cy Sample","email":null,"type":"atlassian","active":true,"key":"712020:26d0e303-0000-4000-8000-000000010002"}
    {"id":"712020:c9739cee-0000-4000-8000-000000010003","name":"Sample Automation","email":null,"type":"app","active":true,"key":"712020:c9739cee-0000-4000-8000-000000010003"}
  lake/versions/20270115T080000.000Z-0b7bd102.jsonl: |
    {"id":"10001","project_key":"ENG","name":"1.0","released":false,"release_date":null}
  lake/worklogs/20270115T080000.000Z-0f0a18fd.jsonl: |
    {"id":"20003","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20007","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20011","issue_id":"10003","issue_key":"ENG-3","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20015","issue_id":"10004","issue_key":"ENG-4","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20019","issue_id":"10005","issue_key":"ENG-5","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20023","issue_id":"10006","issue_key":"ENG-6","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
  lake/worklogs/20270115T100000.000Z-66579661.jsonl: |
    {"id":"20023","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
  lake/worklogs/20270115T120000.000Z-23c6b17d.jsonl: |
    {"id":"20019","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
