notes: {}
sqlite: !!binary |
  H4sIAAAAAAACA+1d62/bOBL/3r9CyBd3gTTV23Z6PWzaZvdy10cuTfd2tygC2aITbWzJJ9lJe4v9
  349PiZQoiXL0iIEWRUxSlGaGnPkNSVGc84uTn9+daGvvGlwlwf+A9lKz9an74sk5ufBHtI1Db3m1
  inx07d5bppe2CYiv7kCcBFEIL+kvnrw6/fnsvXZ5cfL+48nry7MP7188eX1xenJ5ql2evHp7qh1c
  3QDPv/c28MaNN1uC5EB7GnoroF2e/nqpnV+cvTu5+E371+lvh9o6WINlEJJLh9oChHOgvTqDBGBu
  6X2Ltht6KboPQUzT8xswv11HQcgu3gebECQJzcVgDoI1u7YN/Yi/D/hXHrn2w4snZ+8/nl5capDc
  Bynfv5y8/XT68ekoSJItSEaH7z+9fUv+jP48uAXfDo61zweBf/DlUDtYRJAUKsCZACz9BOb+RJdp
  LVi+AV836BfRx3exh6Bf2fVtvMTX0a/s+jqO/gDzzRV7Dp+X1d98WwNcESdkNZLtauXF5GksLavn
  g2Qew3aGioHr8nnpczfeZpuQx5Jkea2rOeyG64hxkSuTt0MQxcGGNQLNyGp6SRJchwBc0Y7h85X1
  kQ6Ld+AS2T0xWEcxUiRKg89X1k9piCVSib0YhBtGIcvJ6i69GViStqdJWPhHQnoqrTWPAWxiZB+4
  JpdFzwxWAHbEai2q59rnb+GypbfEIImWd9k9fL70pvk22UQrwhZJygSgikKbJMuVGQKrydLyroHs
  bVMt57Ky2rjNorTfuWxV7bTXhQKp0W3BFWpiYnEsgy7QX64toKlcYZRkRscVIIhaRqTFIXi/JbdA
  u8k0KsvJGFksvetrQGqyNCyeRRHGKYiopz+fXhApo9U6CgHjg8vK+nARfGX+htQXCmR3eIsFRLxE
  vKtQKLsTgsR1gBwf1LhgBVvwKgHzKPTJI8qvwlth0+TljMHKC8IgvJY/ruKy/HnIEq6SNTJr/jmS
  Yvn98OoWoeDVEtwB4kVyRXL4n2285JbCP0nLOvavv0aHo3m0/gZ/JvOpNZtN59M5mBkLbw6LTN0c
  P9ONZ4ZzaZjHug7/H+non/G74EZL6+m/jxo4aKhUK6RSXbho7PyZVaSZ8pop0TQndSvbzU0GFFmu
  om7mgLi8rP4s8gkLOFGCaps4mCOs3kQM2LiSUrTq3D1ARQZoMEqakGUevwbeR/HtMrr+roHME8dc
  x3PZchdPTJj5CJyWOu4HwmJvo5xmBrarNuvd4OmNF14DqM/7o843ARnh0Ody2b6VHzcEHbugVGkd
  Rj7NSGvG0SqtSNOl9e685RZkVUlWakVROviNSofIEfe8NNOGa3hc0L0MwttOcLt+so1nY9m8TI6l
  0Taep/aS5SrqMu65rJQ/L74G6YA/y1XUZU/mspVQ5iymCwCmc0t3ppZlALF39Un3UMbmMZ0t4TSZ
  NqlDn+f7mUGlmQp/s4qESXWabdcCu+kjAoAUsod1OSrgjYGQPS3NlNbMqrU1VgIhpxxpZh+wlq5P
  DrKWmjrwUs9dD9jCwmT5iuTjgkC0iN9Ji9e3KFr0IA6OpHZrdW++Ce7o4IskS9aaKlXgkfklvDwJ
  BuqXvdRjIv9ADSZbgZapYI02P64WnUVePFSL7lVDkWHdQC2FoAKk7zTkda4jumaGE/JVQdjXbNSS
  ZkpHJIkwIEnqxiMJNxxJ6hZ61kvATxf5gvpBzPDKkL3C6EIfmr7SrdGfx9V07H3MHjQcnlUtgZcA
  9hKXZkqAn17P3s8JBYV3dP30i7g1g8D9gfYUNSHdFUGkZxmMxSxz5YPULgtlMZQtCrPy5Fs456rm
  dYKRZopgQBlP3/+s4XKYTubxdlUmWaEFCpKlC5Y54dK5nliAVIKVcCuFrChbD8yVCG1FJohCjr+F
  LdYJeTINTFs74iukS2ysgFtH66JLuDZjvWKiid+xDvvDQCnSR88MrI8k7/ke/Hvie9pHD8E26jo8
  kqV9h29ED7iMtDcR96CzUDuPo+sYJElOvZ1jS0W9ZUqgJo/RTJ6P2NfzbFDJqMqS65rRrxh2abfY
  cjGwG0UvRIqSuOhR+A/PmHusW8dmhwIYzQT4D3mlduaPUiZ03RqlvyXsdSuG6Zb1g+nKxXgbhLfF
  LkA3mshMIPxoGJS02TKa3yYauyLKZHapW04qkznKWMNX9tLknVTVFOV5nCY/Ke2WyX6Y/KS0HyYN
  TH48Sn+HMflxWT+Y46Ymb4gmDxPY6oGvzb5pGZj0ZvnTVDSLisYAdrqXlj9NNU5Rnkdp+WgkLxfD
  MPfC8qEARjMBZJZvUM+KfgexfMNK+8GmYtiUJWsfzQPKYzST53Gah1vaLe5+mIdb2g9uA/NwRunv
  MOaROUaHisFYGvdkHtVvqkfXUQhqXnIqi2o0E7Uty+lLQjTMkEto6l0ZVY+yGc1kk9rbdJT+qtpb
  bxJmqzYuldClEhpDmKKuIqq+q6hGM1E7McUuJbRLO9PuxRS7lc1oJpvMFE06mjStHU2xSwknpStE
  JbNe+pmdIAq5SKeJ9Fl0GukHRV2dHjuTY2da+4pA38nRW3rZDNjSHyCSKYiUW/MyDEWRat96sI9D
  mr8aUHsPgL+yYBlxm3fFSj63izxlgH3uoNH3Sm0v+KcNwU+ZTYmySnr0H2C5jEYSQ3OObffYLjG0
  4lV95zGolHtXopd7w70hm+XvD/e2ZA6zP9xPJCPCTrnvYCwoE8w0Jf61P8Ha8axSwaZqSPWa3KwZ
  MuGgo5yWDuqKV/WdHalMAstQQysmgSmRAPnFcgmKV/WH+E32pa7oOfmNFdJdBC07rZSLdPMAna3A
  JkRNd362+8YBYet53QhBfOOf7vwWCtIct5GbFaVbtbtoqJwkfFsZx2S2JwxM2QSwMPdL28+81MfH
  jl1uLm0t86mwbpSxvvOCast8slMnhEZmhTCJfPs74Adom0t1G3fGItrdI7CHCjhIuvSS28GYy45W
  EFjMiuXq1SuP7OgPgUNW+Aj4I8eAiBqIix4Bb/wBFDkgyi4MzqeZh0qzAVQ6g0KlmYdK83FCpVmE
  SlMdKp1+WBSg0lSFyp6Yk0ClqQyVPfFYgEpTESp74i8HlaYSVDp9QZAEKs0GUNkLn1YeKq0GUOkO
  CpVWHiqtxwmVVhEqLXWodPthUYBKSxUqe2JOApWWMlT2xGMBKi1FqOyJvxxUWkpQ6fYFQRKotBpA
  ZS982nmotBtA5XhQqLTzUGk/Tqi0i1Bpq0PluB8WBai0VaGyJ+YkUGkrQ2VPPBag0laEyp74y0Gl
  rQSV474gSAKVdgOo7IVPJw+VTgOonDSAyvZfx6hIZZRJtQuK9ixCAWAddYCdDM69gL2OKvYOz7cE
  lh1lWB6e/QJiO4qIPTzrOTB3lMB8eLalOO80wPmhRXDzLsBt4AKmu7qAVl5cq0hllEn1YBfQvQgF
  F+Cqu4Dp4NwLLsBVdQHD8y1xAa6yCxie/YILcBVdwPCs51yAq+QChmdb6gLcBi5gaBHGeRcwVnIB
  si08FfOU2l08lRwWsHCsgoW9sigA3rge8HplToJqYwVU65XHAnSNa6GrXx0U8Wlcg0+98iYFobES
  CPXI5ySPNBNFpClutavi0HwIhwWkmaghTY8sCkgzUUGaHpmTIM1ECWl65LGANBMFpOlTB0WkmdQi
  TY+8SZFmoog0D+ZTsqG08owten4k95FHZ6duMWbSYwzZZzmjjyylo1aKg/D6YS+POCJcJDBI6A2f
  a58Y3YsMCZ2zlH6YlbZEBe8Epoh2hr9fusQZSIq71BKx1Pl8pAk997VmG62W+o7zNKnzPqUlQhmA
  jU7SJCSEjiRujQgLlgaJXKTJtonQ2Fxodz5LtU2CxGZD58fQBCTgxbHXXncwxB6d0wRT4GXuxJqH
  KTCJG4VVeDt7RtOtC5MyntAjd4CvndFj/lsnxp/5ib7PSDOtU1oEX39JT8kc/RR81bJDM1snlj16
  dEJCpnVJjcUfQ4pBk9pbFIqMYBwtWpKSNu0W+MxuUQrSQt9eoo+mWyNDP+eEZD6xVBdk/C1Az0R+
  FTohkqR0WoTTbFgMATXL6EqT893JUckuaETIblrQi+c3AXw6JXZCs90Qo1+BZZ90YTLs27BnKCJv
  a7QQ4yxmIQsxCAl/oEVaVgZZCLerWYueC9HmaF6wWIfaacdE6aEHo0uY1j6uWQt3QGkTe/NbPHIl
  xLK8fpir0BJVGlIOObfoWkPHIHTh1/BkhMyu2H6QCy+81Z5+mEEzhJOOH0aHBqQadkfT4dUUT9k0
  NmUzWu/LPHEXD7QRzXNMU3saLf0feqCMP58+XQdzjRwX2G0jG3k5+5BwSpWpa+HwKT7slBejYxPB
  p8z8RGLedk8NH7BxCbwVJtXy5DlPy+BpRetW3XyOlo27DI70yHhwJ3riwguJ8JVbeOE/UUYx1Ks+
  YRZWYVjoc5bnw5tzX/iiOOZiNotTntGi4cjTQ0S4kOOFMmGpiA8cXigTamYBwFkJjfTd7AgSPhp3
  fr1KFJM/uJzGzxYeshWaiouEnS8SxEhjWmfUuLDVGopVLYRcS7/MpjGouUU1/sPx9PttLpZ02vL5
  UNHsQnkAaI5KRVhnfoGvGJ2Uu5oLy5ypIAm/3NFpMMxehK80uZMVbjab9fHz54Y5PoJWd2QcG89n
  cXSfgOesBvn8nq7ss2OJiOWK21iC0IccxivYmnh8yN5VcKZePAWBlH/+0uiLdPlbo9GfB8Q7HBzj
  cCNH3maJDM4LjyCLILyJ1msQHyUgvgvm4Iio1xG55UcDgMXnwH9pHMbeOvB/CcD9GcrhWCwvf/p0
  +eni9BAp8Uv+LLFD/Pn/G1Tlb+F2ufz7IQh9PsuinvBlCfjvFsBOg09HYVxo8ZeDL39xO4SEk5NK
  mi093wyOFz8fnJyfHaBm/HxgHOkk9YWv6NIzInY+7EKmSvwRF9WqZEpVyexFlZwGJ2l8V6UWVMnc
  QZX405GqVcnKq1LhzDGrF7Wq+LpRfiTrd7V6kFrVjkZlasUfW1WtVnatWtm9qNX4u1o9frXizxOr
  ViunVq2cXtRq8l2tOlKr9rfNyzSOP+itWuPcWo1ze9G46XeN60PjWtmlK9O4MdW4ca3GjWs1joV1
  SffYheD+IRrW/JA/qmF/cfv9lLuINftn1im5nuErtTi7mtAOmNR2wKS2Ayatd0DTMwoH7oDaPV14
  k0FuZVFYLcRrbdnCTbSN58KKGC0RVhu9+BoIa1i0hK/U5noPFYI/UBMNQF7hqGMwMWOJ/EJQbja/
  6/osC/1esUJbHoqysKjaZstknMkPmKQ7yzSSS6LF5t6LQeMvoMXmYGuYslXr4vpm4ShKz/fzK7er
  6K670yVz7IpHu9HgA5zudHYCRAUfZo4PcyA+rBwf1kB82Dk+7IH4cHJ8OH18296MRTfHotvHt5fl
  qFC5fZjEAGc5HO47O4meRvUWzqBNckfQCnkh+HZ3wCGJ/MtF3VhsN9sUUEeG3H3vgrH4VRWo3o3d
  pWfJGMh7FmGstavNSZ9e/Io4N3lrlZrZKzWLULsAdwEeo3ZJC8HlG2LCPv5p9elOp09H+PXag6q5
  XOI9iU1JiGaENjlX2hB6B7qUD9y8+Sa4A/w7zK7Gt5TLdJ9f8Vh1WPQj+IpzRxD3aIMYh6N/nl2c
  fIKPosa5Y1fkGJgh834VZeRnUT11oy3qc7TJ9vW3jPr8Wz31B4zus7fnzY6Kj2Fne4n45p6WiRsB
  2lSVjFnJy280BDjSxYPzd2gQunuvs6gzkuPl6b7SzBArdx0obwiRxLNpszOyhuLjulhqsR5yK4dm
  ceXQ1RvEhaoKmNjcJOWSjdViQOyfZIahFs1mDyVz1CLd7KFkU7UoOP1I1v6cTyq0aalFyBlA6AfO
  Ij+9P/v3p1Mo+5vTX7WrG+D59x7aKgjdy5XtuObMnXjah/e5zZLZ/YUbKXbL782QXY0Dz3F0Z2GP
  8VNyUdnqeSi7uykXvj32dXfh4OfkvHQ9F2V3N+ViMTXG3nihE2myqHuKbJTe3pQPwwPTsasTefh1
  7noepLc2pT+1ddMde0QQ2ZpoPR+Vj2jKz8TyrZljTvDDZMGB6vmpfERjfnxnujAmBn5YbgldgZWS
  u5tyYS5mju2ZJn4OPx2sZ0F6a1P69mJsuDN3SrpYXNVRQK+Su5tyMfds353qs6xj1XmQ39uUA+DM
  nNl8RkwOr/apcyC/t7EmjL3pBHgzztga6IL85sZ+BOiO7VBJClHKFDxJ6f1NOZlNwGQydYh95abA
  9XyU3S1y8eHdu7PLF0/+D8WjInnFrwAA
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-204faa.json: '{"id":"20270115080000000000-204faa","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:27219","status":"succeeded","duration":0.0,"read":154,"written":154,"dropped":0,"marked":0,"setAside":0,"tables":{"issues":6,"comments":6,"worklogs":6,"changelog":26,"links":1,"sprint_issues":6,"field_history":48,"projects":1,"users":3,"statuses":7,"fields":40,"boards":1,"sprints":1,"components":1,"versions":1},"requests":13,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-fd08d0.json: '{"id":"20270115100000000000-fd08d0","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:27219","status":"succeeded","duration":0.0,"read":11,"written":11,"dropped":0,"marked":16,"setAside":0,"tables":{"issues":2,"comments":1,"worklogs":0,"changelog":1,"links":0,"sprint_issues":0,"field_history":7,"projects":0,"users":0,"statuses":0,"fields":0,"boards":0,"sprints":0,"components":0,"versions":0},"requests":21,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-cb6285.json: '{"id":"20270115120000000000-cb6285","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:27219","status":"succeeded","duration":0.0,"read":11,"written":11,"dropped":0,"marked":16,"setAside":0,"tables":{"issues":2,"comments":1,"worklogs":0,"changelog":1,"links":0,"sprint_issues":0,"field_history":7,"projects":0,"users":0,"statuses":0,"fields":0,"boards":0,"sprints":0,"components":0,"versions":0},"requests":20,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: !!binary |
    H4sIAAAAAAACA71a25KjOLZ976/oqFefaXO/VEQ/YDA22NyMMYaJiQ5JCIPNzVyMYWL+/eDMqurM
    7urTGXmmMiOdEWxti6Ul7a0l7fz3Tz///OmG6yYti0+ff6b+5/FcpRXO0gJr0WT6hMpq+PRk76oI
    tDiS2oeZIij+HwT5D5Ldk9Rngph+w2e3DDTtPs1x04K8mlyLLsu+NWjKSwsqizg9PbpLMIj6qff6
    lwHk2XNHLYAZbqbWf09P03PaNN2L54clwkWbtsML28NaVF37y4QVNPgJqxATIsQEHQsU4rAYPXX/
    yjkvI/zkSVCEIAKe5TEbA4Z46dmUXY3wL12dPTwZCEUcxQQb8XFEgVeeZddOnT684hiTABMsAAwk
    IhB/+uL0n6/en/o6bVv8IL+tO/zNjBKMLlWZFs8DQCI9vQ+JCEMyBui5my+dTCzm+cTDe5jhCYbh
    MEBixCAWctTHMcOSvMghyPNCLIo8S/wQZvqyvmTl6T3MiCIBMOQhAwheiLgPXDOkCGJEEwwdCRSD
    BerHrJkEFCc8cfMOamhA04KIRQrHIi2wzMdRE2GBpSKRE3hK5Fhe+CHUTKnv8p4VQxOAZ2KRpAWa
    g/TU64fRIvB0RMcYTQHFc4B7b5ZhYzHGWJzWHivSNIlf09JU9eT327uTcDRRzdJUTPCswEJAfmBA
    ETSYkgwkMcnyMRX9kFUTpziLfkvSpi3r4T2rh+VJxAMBEoCIGQQ+jh4AMI1jyE2jIzg24n4IPVVd
    njF61x4FIWS4iJkyDkUQsYg/kBkIGBBHj3jmeE5gf0hcdc0kv96zdfMMT9OQJygGTFup8HG0QBLS
    kSiyYNqcYszxPybdtKCdqHkPMwDQZESzHBQYxEH+A7fuiIcUjDkuJnAsTOP7Icw8ZZp3ZWACT4Qw
    JEsjKuIw/YGBRCEacgQjIJ7ESIh+CC+wBPW7eIExTVIxi4VJhyIuwh8p9QQEKY7iQRTHAs/9wI37
    fYE0nV74mKNYJAARfmAg8VwksvQkgjkakpEAfwgx07mpKot3npxwPAn0Kf+yDEIEZD7w5IQiDsY4
    ZimERZpC6Idw8+VO4D3MoIgVeT6KI2L6cPQHphnEPIKIglP6j6IYkv9dZn760tFTJ2lxenmR0fQY
    Vy+uKh5XHdMTKRBffn4hvhDb1imOvjXx1KPpW881/iqS/vmvJ8NE+OT/8g5kOrU17TQznx/3Mp/P
    aQ1+yybR+fl7Aqso26fvfsIqW/vkxjuSPOrMvSNJZ2t/pPomT1TnoM4OeTW4x7VC1OOSNl1PRt3G
    S8z9enmzjFHqtxUgmJUeKN2GZ3c4uoyjpZ/ml0r3/IoLkHSSD+adc16vob/E+ifJ812gN+V012MV
    MbbfzsrOFZqZqi4CdktcO9uKBdTh3Qv0quLdxmVh7r0haDZE9UDfWGg+oU8Cotxsg32u8WwYL1ab
    S7YDRZX0sqR5pr5jfn0j8O+Jku9jb59JzuKZ2J5sw1RGGqnRqOpJFclcFsw0zjBtht7MXYcPT1WT
    s3VXyuqo7EV9rIm5g6f2htbu9nD0ank6VDTkZu8yJcy6IGOvIN+riZ/p14DJkqEoVwsEV5fFLlZQ
    osRbKGj35aneeqxpOY6U0wYjSr++dZx/lhgvR5ldLmK5JJZewqPSjt3UCjLHc7K0CvTwDI8HNc03
    gXwGbu+JG9OOMtoFdEhmYR2aSqIuBpQp5UiVwSrvw3OkE2HoL51OvoXHdDPTF0lcF17i7OQsSG4w
    58uLPuSzGaTnCrZVdpbW5k44qBViDue83BWCvzMBuF01ZWdBLw8Tx45uQIxy3kwI2cmzmlWHzNEW
    1N5fdMN4E6ONk2wreTt01wMSc9JeXdGYNiitDoGgOQfDlxTehGQgKGd4Xp4TvDqLNCF6zNK4MGoC
    hmDwFUXTEsGI2ZO31fWkb1JMbyOyERnnvtFaTR75QBDcKjkGJrDP6Kjx6Lo6m214y5KTf9uJ0e2g
    GySSZF6oTh4uptkUPDgj2kEcPAtLBqFj0nBrWp9zpWURAT1U1i2wquUsNouxEY+HtXPSWkJs2gwx
    8ipgGFca+tE4rud0YSzsNp6rbF4s2lTjpHVVWxFN0MetMBrzZDk0lFCwsbdYC+XGL3cSs7Mdf7zN
    dXAjhLVp00Z4bemsl048tutBgGG60mUEVtm1OigRuyP73T2zV8OgzlVzCA/hmKx2+aXcJEdSPTeH
    E5K5G7vsaW5jcDML0qhU2p45xKNfkz4jpnss3uJSufVUNPpsT3EydQvPzpycFZJxZzpeHA+lipeW
    D+bHHbUJKH0NaW5xuJkTTWp6Y8Yl4s41ZjgRdPo2pS7WNt/IdhYPKlHcsvSqEXZ0DimwYaRQTGzl
    dFk7a47JRc0+bKk3RsSfxeVfJFelpxW8VlrmsPCOrA8KXUee6c4NF5HmXk/72r2QBnJ7dhQUqVPP
    7qlsEys437JMJPY3jcnHwbmQ4fTNapAlqSR3xPqt+enPUu8vYa43cakFzX8JpjLr7nfvjTC/L7z+
    z93KhgMXYrA5XbdCbe4vl267amalvByW7v8DdTBztdsbUX9PEv0l5t5QJMGcUsqtGw93x2N9nOnV
    RDHLHlT2pF0OKcjYFOZnPfEP6jUoq/NwvKwWDVQvSYgUo13E21goC8u9i8XlFA4E0W29bGlIHbFM
    euctyTwtUI0ftQGQfV6aq5fIo3Syfyn7fL2d+aaqPl3wQ+V9enznm+2haby/KgGRn1nx80PLfC0D
    Peuqrm7K+qvaIRmaeYieb81fXvtUZyJftcRlneN6g4fftdAzhhJEOFLrMp/sxCvzNH53Gi9+Icue
    2mqMygKl2ZPq+vRiONOc4mhf/jW6Msu+DPUPHUblFwSv7DBLi+h7DZM4rFqpfSX6Xr4oKet0fJoI
    khdFcdLEf2ifNuMHdmmKhJc/1vj4u5w+niSdpJ3eG5I6oIX02Oh/HwYuome1+mLwNb6lTfoUfy+s
    XfFMymtrhNGjGhj90bfGIHpU6F7bX0TJP3/X6FjloGlRTZdKZ20wRobfj4o0GOlwsKyUYO7sgs9m
    a/dGErp8P1vGoZ9nkpJLvTQSO1n+quT/9bdLvi775vPzJfVn8eWCR0maRfWT9n+KVotrOmp79ogp
    UntbRrB160ttX51E7gh4KbWYU0LRV7XDeEbs7GyktnUtW6mTYTHPeyGeb5runC4BzXc62eo8mZGy
    cz4y7ZDa7A1L0qLW5GP86W2Qvxbx/gY0eICeJO4DtHVGqs6jwpXzC/bZWZdZhB8fkkkBhF0k6KvG
    c5TtKumiTlBFy54GTEvndJVc0cDHR3Cm6u1pm0zquYb6OFNPkisuZv4bAX+trb0F8PkZsH1CQ28u
    SvjM8gwWMCsK48Fyf7hPO6ftSnikQvGgauq4R/yVLtrLQtLhUYXLX9/K5NfS1luQQfSEzFQ2jDkK
    Q1MInsYnHXTnHIkXlhtKOXD9PZyd1oY57o9a17qyddllDnuZnfbjKgj69cVYJ8JG6SY6nTuxc0pB
    di6iswgKLj8w+7zSo6sRSKzGQUYhYeWcuxV7Y2KjZpam4cQbaM5Z+r5eGvtAQjW7wRkhXgceSVl4
    lXdOL0M8kywvKM62PpL9gklOQPJ9f5cw61W/vax0HtpFJLJqRi6hNHMo68RLh2jcSeV9rqDdDZIg
    l6xBwhu46jpHyVcsqcWreLmQNDSEA/NWdp+qY3/D7PX3OR/sHapIsCInZJrvdNJ2mvlWe+vbXhWd
    3rTSXOLLfBJGfTouU1yiRRi5K+2yUAOgc5ubKIaRPz0rasBpsKl1MHKp5mg7qycMX/FHpEiTll3d
    pbeifFX7eUvWWVvPKOVrJ7v3arsPhm6BznDEaubce9qU76K5NQnFU3e7jE2iLMsc+XDU/fXxgKT7
    sr26d20RlEJaORQlObuNV7ZjI1RbVBhjb01q+x4feuVQkAkq9BxnfeXOD7PZ1jGvHqGm07kdywfF
    6Gwk8HcQpPPNdtMZW+Fsj+5F6Zp6mNuPDJcoy5sXaCLJejO5t8yT14XFuWO1+zgXFGp1uEz5JdKh
    rdXNujPrKQwOkUkaEuZJ4bS5QwpUNxaW8XVHL5qIpJsAJDa6wTm8x0CmnW5YI1/Me70YWPKgMoAh
    7+fkWHOzRT7rN0dp4sMwAYmp04wYd0V4M6N2odcL/uyvu/2eJtE5Dm4IlPz52HBaXO3oze3uljsI
    EhPZcSfsy0Cig9uwDjxRBDgTyim6mOkcI+h9TSxwwciBap+CEhZZuTePp4yq+3zA3Aw1YqNEV0Ef
    t1Tmj6x3Msn61NV4UwYYc8lMtzH2lVsht07erRvaVhlhMbvji0WU/JUau2N9r7cVY5Hp2kIb0Seo
    +VAqpnmJKJ9b3bPpjAhx0LeCt47qq0L7wOJqINI2ty7tiTMz9DrRix6cwci4ape9BE92eO40CuDj
    lhO4q0soKCzVnqIBq9xtKcyaUzeQa9IOBmpF+MY2NvOjMVvgnpJJl967pXYKXD7Z+S7FlV5BdtM8
    BIQaAts4DYWDtTBUug3FVPxi3UiRSi25N10ePEXDYxt7KIC3BMLBt3iL6RSXpIz6STRz+p3IvVu2
    6eh0EvvGbbE5rQzjykfblNzo6VVwvfvaEpbZrSXv/lHXAylxlauChHCXVIZPkq7vSLSzwV4cT6vC
    hkLZDO5+I5cCLKZ4Ws3NdF+wd3hhOV9WnAMI1wvLq1YsIImQsM7GXBmCAKzXq9Q8lu2VXnach8at
    1TZVQQYH5+jfmfPN7rlZrlDNUS4CG2B3o1B0kW5Boo+dgvJM2QeEc7Ggu4zUMDpdylxyFpfrZf+G
    a7Knf7qa2Hu6dPzpPz/9L5Thrk2oJQAA
  headwater.yaml: |
    endpoints:
      api:
        type: jira
        url: http://127.0.0.1:1
        auth:
          type: bearer
          token: sample-jira-token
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
