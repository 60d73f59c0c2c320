notes: {}
sqlite: !!binary |
  H4sIAAAAAAACA+1d227bOBq+71MIvnEHSFudJafYi7TNdoNN02ySzs5MURiyRbua2JYh2Um7g777
  8iiREnVyJNnJtChikiL5H/jz45m8vDp5/+FEWXtzMI6D/wHlH4qpjuzXzy7Jhz/DbbTyFuNl6KNv
  994i+bSNQTS+A1EchCv4SX397M3p+7ML5ebq5OL65O3N2ceL18/eXp2e3JwqNydvzk+Vwfgr8Px7
  bwMTbrzJAsQD5fnKWwLl5vS3G+Xy6uzDydXvyr9Pfz9S1sEaLIIV+XSkzMBqCpQ3Z5AA9C287+F2
  Qz+F9ysQUff0K5jersNgxT7eB5sViGPqi8AUBGv2bbvyQz4d8Mce+fbL62dnF9enVzcKJPdRyvev
  J+efTq+fD4M43oJ4eHTx6fyc/Bn+NbgF3wfHyudB4A++HCmDWQhJoQDsCcDCj6HvL/SZxoLhG/Bt
  g34RfZyKZYJ+Zd+30QJ/R7+y7+so/BNMN2OWD++Xxd98XwMcETtkMeLtculFJDfmlsXzQTyNoJ6h
  YeC4vF+a78bbbGOSLXEWxxpPYTHMQ8ZFJkyuhyCMgg1TAvXIYnpxHMxXAIxpwfD+0vjIhsUUOESW
  JgLrMEKGRGnw/tL4CQ0xRCqxF4HVhlFIfbK4C28CFkT31AkD/4xJSSWxphGAKkb1A8fkvCjPYAlg
  QSzXonmufT4J5y1MEoE4XNylaXh/YaLpNt6ES8IWccoEoIZCVZL6iioCi8nc8qKB7G0TK+e8sthY
  Z2FS7py3LHZS6kKAtNJtwRipmNQ45kEf6C+nC1hVxhglWaXjAhBELUKicQje5yQJrDepRaU+GSOz
  hTefAxKTuWHwJAwxTkFEPX1/ekWkDJfrcAUYH5xXVoaz4Btrb0h8IUCWwpvNIOLFYqpcoCwlBIl5
  gBo+aHHBEmpwHINpuPJJFsVfYVKomqycEVh6wSpYzeXZlXyW54dqwjheo2rN5yMJlqeHX7cIBccL
  cAdIK5IJksP/ZOPFtxT+iVtWsD9+DI+G03D9Hf5YU0Ob2hPDs21rpo0ADNJV3Xmhai8060bTj1UV
  /n+pon/aH0IzWhhP/WPYoIGGRrVEJtVFE40bf1YrEk9xzIRo4pM2K9vN1xQoUl9J3LQB4vyy+JPQ
  JyxgRwGqbaJgirB6EzJg40IK0arz5gEaMkCdUaJC5jl8C7wPo9tFOP9pgawljriC57zFTTypwqyN
  wG5pw/1AWOytl9Osgu1qzWo3ePrVW80BtOfHY85fA9LDofly3r6NHyuC9l2QqzAOI594pDGjcJlE
  pO7CeHfeYgvSqMQrrUVh0vkNC7vIIZdf4mmjaTgs6F4Eq9tOcLt6sI1HY+m4TI6l4TaaJvUl9ZXE
  ZdxzXil/XjQHSYc/9ZXEZTlz3lIocyZgavgzDxawBnvkI7F0Vbd7KGPjmM6mcJoMm+pDn+f7aYVK
  PCXtzTIUBtWJt90a2E0ZEQCkkL3fJqcOeGMgZLklnsKYabS2+kpgxRlH4nkMWEvnJ/cyl5o04IUt
  dzVgCxOTxTOShwWBaBK/E41XaxRNepAGjrh207o33QR3tPNFnAVzTaUmcGDtEp6eBHsql0dpx0T+
  PSlMNgMtM8EKaz4sjU5CL9qXRh+Voki3bk+aQlABkjUNeZx5SOfMsEM+KwjLmvVaEk9hjyQWOiRx
  VX8k5rojcdVEz3oB+OEiH1Ddidm/MaRLGF3YQ9Ml3Qr7OSzVsfWYR6A4PKpaAC8GbBGXegqAn35P
  1+eEgNwaXT/lIm7NIHA/UJ4jFdJdEUR65sFYzDxjHyT1MhcWQdnCVRoef19NuahZm2CkmSFoUMbT
  i/cKDofueBptl0WS5TSQkyyZsMwIl4z1xABkEiyEmylkQel8YCZE0BUZIAo+PgmbrBP8ZBiYaDvk
  IyRTbCyAm0frokg4nbFS0VVVt49VWB4aGgKSMnqhYXuEX5CparBc1GPXd1TXsd0XqDxemOiPi/6Q
  AlJRapTLie8p1x6Cd+g5D1a3fAmTYkYEdPj1BpaDgktHmSzC6W2ssC+8IdjHep2qIDOYGrKrZpHs
  qvkw2XGbhlYnRDfHvY3S4D+ivKoBRe5OXq0bef9LlsPO/HyBo9yNIf/bm7haYfFqDxOXDOZ4B4t2
  EyrvQo7o2Uq5jMJ5BOI4I7t1bHRp2lphUT9Q9mvcNUaNGR4XERyEMXVVEIEBPomuaL1KrztJyevD
  FHPwl65ATRNBDTowrgFfmXxXUv33hm1ukQpU90lim5sYfMvyVmCbM+R/exPXKixe68ljm1VY1NbT
  xzbU7afSG1R62rxq+lOs2FBerRt5yyu2RttLTeu3Yo+KilcdPfmKPSoq6ofK/igqdjoSM6n0JjVB
  +0lWbDsp7ZblrajY1pD/7U1co7B4jadesaHsWjeyP4rRiJqUvEWlpyaIuDyIil2+A2Q4D1dVmwdq
  q0LrRhUVdX405H8PQBOaU2QUmnOAcNCjWrRu1NIRUvRWc9K5SpsqxqY1xzxEEFHrqELdVRVaN6oo
  BxGddkZ142A0oRUahXboINKtWrRu1NIHiHSpGLdwseeBk2T06DDvIqogMeikKCVMJ039IK+a0bHl
  HlujyrVPdaeemKEWzZoZal/y64L8mQUvTaspf+XaLzsi13yBtN5qKD5rxjziYZeS9UzuLE3CADv0
  pdDV9baXPRNF8DMNuqQaPKD4/wUWi3AoGTFYx6Z9bBZU9fxXdeeRh1RKW2LsT05KTTZf9vSkNCUD
  6KcnpSvp/B+ElB3082UK0HVJx+XwFNBOH0WqgFG7yPyWEFE0mRJgb2NU2BHLf1V37o3IJDW0dtGZ
  SapLJEX9imJJ81/Vh/Q72H0PYs+D354n3YvWcqOfcJFsQaNKg6pGqrs82337mXCAqaqHJe4bS84P
  CQGJjzsOxIKSAz9dKCojCa8r7ZiM/YQhQ+FwMNGffqM6x5ZZXK3ammytw7pWxPrOs+Et88nuLhKU
  zAKhE/VlPgA/QJsly3XcGYtoj6jAHgrgoOvGi2/3xlx6QY/AYhosN69eeWQXSAkcssAD4I9cJiVa
  IA46AN74a4wyQJR+2DufehYq9QZQae0VKvUsVOqHCZV6Hir1+lBp9cOiAJV6XajsiTkJVOq1obIn
  HnNQqdeEyp74y0ClXgsqrb4gSAKVegOo7IVPIwuVRgOotPcKlUYWKo3DhEojD5VGfai0+2FRgEqj
  LlT2xJwEKo3aUNkTjzmoNGpCZU/8ZaDSqAWVdl8QJIFKowFU9sKnmYVKswFUOnuFSjMLleZhQqWZ
  h0qzPlQ6/bAoQKVZFyp7Yk4ClWZtqOyJxxxUmjWhsif+MlBp1oJKpy8IkkCl2QAqe+HTykKl1QAq
  3QZQ2f4yUB2ptCKpdkHRnkXIAaxVH2DdvXMvYK9VF3v3z7cElq3asLx/9nOIbdVE7P2zngFzqxaY
  759tKc5bDXB+3yLY2SbAbtAEjHZtAlpZCK8jlVYk1YObgO5FyDUBdv0mYLR37oUmwK7bBOyfb0kT
  YNduAvbPfq4JsGs2AftnPdME2LWagP2zLW0C7AZNwL5FcLJNgFOrCZBt9SkZp1Tu9inlMIeFTh0s
  7JVFAfCcasDrlTkJqjk1UK1XHnPQ5VRCV782KOKTU4FPvfImBSGnFgj1yKebRRq3JtLkt9qVcag/
  hMMc0rj1kKZHFgWkcesgTY/MSZDGrYU0PfKYQxq3BtL0aYMi0riVSNMjb1KkcWsizYP5lGwoLb2p
  kd5CzB2S6ezuRsZMchlucrbpmrlUpKUoWM0ftnjEEeHek4SE3vG+9onRvciQ0CVzqUdpaEtU8E5g
  imhn+PzXDfZAUtynlogljc81dahpg9Sa1pK24zJxqnyb0hKhFMCGJ4kTEkIX27dGhD25CYlcJc62
  idAXHtHufOZqmwR54RNdTUcdkIAXRV57xcEQe3hJHcyAF5nL8B5mwOT1QWzC28kL6m5dmITxmN7m
  B3zljD4W0zox/uZodD4j8bROaRZ8+zW5a3n4z+Cbkl693DqxNOvhCXl4s0tq7BVLZBjUqZyjBy0J
  xtGgBQlps94Cn9Vb5IK00NlVdENCa2TocVhI5hNzdUHG3wKUJ2pXYSNEnJROi3CadoshoKYetdbg
  fHdyVLIr+q5wNxr0ounXAOZOiZ1QbzfE6Gmx9EgXJsPOkL1A77q3Rgsxzl6+ZQ/VQsIfaZCShkEW
  VtvlpMWWC9HmaF6xF3OV046JsttObqBbuV4zDXdAaRN501vccyXEUr96lInQElX6MClq3MK5gi40
  6aJdE2+/wPtBrrzVrfL84wRWQzjo+GV4pEGqq+5oWryZ4iGbwoZsWutlmSVu4442onmJaSrPw4X/
  Sw+U8THw03UwVchNxN0qWcvK2YeETkITlycHQd3THlFD7lqx+LYzdpmM1nH1xJfe/JO82t49NXyT
  yg3wlphUywP3LC2NpxWuW+1iZGiZuMhgL5P0RXeiJ076kDcqM5M+/PHobbQoPT4tzADRWZrEz02o
  8KeLN9s44x0n74GltMiAPr0Aho7ChUthWJgwTcVG1XzMJEyISUaVfDwykm14fUxE+318GJsrE8Xk
  n96AihM5ZL1Jkbp4DQ4LEsSAfWvy4ktKLZ09HCiwwM+FR0OTU+GkPvITevyh9eTs+LcxG1qlmidj
  rvwH1pEbM8hM3sbmqESsm1UaS/K+NveVDbrGeNTFmSAewnd1kw+rL8IJUe6WiK+bzfr41StNd17C
  WvdSO9ZeTaLwPgavWAxy9J+uKrD7p0jNFbfQBCsfchgtoTZx35Stk3BVffebGkj6z18anZqXr2wN
  /xqQVmRw/Jm8l6Qd0YeOBvwFZIMj9qrYYLbdbCMAA/BTPGcoyY8vP7jNRMIlVQ+UMrkODXZBPw9O
  Ls8GSOrPA+2lSlxf+Ig2vXZi53s2ZBbC365RbiG61EL0g7IQq8ElHn9HC9F3sBD+3qhyCzGyFpK7
  3c04KGspOS8pv+z672UtlV1CmbXw92+VW4tZaS3mQVmL89NaWrcW/h6zcmuxKq3FOihrcX9aC7GW
  9ne5ywyJvw+u3JDsSkOyD8qQRj8NSWJIreyVlRmSQw3JqTQkp9KQHKYxttNtBe77MJzmV/dRw/nB
  7c5rvchZMX5mhZwpaT5SiwMclxaoW1mgbmWBunsr0KY3FD6SAq3c+YW3ImTmAIV5PTwrlk6xhNto
  Ksxd0RBhXtCL5kCYbaIhfKQ2Z2aoEPw1nqg78wY/7AodE+bITtlkBui7zqTSydGyudTiZ49z059t
  aiblTH4NJd1/phBfHM42914EGp+TFtXBZhtl88v5mcjchZWe72fnWJfhXXd3UGbYFS+Aoy8ccLbT
  2T0RJXzoGT70PfFhZPgw9sSHmeHD3BMfVoYPq48T8M1YtDMs2n2c0CxGhdJNxqS7zHzz0Ftw9/3D
  jrPQ7qCbauPMRbWCH61nFINEa8AheWWee3eD9PyHaadc1nzvgrF4UQmU79nusmVJGci2LELfbdc6
  J809f9Y4M2ZslZreKzWDULsCdwHu83ZJC8HlO1KFffzTau5Wp7kj/HrrQdNcLPDOxaYkxGqEtkKX
  1iG0WrmQd9y86Sa4A/xqY1f9W8olU8NDxz7eZoFWz70V3kbQKLcdi1IuwHSizWxHM0pIohr/JqzD
  f73MWuVft30VGGoZSYQhb7/X4b9eZu3qf+QYoykAJSSNdJR+st2ES4/bcjL01muhBGplt2tNTXcb
  NLvWP4JVzovFnQ40TNw40WaFTZmVbBZAHbGXqvjIwQ4KoTstO3thSfIUAN0DnMJh6S6N2htoJG83
  tVkYqaL4t4mMdt/5yEwb6/lpY1tt8Gpf2WPAzau/XANOu+9/PD4NaFq7Lzc9Qg1Y7b7q9Ag1MGr3
  xad+NND+DIJUObrR7mtQe1DOA+cuPl2c/efTKdTRu9PflPFX4Pn3HtpKCpvTsWnZ+sR2PeXjRWYz
  bZo+l5C2VfK0aUtWjwPPslRrZjo4l8yLi9U8FKVuyoVvOr5qzyycT6ZXUs1FUeqmXMxGmuM5M5VI
  kz6/WZONwuRN+dA8MHJslcjDr65U8yBN2pT+yFR12/GIILKZ+Go+SrNoyo9r+MbE0l2cmezhqmp+
  SrNozI9vjWaaq+HMMgs3NVgpSN2UC302sUxP13E+/CRENQvSpE3pmzNHsyf2iBSxOJdYA70KUjfl
  YuqZvj1SJ2nB1udBnrYpB8CaWJPphFQ5PMdcnwN52saW4HgjF3gTrrI1sAV54sbtCFAt06KS5F7Q
  q9GSFKZvysnEBa47skj9ygz5q/koSi1y8fHDh7Ob18/+DwyTHvSnuAAA
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-5cff2d.json: '{"id":"20270115080000000000-5cff2d","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:27004","status":"succeeded","duration":0.0,"read":156,"written":156,"dropped":0,"marked":0,"setAside":0,"tables":{"issues":6,"comments":6,"worklogs":6,"changelog":26,"links":1,"sprint_issues":6,"field_history":48,"projects":1,"users":4,"statuses":7,"fields":41,"boards":1,"sprints":1,"components":1,"versions":1},"requests":14,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-a50681.json: '{"id":"20270115100000000000-a50681","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:27004","status":"succeeded","duration":0.0,"read":11,"written":11,"dropped":0,"marked":16,"setAside":0,"tables":{"issues":2,"comments":1,"worklogs":0,"changelog":1,"links":0,"sprint_issues":0,"field_history":7,"projects":0,"users":0,"statuses":0,"fields":0,"boards":0,"sprints":0,"components":0,"versions":0},"requests":21,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-4eba5e.json: '{"id":"20270115120000000000-4eba5e","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:27004","status":"succeeded","duration":0.0,"read":11,"written":11,"dropped":0,"marked":16,"setAside":0,"tables":{"issues":2,"comments":1,"worklogs":0,"changelog":1,"links":0,"sprint_issues":0,"field_history":7,"projects":0,"users":0,"statuses":0,"fields":0,"boards":0,"sprints":0,"components":0,"versions":0},"requests":20,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: !!binary |
    H4sIAAAAAAACA71aWY+jSNZ971/RqlfPtNmXkuYBA8Zgs9iAMR6NWhAEi1nNYpbR/PcPO2vJ7K76
    OpUzmVbaEjfC1ydO3HvjRET++5dff/10g3WTlMWnz79if7s/V0kFs6SAcjCbPoGyGj897F0VeC0M
    uPZuxhCM/juC/h0lLRT7jCDz3/mpW+Y1rZXksGm9vJq7Fl2WfWuQhecWUBZhEt3dxdAL+tl7/dvo
    5dmTo9bzM9jMrf+en+bnpGm6Z893SwCLNmnHZ7a7tai69rcZq9fAB1YmRFgfInjIYICCbPBw/6Jz
    Xgbw0RPBEIb1aJKGZOgRyPOeTdnVAP7W1dm9J+H7LAxChAzoMMC8Fz3Lrp2d3nuFIUQ9iJCeR/hI
    4IWfvnT6z9fen/o6aVt4J7+tO/jNDGII0qpMiocbEuAooHzcoygyRFn45OaLk5nFPJ95eAszNEIQ
    FPQAGxCA9Cns45ghUZqlgE/TTMiyNIm8CzN9WadZGb2FGZZFPOjTPuEhNBNQHxgzKOuFAEcIPGAw
    AjLY+8RM7BURnLl5AzW4h+MMC1kMhizOkMTHURNAhsQClmJojKVImnkXaubSl74lYnDEo4mQRXEG
    v/sGH0cLQ+MBHkIwJxRNedRbqwztQ4AHoTejR+/eXtLSVPXc7/c3F+HAR0MSx0KEJhnS99APTCgE
    9+Yi46MQJekQC94lasIEZsHvcdK0ZT2+JXpIGgW0x/iIh4QE8D6OHs+DOAx9isV9hCID6l3oqery
    AsGb1ijf9wkqIOaKgyFIODv+OGZ8j/DC4J7PFE0x5LvkVdfM8ustSzdN0Dju0whGePNSynwcLT7q
    4wHLkt68OIWQot+n3LReO1PzFmY8D0cDnKR8hpgDkv7ApTugfcwPKSpEYMiQIfsuzDwqzZsqMAJn
    QgiUxAEWUBD/wETCAO5TCMEAGoWACd6FF7/06jfx4oc4ioUkZGYdCqgAfqTUY4CPURjtBWHI0NQ7
    LtxvS6R590KHFEYCxmP9D0wkmgpYEp9FMIX7aMD470LMvG+qyuKNOycYzgJ9rr8kAQDiEx+4cwIB
    5YcwJDEAWRwD4F24+XIm8BZmQECyNB2EATK/KfwDywwg7kmEzQMKgiD00f8tM798cfRwkhTR84OM
    poewenZUcT/qmJ9QBvny+g35QmxbJzD41kRj96Zvnmv4VST9818Pw0z43P/5Gci8a2vaeWY+389l
    Pl+S2vs9m0Xn5x8JrKJsH9/9BNdk7aBb+4TSoNOsPcdddOuE9U0er/fH9eKYV6N52ghIPYm4Zto8
    6LZ2rFkb8aarE9fvKg8hJMUVui1NHmCQTpOuRMu0UmynolzARfxRG6j9yxj6KdY/SZ4fAgWZ4eOa
    IPfqhRuT3RpXBR5XBx7tOTkQUS7mHJnbSKt+tRKLtXExcATUiUqOlqBN2rSXZEbvcSM0rpc26ppe
    TZvBFGys34YCpYw20RJuvMIcsvGc0csrqPe9UcFc8fRleeVKY2zQzjMJ18mgm5PXsTxkBy9Xti6R
    kUPqSqtg5xTcsOPCAQ+3u708Iki3szNR5Yb1USaif/zjlYT8SOz8kJNb+zR5Wbhg28hQNWHCwTqY
    1kpcBTyVuQuZUjWDwLdLc0+fo6rJybor+fUkWKwy1chyD+f2BpcHYzzZNT9vVhp0a5lE6Wedm5FX
    L7fWsZMp13mU8ViU0gr4Uro6hAKIhXDnM/IgRvXOJjV9v+dyXCVY7tXj/LN0eT7KLE3RUkREe0B1
    e1PUh0I054mwDnazFr1pgRzcMpHkGrNT0chg0ZlTrdENMarsHMhEEpG6GSMH0m6Eg9uQXeqJXZ1w
    pxWe1ug6lKL9bSTWoiNG2VHxF1R3VXh2ggy+XEgs9CegScGFSPVyOHhOHeuwP+goIktbPt3FqGLa
    knXZ4+Ftq11Sn7OPSWhkdSea60Zc5ZbKLRi0a7e8ecgavja7cXTx3VZX7DPNJWEtVCKvlAhnrAa/
    NhogcOeMEQaisc4U7fORfZFUf+FKJns9cxESBUtDgOZO6daRKQ1BF+ANL7WyWIkm3PpVejRm4VDb
    YJcP4o48HKu4UxtV49FxV2uLRpEulLERYi3Be8Kw0lowqGzh36wVOq74xMHRplxednQ1UaWkpaUV
    5M71sKv6DrAGWbXofmsA45ae8+4cYbxH7pnEsBSaAOsle9EPyxyG5yg+xV1aXmc3odbi08mlERo1
    FB1Huv6oBCd+k173EmLzBKmesF0+kWpnBEtBF2w97aDtuXhrFAINjktZSA9idpCJfDjZ1M4AZ8LM
    NYVcMdYV17eKaVnisEfYo9xIJYa5PuXpA70/4JuO9fJjJNGb4bzQvKVNoaXLYlbIcgGmWwsPNyK8
    FIrhsLRsF1mj7oiNTM3CTTnFB2yH3EpJlVsmpm4WYQ5hotMGxV26TRB3c+q3iDNAqXMnvFvdrv72
    SgONiHSquBxwS0ePFCXtIxwPCheLndGwJqPbHLYOtzlV2rDxT0762uz4s4D9SQEXelyAG6Eljiv7
    RDpeoSjA1sylagJUs5Skr80UVYHZkxMjcN36YkZlG+vu5ZZlLGLdZo6ncZ+i5/mb1chzXIkekM1r
    a9Wf5eRPYW62YSm7zf8IprDohsF+Jcwfi7v/d0U0/JE6Q28bXXdMrVlp2u2kZlHy4iia/wVqd2HK
    t1ei/pHs+inmXhU4RpuS5tZNx2Fvkw7MlGqmmCSPazKS02PiZWTi5xcldo7rq1tWl/GUSqvGX6fx
    GQhquwp3IVMWujmwRRqdvy9gHSLG/f41hT0pQA3v9w9e9lnUpOfIg2S2f7la+noC9E25fUrhXUl+
    un/nm+2um+yfXTOhn0n2810vfb1qetJuXd2U9VdFhRI4cRdW35q//OzjLgt90RKWdQ7rLRy/660n
    DKUXwGBdl/lsR16Y5/Gb83jhM+n3aKshKAuQZA9l9+nZcOY5hYFV/hxdmWVfhvoHh0H5BcELu58l
    RfCjhlmAVi3XvhCWz38oLutkekwESrMsO+vuP7TPC/MdOzdnwvOXPt0/xfltc1zEHZRe5dYjWHH3
    Rf/7MGARPCniZ4Ov4S1pkkf+PbN2xRMpL60BBPcbx+CPfWvoBfdbwJf2Z1nyz+/7ALimfE3Hmi7h
    LvKoTgRtTQI3qsl41PUEIQZyRWeLjXlDEYUfLrp67JcZJ+Rcz03Igee/7hb+9ZchX5d98/npIPwz
    +zzgQZxkQf3YXzyyVaeaDttdbGTO1N4QAAJN+4SFx9hcgRLXHLsV12fWWcvH6QKoRq/oHB4PcAVE
    XO887ApPg3M6TLxmLXCX1bCKNq5izHeDVaCdj5ncJi8VLnpFlj4gf70o/AvQ3h20ZY930HoMyk6V
    uINgjcYOiAPA4hnEPubODW7gQoOwfCUP2lxYAlwMbNEjRLBHNSE5dUQ2IMcMFfeXE6n12J5qT5yY
    QFnvXwv46/3dawBfngAbEVBYfY3t7iD5bmHlTid3/J3l/jjMK6exUtKdcmaPa3k9WQA1DDVnJE6p
    rHWQvprJr9dnr0HmgzuyUd1tCWW8REqp5pIqkfxEYpioEHHizlE4xc4130+5RBKlt75sV7p75qQg
    PeEIyemuX4Tbm0WTM+x+63tSz2U7x2NuyAUTD5Msw9hggFSvDik6pgXiROWwFABG3LqWEYFNcepc
    QQOREkGPa9TCa4oCtU9+JCrSqlydj5goxMHjd+g6lkmXPzqRktFpcRNcbRRUhvTJBUtsR4oX9+Eo
    3EKNOJHRzTk7hxwSJNE4eyOXOC2jGxOfVxAy7kBO7XY91wurPDeDVzL7uH37C1av3+d7NA6gQj0J
    XWeo7Ow7bjfPeiu/dh5fXGq9KsrMRy5rwhZR6+g0h3MJVufAlOR0tXY9hdreWPYcOPOzsHYp2W9q
    xZuoRN7LB71HVEdwpln6a+NZGrjXonxxt/SairPRn1Dy1443h2pnuWO3Ahd/gutsP8wRwA+sttMQ
    wV4fDhkZB1mW7fnjSXE2pyPgBrG9moO8cksmqfYYxu0PW7tsp4apdqBQp17fqtQQHnvhWKAxKJQc
    Zn1lLo+LxW6vXW1kndhOBfmjMKt9wNCD5ybL7W7bqTvmYkxmKnRNPS6N5bbpYkG82a7MoqS94Htd
    i+zuXFw6Uh6mJSNg0jGNuyBQfEOum02n1VuhOwYaqnKQRploO/iYV91IvwyvB3zVBCjeuF5sgJu/
    9IfQ4/F9N26Aw+a9UowkelwTHoEOl/hUU4tVvui3J27mQ9U8FGLRApkOxfmmBe1KqVf0xdl0loWj
    4BK6N+CV9OXUUHJYHfDtbTDLg+/FGjDCjrFKl8Pd27hxbZb1YMaU7HUkeOAxSl8jK1gQvLs2Irf0
    i6y0tFOUYXWfj5BagIZthODKKNMOy5yJtCMNraOuhtvShZCKF4oBoSPcCr7d591mLrlrglktBpjq
    SElfsak71UO9qwgdTTY62LIOgi3HUtC0NMAcShqyiXZ96PYtY2+C+irgjqdTtcfiBrUpjZkz7Wx3
    rB3cOfMD9SqnFudHxvnSyZgHTzuKoa4mIoBzue4x3COFwZj3rU3UjegGNeadlIQ46i7U8pO6WMEe
    41ETt8xSjlyTjg+OiVGlPa9V8zzMO6+zZ6jRWOyhfD4L3RYjKnq1abhgjYnUqw4RHtlwX8Luq/9r
    EuHo6LROdIKJYmr9EMyUMiC5fcu2HZ7MQl+9rbaRpGqavMBNojUTN2mn/VxZ5F6tk+EwcX07qX0b
    lFIpnA7q3t2LyX7dR9wqS4BMntzrje26rTnMfo7lZTWXPVXusbw2qWonC361Nra3otEQhWbKZjSt
    LV8yfjHnnbTUEqsgBz8lKYf398BXroWM75xO0BNxMnoml6R4GMqLP1xNkuaPQF0EKS5hR4uqd+Xe
    W80BpXOLZXGh+T7lCUAcSEcyU3hMmJV13EjV4ItYRV3kCJgOsbhzsneYmvO2YZrvX0H445+/ZpYf
    h5+//OeX/wMrp5XNMCYAAA==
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
        type: sqlite
        path: out.db
    pipelines:
      copy:
        input:
          endpoint: api
          datasets: all
        output:
          endpoint: out
        timeLimit: 1800s
