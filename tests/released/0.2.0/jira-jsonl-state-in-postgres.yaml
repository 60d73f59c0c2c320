notes: {}
postgres: !!binary |
  H4sIAAAAAAACA+1bW3Oiyr5/35/CysuaXc6acL/k1H5AQEXlooCKe+2aaqBBFAG5CLpqfffTaEwy
  azIxUydzzstJlYl9of+3X/8vdMeUJ7JodbLwqwdKEKfhlwKWX700CaLw028FBLm3/pqBcv3b585v
  6BOAuID//K9/iDNZsOSOKQ5lVeikWfHUZQm9idz2fPm6hsCvQQnzrz7YgRD6nU//6KCfyO+4URgl
  ZUfTrY5mTyafz/1ZlME4SmCnhM3fx1q2QBH58CsoO2W0g0UJdlmnjsr1udk5pehBSe4L9sTqJGn9
  6Z9/W8FPvWoHEdF29UsXauURLM49/0BSCRNLnr0twWWKqE9sVWsFESSpM5A1eYZkl9DoQnDMjmB2
  FEnWLMVyHkU25akta6Lc0QT1R2t/jfyvBdxf5lvCzOosFGvYwc8diob0q6I1Oz3nsUvTO6qizYWJ
  LT+1heVzWxSQddDcf75tm6sSPt20wRYeX+s+gLiCnU2RJk8Dt2ju4C59D8UyzSLvtYF2gZ8jeSVz
  JZuA3askn2DSrn7pWqexD/MXuFnD2P9aJWUU/xCKl4kBTDz4Otg9gIbiGEHKTdMYguQJvOc99m65
  8ip5jybf4ASh+JsHWnRPWnovvMKdePe4D0tQVsVrFBAjP2eRA8yLKE1uGeRxWgcxDkNkhpfLK5op
  o32iaJb+I1if94PZ+fSbl2bH1otFSYgshlZ8aHseNlEOvuZpXTwg1W2LB76d8+edt45iP4fJ3cMd
  7NO5vi8qYrKxj6okHI2Zl+FggPdjXFlMK2EyXYul8q+7v377QJauY39+6KpxVJQPVYFUehEzSUtY
  PMq4wMf2Emc9LzZcUpOUWt0Ix2jSJ1VJJNVGxGtB8WVcWAsLRRgOenWvJyd9Y2OQmJdHKn20JO2k
  naYDhdNr0giM/aYMq6JWt0VjSjZRjwOJGR1tqqScdY9Y0AVYHNHOgXpdGxncjYB+n+6F1DgWeAVM
  ylnE0NnR+2M6i2dgNxo7VEw3W2fQ8yeLRGgmQtCQwXgyVY4YVk3sGIWipj9XqPBfH2yLMzy8dNf6
  hR8iBLQIsc4IqfW1l1bqQJhJ1tGYeHLjEWvW2E/XwqogDVIqMF7MlEbbHJc+Kfu2DCjZm+KaFC0r
  Km6weYzL082S1mpiypRLQY6gotcfLNUZC0GEfNn3YIi3WzyVMdlucN0eJvkskU1kG2tmF30ZnLrY
  zEmjgZIT9lY2YphU5inX2II6qnyxW1NRSOvmGpvRdiHNnIKutkCu8khY9shtjveDQTg9HKm+vJDD
  eD5yu0y1H4n8CXLkfXfAQ/fkaQN/Q231tJmBRb7WYT3TcUwZjMXtZI2PTHtgbaZkcBhrm60r2PMo
  MOK8ks1+Ifd2lip0Obwqx6I5iwsxN6vj0SEnY31kr1ghCnIpk8VRiglGr3Fzo/AkYRVzUkMV1oph
  XTG0NwPV7ToDk9+vhBAL/XtDguZkVPVDc9D4lU8W4qBU5Ew24djNtnODYIjc9ia7Rp7Qs3m2rtRC
  1UT8OMm1bjEabBhjKK21iKwpw9rmksHEXfdg9fBjT4wWJF6k95sJm52YdKBtU8vfLfazSVZXHm/Q
  WYlPx4ZnHLarXbUKCRHQUy4yrBFLef17fqPP7ncwWIXr5brapnu0TKCV5GnpsBiLGyOdxKp6PvKX
  4nC7nw4wW6RodUlMdidarQz/XtIlW99W0AYOWRqJxHrze0XazuR4plC7ZmkzE8NbUeZOG9E9ztqT
  +nhkWpbcTDF+rhSDlCAclwF6w05n5LDiwW4eDthhs+pq4N5m8NThCSvgBZ/QrS4gjZBMpaSZ3Vu2
  g/Vx50gcuZyHw/S0nhET7JAOVKXk1szBoswmiHTWYIRNNfTXFfIGJbZo4KByTmTVO+zd8Z71NCrU
  mWQzIy0dnzPMYBqSpJ84xHpxNKyTUQ1n44UwXGZaM3SXi+2vcAytV2jj2I8cA9M6hvlCZ3Wqkkyc
  UPNpjZwEM2qwnX2IxxUZhfuJeuiNw4GqaUqXNKnSjJyoPE2RN0F+OI+a2Umoy5Nal346SKXlTJ06
  Uzma9utQ6MWRp9BLZ3/gq2psNmidebrprStPVWpil5tMNlEkN+sb40NSaNiI5dLiaFpjMeXcpD+b
  De61yEroxt3SzEJ0p5472icKOVlUkh7JJ6PmdoPBumnSjdvsTZoV557a9bfkgJhbTD5Jp6CXuoku
  dO+TDSvWW5HyqBm9GJhbOI+4njUfDrLGlYmM2SihZy6obquT6YLLBTAOtrvpr7BKkeUoY/gaFUUF
  3/bZGxNrfbYmjTE1D5fI16Zeb+WbA2Xb6ztgxIwPPL/yF6gt9R1GcYt8BE5MpEyVmV5j6kJanJAL
  0Y6rQSN8sChR4uWwBRiIH2RtcJHCR0lm0uZESIwsTzfQK+8+36HsHLXRJPQ9BkVpZz6i5wsl6iUw
  gv0dw3/HaQvHH2j+AcO+YBi2QlO9Ki/S/O4B51AHTpEU+oN9vq6r+Gjk0hOk+Q7mY3hEIeLf/0E0
  UuBDv5+nu7sH7NJEEpiIY3j3kFRx/Pkuh6iS9CKU5CIeWrZQxIG+lX5PLW0z4ZbV64N+eln50nZR
  bua/7ChqmJXt/PNCGEtgl4XWaR6dWsXgLM/zBMZd+1GUQzwIU+GbH/3U/pbRxxaEUJiNalXoH72e
  IKAUArEFk1amC/M5PERFVBaXVpVchLm0fOi1ibd/HcuRtYEbw0v7mugivSHYMa6mE0UVCRvlqJ4o
  1jqhlFKNjnNdjzCqoXts3B2aBxwbic1GV+f1fSxIO6EWTthMFO/+8/E5AMpsMlSyoNzmx0lhpVlI
  dxvdcI/MCoIx8lhcrlnbbTUZFN1UlI+yad6rpodr1iiqc3OLq55Z0ydOEqr+xgzTcq07m0Mc85h1
  QJHldJxu8RVIRtlRFCSnayqHX+AFzunN1zWSMs2PbzrooX7xAuK+Es0mm1jOsep5G/cE+/G0qUlN
  bHhtomGSjTxmTK/9OI6n4nw5WgyXc09o5HJvNkrPSbkomxKEMJ2N7bQ8FVw28RL1VOtjlWmCeS3N
  E3ztJaMdjOvMvJ93u5OptrexfmQvMijOJRSVPY5tgBPdjyfjSp1wG+NkbqWqyI/3xv24qNaSfLAd
  hcdpuyvWuhba1SrZVLTSnO45iRjMt+vK90euoeTFsNLysVTNfQ1XBcjiXDhuXAJkB9pNg/2M7BU+
  ThYOWBvewb13mwCI5LQ6Dr0Fv6tHyZHG530KUHizWS9zptvbdevxUkD6UDWAQyLsYqdZsjpoftkb
  5T12sxhWlkXi3iZwDh5I2c2yYJQgm5HjQ2OmMxesNc8IKs5KHYF0DsehY/M8gDGX8vsjJXqAG9U5
  1oMJJTp9I3RQYIlTS1uGMZHXuyNkul7BF5K/50anCREvTrQdangeVjkcpw6EzLo7MiBcSIdELKe7
  aojy7T7F9boN3OpYyu6JU7XMm3ySUToeDXVvzC8w4v6YSpq29YkFM2jiE+u40KlLzh76+V4iF0Bn
  csCTBjNMDaQzbWVXvO23OnN9da9sLcENjdWmUggAlxOGY/YmJnmrtF8TJKClxkD5ZRFWR3yIGyjj
  GWALdRJou6Xa7cGaEHGTtMxUCR2TXc8WJsGkdoJXyA4oQ1oBQw2PyRQqq5VUjQkqY3vDQvD7hMwI
  v6TOeTtiMpc6+LxXDMnDoGkviWC+NnteSmoLu5T7K37RV+anjccUesbu4HwGe55M6hUg9nDZLJaz
  k6hZXdLhNSJDVZG8FqvGQhK7hCkMd+lICH9FpXP1wm/7uDYz47RTVByq07yZ2vQCxqPMszWanvfp
  UNnOIxDTkbvbjNaLeX/vpBkq4raDXuH2t+uVJ6llL5gEXJroZsMn23D1XJxWmLyup7/EaHWab+M0
  vJHoXIpTI/RGvN4nJm1BKlZda7eolEpszVbPGwmV7r3RdjJa8fO+0j9ZHm4Y6o4bCKPM6vvbX2Ga
  S672pmWkejgOUsUp5j17SS9Q3Bgho/wPIk63ahr7F8jymDi9I5RaS6JGxXJ/Ou9357vsaC6HEpaf
  ZFIzbdGrxvZas4byQVdR6j/JAEYNRg5yASw9g/72dNJH4f02G6GowTieEIpzrWGmv+K9xxqgIQSu
  N7HleudXY+pkTI2Om3CUqruBOqDFE00Q8ohaRw5KYk7rxX43Pe0GNJWC/mbc052VMPC3SxKjBd1x
  k2B8sFgaAa8eu2BQC/FkAbgDtiHk2UlR4NrgvEHem23x4zbBFmHa3EseQR2qkpM9mxFUlN/6MiN7
  KFwzXVAkCW4v3VAeDXppbzUnZGntn+mw+VqhHXG+CEcxu00OkqMdJZWjXbrLU+MjI8rT4CgdAo1a
  0uFhsVrMdpCiqWIxNXYDQYvZwiTRjqZRjbVjJpNaqKXebmf6v2JvnF+4wjfwdCgveIqDLl+GhqpJ
  J9Lr+6f+aJ35IhM7XYVRNYMix/fmlF2FWbGj8yoV+yfJ4kenHLufQjRekEpjHJd2LqJUqcDHlkml
  blw5Mb0HO6u/XsSjvUPF62OSDnqeO9j2ZoHkraVg4nJKI4f5xKY1fToVdqRK8R8em87KcFOQ+zf8
  BCnBoVRSH+QnhBSfYcObojyfLnwnzJ/X/P/ugUAlxePEtrC6a6e09cIPKjUClWkPlyqtLeis61HD
  tQhqOxXp2roc2qElnrj6cgS7GD1ctqUIUtWfd5fYfv7mt28tyuP5e5JV5RfEAyhgywMXYLwLMTLg
  CI+BvI+WuEzZpX5b0nAYKqx4wNIspANAYWi8SKvcg1+qPEbjlOvy0A8w2mcDnwDteFqVaAE0xiIr
  8RjOkmTgAYp37/76fFfnUVm2/qTMK3iuGmGUtZP//ANVne3Zyx93D38gcbfw/iLBH3ef/7jLQF6i
  bw///uPuS6s2DD8rrS34zsXt7yxGc5BluC/tsUT8pdX2F1QXcizD4xTFUDiDU1/KXfYHKqpaPq5v
  eG/ph8XQ0xB4vE95tMsQH6kfhnAZH+cJiBbxOZ74Wf1cZXifhviAR4Sw4L0auqYZtzTE8xiALutS
  AGM5n/lQBGE0hfEs5nqQYAAP+J/V0FWG92kIaYfHEDvvxtA1Wt5SEQlIkuMhsnTAkxxNfaSKEHAw
  HzB+QLOYz/n0T4PoKsT7dITzDIEBmn+vjs4HbTf1gwGWCnic5EjGJYH3kfrhcBgAj/D9ANAUxYLv
  9IPa37w/vMWs7+IBTRIBxtIoiQD4RzLrIg/Guy7DQRoZlON+1pjfCPJOgyJmicDz32vQb96y3DQs
  zeIeCzgXA1hAeeBDowtNsiRNI48GKEAF/s/q6htB3qcr2iUJz/fp9+rqWh/cUpPruhTjU8hFIGLI
  TX+oC6UAg5Mu8p7QJSjffw3/50Pim5GQpVAkd1mMoADLM9xHMhkwPAMxxvd46HrIpK9u0sfk+Baf
  AJC4T9KMy1Ee47IfG498ziNp3AUAh5ChmNf4vJyy3vQiGETsUThNIt/EQPJDdwYyEUbxPg5JChD4
  q9q8ZNc3gRmQOBHQkONZ2mP8jwUmTrgBxQUoAQUs+wObX14W3DY5xAEbMATtcYB3PzaJ9SDKYAkS
  7Z3AR1HkNTafX6rf4hQGFOmjXURTnoe5FPGxkQ5nCAbFOBzp1IevgvP5eOJtPj2f5lkWSYyhD0N+
  KDyRv3QBRgAX5UQ+R3xfFvz12HE+jnk6A4LZmeu2ELoeBV08Myp6UGnpvzwf+oL91Xr/R+fbnmA9
  1p9ohb/+QpXa+crR4++/e/Dnm49vFIHnq1h/r/+eV6JonqdYVBFe4wj2xDCG/Q45yON+WzAWledB
  6EP/Uj1G/mNZ+INH7p6LyueSEjnG/JWSEuOeS0okexjCvN0qWdSeH0ZJS6k9iru7ZPrnwXWK6m6C
  xTn87upvUe8Tj+3hV5WD8lzfnhXfnn0hvdPMCwueW36eZllrEzRpB9Dyl68IXEJ7sfPc+L5UZV7W
  ZczLEoT5JtsmmKfEEv8ue2O+y1Eo7mUoxp/iHfUyqLDPnpvCn/0j/sIJ4d/udPzldsLPgNsjDs5D
  aOka5AlC8BV/ed6evF7Q3J5Q2u2VwmsH2ht60Nb8dw9n7N16BXEDfTTaAwz1An049gJKAXBdcBN9
  rzzyM+jDsZvoO+/pj4Af/hJ9+Ovgw5mb6CNeog9/iT7sG/ThT+DDvgMf9h342JfYw56wh73EHvaM
  PewZetgL6GHfQg97CT3sG+gR+P8p9K4u9Bl6xAscuUEA+NvQ+/6Rn4Ie8b/m+P4feS+Rh/1a5D3d
  IX5CXysHRAAi0IPma//dcADxp9/evIHfgvc54L/8pwBdmzg/uL1/vqvc/jeAqGumNRMQt51XKGTt
  JXpjpqjCzOmMZafzKfLfQeQxVblB5HHWK0SuG+Vze4n/HfTOF/RvUDvPeZPW+fr+O6g9vT2/QfFp
  3itU2+vj7yDVuqobVNopb4p1vkv/ufMuw10BeoPmddqPBftv3z4WbaozAAA=
files:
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
      ops:
        type: postgres
        url: postgresql://headwater:sample-password@127.0.0.1/released
        schema: ops
    pipelines:
      copy:
        input:
          endpoint: api
          datasets: all
        output:
          endpoint: out
        timeLimit: 1800s
    runtime:
      state: ops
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
  lake/boards/20270115T080000.000Z-cdacea27.jsonl: |
    {"id":"1","name":"ENG board","type":"scrum"}
  lake/changelog/20270115T080000.000Z-40e95b86.jsonl: !!binary |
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
  lake/changelog/20270115T100000.000Z-c598fa95.jsonl: |
    {"id":"20021:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20021:1","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20024:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20024:1","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20028:0","issue_id":"10001","issue_key":"ENG-1","history_id":"20028","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","field":"summary","field_id":"summary","from_id":null,"from_value":"Sample issue 10001","to_id":null,"to_value":"Edit 1","created_at":"2027-01-15T09:58:59Z"}
  lake/changelog/20270115T120000.000Z-19620a59.jsonl: |
    {"id":"20030:0","issue_id":"10002","issue_key":"ENG-2","history_id":"20030","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","field":"summary","field_id":"summary","from_id":null,"from_value":"Sample issue 10002","to_id":null,"to_value":"Edit 2","created_at":"2027-01-15T11:58:59Z"}
    {"id":"20017:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"20017:1","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"20020:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
    {"id":"20020:1","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/comments/20270115T080000.000Z-a833e79b.jsonl: |
    {"id":"20002","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20006","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20010","issue_id":"10003","issue_key":"ENG-3","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20014","issue_id":"10004","issue_key":"ENG-4","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20018","issue_id":"10005","issue_key":"ENG-5","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20022","issue_id":"10006","issue_key":"ENG-6","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
  lake/comments/20270115T100000.000Z-dd2934f3.jsonl: |
    {"id":"20022","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"20029","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Comment 1","restricted_to":null,"created_at":"2027-01-15T09:59:00Z","updated_at":"2027-01-15T09:59:00Z","internal":false}
  lake/comments/20270115T120000.000Z-9f9e800f.jsonl: |
    {"id":"20031","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Comment 2","restricted_to":null,"created_at":"2027-01-15T11:59:00Z","updated_at":"2027-01-15T11:59:00Z","internal":false}
    {"id":"20018","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/components/20270115T080000.000Z-4ee44a31.jsonl: |
    {"id":"10000","project_key":"ENG","name":"API"}
  lake/field_history/20270115T080000.000Z-9dc2cfc3.jsonl: |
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
  lake/field_history/20270115T100000.000Z-39bb25d9.jsonl: |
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
  lake/field_history/20270115T120000.000Z-5b32cdd5.jsonl: |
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
  lake/fields/20270115T080000.000Z-499d36a2.jsonl: |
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
  lake/issues/20270115T080000.000Z-a348f2b0.jsonl: |
    {"id":"10001","key":"ENG-1","url":"http://127.0.0.1:1/browse/ENG-1","project_key":"ENG","type":"Task","summary":"Sample issue 10001","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:54:00Z","updated_at":"2027-01-15T06:20:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10002","key":"ENG-2","url":"http://127.0.0.1:1/browse/ENG-2","project_key":"ENG","type":"Task","summary":"Sample issue 10002","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:55:00Z","updated_at":"2027-01-15T06:20:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10003","key":"ENG-3","url":"http://127.0.0.1:1/browse/ENG-3","project_key":"ENG","type":"Task","summary":"Sample issue 10003","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:56:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10004","key":"ENG-4","url":"http://127.0.0.1:1/browse/ENG-4","project_key":"ENG","type":"Task","summary":"Sample issue 10004","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:57:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10005","key":"ENG-5","url":"http://127.0.0.1:1/browse/ENG-5","project_key":"ENG","type":"Task","summary":"Sample issue 10005","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:58:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10006","key":"ENG-6","url":"http://127.0.0.1:1/browse/ENG-6","project_key":"ENG","type":"Task","summary":"Sample issue 10006","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:59:00Z","updated_at":"2027-01-15T06:03:20Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
  lake/issues/20270115T100000.000Z-d2b19cfc.jsonl: |
    {"id":"10006","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
    {"id":"10001","key":"ENG-1","url":"http://127.0.0.1:1/browse/ENG-1","project_key":"ENG","type":"Task","summary":"Edit 1","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:54:00Z","updated_at":"2027-01-15T09:59:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10007","key":"ENG-7","url":"http://127.0.0.1:1/browse/ENG-7","project_key":"ENG","type":"Task","summary":"Sample issue 10007","description":null,"status":"To Do","status_category":"new","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-15T09:59:00Z","updated_at":"2027-01-15T09:59:00Z","resolved_at":null,"custom":{},"status_id":"10000","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":null,"flagged":false,"components":[],"fix_versions":[],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":null,"security_level":null,"subtask":false}
  lake/issues/20270115T120000.000Z-7058e768.jsonl: |
    {"id":"10002","key":"ENG-2","url":"http://127.0.0.1:1/browse/ENG-2","project_key":"ENG","type":"Task","summary":"Edit 2","description":null,"status":"In Progress","status_category":"indeterminate","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-12T07:55:00Z","updated_at":"2027-01-15T11:59:00Z","resolved_at":null,"custom":{"Sprint":[{"id":1,"name":"ENG Sprint 1","state":"future","boardId":1}]},"status_id":"10001","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":"1","flagged":false,"components":["API"],"fix_versions":["1.0"],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":60,"security_level":null,"subtask":false}
    {"id":"10008","key":"ENG-8","url":"http://127.0.0.1:1/browse/ENG-8","project_key":"ENG","type":"Task","summary":"Sample issue 10008","description":null,"status":"To Do","status_category":"new","priority":"Medium","assignee_id":null,"assignee_name":null,"reporter_id":"712020:8d708768-0000-4000-8000-000000010000","reporter_name":"Ada Sample","parent_id":null,"labels":[],"created_at":"2027-01-15T11:59:00Z","updated_at":"2027-01-15T11:59:00Z","resolved_at":null,"custom":{},"status_id":"10000","type_id":"10002","resolution":null,"creator_id":"712020:8d708768-0000-4000-8000-000000010000","creator_name":"Ada Sample","due_date":null,"story_points":null,"sprint_id":null,"flagged":false,"components":[],"fix_versions":[],"affects_versions":[],"original_estimate_seconds":null,"remaining_estimate_seconds":null,"time_spent_seconds":null,"security_level":null,"subtask":false}
    {"id":"10005","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/links/20270115T080000.000Z-07fe18b7.jsonl: |
    {"id":"20025","type":"Blocks","label":"blocks","source_id":"10001","source_key":"ENG-1","target_id":"10002","target_key":"ENG-2"}
  lake/projects/20270115T080000.000Z-1e0c4ebb.jsonl: |
    {"id":"10000","key":"ENG","name":"Project ENG","type":"software","category":null}
  lake/sprint_issues/20270115T080000.000Z-17015afa.jsonl: |
    {"id":"10001:1:0","sprint_id":"1","issue_id":"10001","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10002:1:0","sprint_id":"1","issue_id":"10002","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10003:1:0","sprint_id":"1","issue_id":"10003","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10004:1:0","sprint_id":"1","issue_id":"10004","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10005:1:0","sprint_id":"1","issue_id":"10005","added_at":"2027-01-15T05:30:00Z","removed_at":null}
    {"id":"10006:1:0","sprint_id":"1","issue_id":"10006","added_at":"2027-01-15T05:30:00Z","removed_at":null}
  lake/sprint_issues/20270115T100000.000Z-e7ec9695.jsonl: |
    {"id":"10006:1:0","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
  lake/sprint_issues/20270115T120000.000Z-10892fcd.jsonl: |
    {"id":"10005:1:0","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
  lake/sprints/20270115T080000.000Z-7b9a56b4.jsonl: |
    {"id":"1","name":"ENG Sprint 1","state":"future","goal":null,"board_id":"1","starts_at":null,"ends_at":null,"completed_at":null}
  lake/statuses/20270115T080000.000Z-e93cce0c.jsonl: |
    {"id":"10000","name":"To Do","category":"new"}
    {"id":"10001","name":"In Progress","category":"indeterminate"}
    {"id":"10002","name":"In Progress","category":"indeterminate"}
    {"id":"10003","name":"In Review","category":"indeterminate"}
    {"id":"10004","name":"Done","category":"done"}
    {"id":"10005","name":"Done","category":"done"}
    {"id":"10006","name":"Cancelled","category":"done"}
  lake/users/20270115T080000.000Z-c44b7daa.jsonl: |
    {"id":"712020:8d708768-0000-4000-8000-000000010000","name":"Ada Sample","email":null,"type":"atlassian","active":true,"key":"712020:8d708768-0000-4000-8000-000000010000"}
    {"id":"712020:cb1f6713-0000-4000-8000-000000010001","name":"Bo Sample","email":null,"type":"atlassian","active":true,"key":"712020:cb1f6713-0000-4000-8000-000000010001"}
    {"id":"712020:26d0e303-0000-4000-8000-000000010002","name":"Cy Sample","email":null,"type":"atlassian","active":true,"key":"712020:26d0e303-0000-4000-8000-000000010002"}
    {"id":"712020:c9739cee-0000-4000-8000-000000010003","name":"Sample Automation","email":null,"type":"app","active":true,"key":"712020:c9739cee-0000-4000-8000-000000010003"}
  lake/versions/20270115T080000.000Z-d26e6378.jsonl: |
    {"id":"10001","project_key":"ENG","name":"1.0","released":false,"release_date":null}
  lake/worklogs/20270115T080000.000Z-322fe614.jsonl: |
    {"id":"20003","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20007","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20011","issue_id":"10003","issue_key":"ENG-3","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20015","issue_id":"10004","issue_key":"ENG-4","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20019","issue_id":"10005","issue_key":"ENG-5","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
    {"id":"20023","issue_id":"10006","issue_key":"ENG-6","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","started_at":"2027-01-15T06:02:20Z","comment":null,"time_spent_seconds":60,"created_at":"2027-01-15T06:03:20Z","updated_at":"2027-01-15T06:03:20Z","restricted_to":null}
  lake/worklogs/20270115T100000.000Z-6f89fbaf.jsonl: |
    {"id":"20023","_deleted_at":"2027-01-15T10:00:00Z","_deleted_reason":"gone"}
  lake/worklogs/20270115T120000.000Z-800904bb.jsonl: |
    {"id":"20019","_deleted_at":"2027-01-15T12:00:00Z","_deleted_reason":"gone"}
