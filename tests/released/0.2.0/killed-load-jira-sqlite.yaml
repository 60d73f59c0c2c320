notes:
  checkpointed: '[["comments", "20002"], ["comments", "20006"], ["comments", "20010"], ["comments", "20014"],
    ["comments", "20018"], ["comments", "20022"], ["issues", "10001"], ["issues", "10002"], ["issues",
    "10003"], ["issues", "10004"], ["issues", "10005"], ["issues", "10006"], ["issues", "10007"], ["issues",
    "10008"], ["issues", "10009"], ["issues", "10010"], ["issues", "10011"], ["issues", "10012"], ["issues",
    "10013"], ["issues", "10014"], ["issues", "10015"], ["issues", "10016"], ["issues", "10017"], ["issues",
    "10018"], ["issues", "10019"], ["issues", "10020"], ["issues", "10021"], ["issues", "10022"], ["issues",
    "10023"], ["issues", "10024"], ["issues", "10025"], ["issues", "10026"], ["issues", "10027"], ["issues",
    "10028"], ["issues", "10029"], ["issues", "10030"], ["issues", "10031"], ["issues", "10032"], ["issues",
    "10033"], ["issues", "10034"], ["issues", "10035"], ["issues", "10036"], ["issues", "10037"], ["issues",
    "10038"], ["issues", "10039"], ["issues", "10040"], ["issues", "10041"], ["issues", "10042"], ["issues",
    "10043"], ["issues", "10044"], ["issues", "10045"], ["issues", "10046"], ["issues", "10047"], ["issues",
    "10048"], ["issues", "10049"], ["issues", "10050"], ["issues", "10051"], ["issues", "10052"], ["issues",
    "10053"], ["issues", "10054"], ["issues", "10055"], ["issues", "10056"], ["issues", "10057"], ["issues",
    "10058"], ["issues", "10059"], ["issues", "10060"], ["issues", "10061"], ["issues", "10062"], ["issues",
    "10063"], ["issues", "10064"], ["issues", "10065"], ["issues", "10066"], ["issues", "10067"], ["issues",
    "10068"], ["issues", "10069"], ["issues", "10070"], ["issues", "10071"], ["issues", "10072"], ["issues",
    "10073"], ["issues", "10074"], ["issues", "10075"], ["issues", "10076"], ["issues", "10077"], ["issues",
    "10078"], ["issues", "10079"], ["issues", "10080"], ["issues", "10081"], ["issues", "10082"], ["issues",
    "10083"], ["issues", "10084"], ["issues", "10085"], ["issues", "10086"], ["issues", "10087"], ["issues",
    "10088"], ["issues", "10089"], ["issues", "10090"], ["issues", "10091"], ["issues", "10092"], ["issues",
    "10093"], ["issues", "10094"], ["issues", "10095"], ["issues", "10096"], ["issues", "10097"], ["issues",
    "10098"], ["issues", "10099"], ["issues", "10100"]]'
sqlite: !!binary |
  H4sIAAAAAAACA+XdW2/TWhYH8Hc+RdSXMhIX7/t20TwUJmKqA4UpZXTOjEaRm+yWQBJHcUJPB/Hd
  Zzv2cpzgZuUcLaRZwEPjffHt7+uvwM7bi9OXr0978+wmDIrxf0Pvrz2dpPbZg7dVw8d8tZhlk8E0
  H5Vtt9mkaVoVYTH4HBbFOJ/FpuTZg+f9l2fnvcuL0/N3py8uz96cP3vw4qJ/etnvXZ4+f9XvHQ0+
  hGx0my3jjMvsahKKo97DWTYNvcv+r5e9txdnr08vfuv90v/tUW8+nofJeFY1Pepdh9kw9J6fxRXE
  0iS7y1fLuim/nYVFPT38EIaf5vl4Bo234+UsFEVdWoRhGM+hbTUb5e35wmiQVW1/efbg7Pxd/+Ky
  F1f3pnO7/3n66n3/3cPjcVGsQnH86Pz9q1fVj+MvR5/C3dFJ799H49HRfx71jq7zuKqyYl0Yh8mo
  iKUvZXPdK9Yvw+/L8rNc/3ouWEj52dW+WkzW7eVnV/t8kX8Mw+UAltMud/Vf3s3DuuN6oqtHsZpO
  s0W1NJju6jcKxXARc44nxrpvu9y53GW2XBXVYqvJ+3sNhvEw3OSwFTt13TmM88V4CSHUha6eWVGM
  b2YhDOoD0y7v7V+ew9tzrGu65lmEeb4oT6R6He3y3v7NOrZrOvc4W4TZEtawKXX1nWRXYVJlX0/G
  yo9FdaSaXsNFiBGX18e6Z6tYLnM8DfFATOfbp+d81J6lVbx3lkUo8snnzTzt8r0zDVfFMp9Wm1VN
  du1AfaLUkWxK910I0BOmuw9N3LxVc5a3il2915nlzXFvFff1bo76VkXnRbcKgzLi6oqDQtlQf7ay
  iJfKYH2XhIuuVVHeoiZ5lXi8eb+qZonXzeaM2pS6NuR6kt3chKonTMfqqzxf36fiHbX/sn9R7WU+
  neezANvRKnYdw+vx7/C8qfpvVXTNkV1fxztesT3XN5Vdc8abxM24fPDFM248jQkOijDMZ6NqEfe3
  xlljNLv7uQjTbDwbz266F7enuXt55ZUwKOblZd1eTkd19/yxdVXeBQeT8DlUT5Gdqu7b/9UyKz7V
  t/9quuvAfv16/Oh4mM/vyo+ra+mtTobZlbxKEhGrZCLd40Q8FuYy8SdJciL1k2T951/tx2j54w88
  h+O5My3PnO/xJF4/4+Hkbwr392xW2pQ6nx6r5YfN/WBT2tN385xplbv6X+WjahPWE/fcvJaL8bC8
  JS9zuH+1au69KX33p0A8X0P5zllFCIXvfqJtv6nC6RRfUMuzon5N3Bz87YryEEPN5kDu1KwPFtSt
  jwsUtpOH2la8UNWKr9kACKhXxxLrBqMwCTv9mrq41PJm19QXd/HNetN195LbBAFXmowByhivSKqY
  ++cvH5efTsTAkxM/col31j8ug36syx++/FEln5RzJbH36SjrvYuHfhJi4e9hMsnrY7J12MyJtic6
  2Ry2/a1J++Lfd/gP20tb76Ws91L+iHspknovVb2X6ofcS13vpa73Uv+Qe+nrvTT1XpofcS8l3H1s
  vZeW315uP22qXyLsPGvaD5XS+DDddjzUrckOBaA5lNv8bvpUzt4ubhy9WVfN5eZZ1iLxN3VbT7g2
  bL+p2+q5ASrU1BL9Y0/CthabOSsR7uxma03gu62FrLaiakltt2prNxpzbdbWYlWvtNSWpKAbGKn1
  AG9BqOnVtk6T/C5loOF+oLTWsocdrV4dqGi17rBhcwpWPPhOLyVwvcBNYfdV5MNyOT95+lRI9yRe
  n0/EiXh6tchvi/AUesRPuOKr+0BvvcxevaTtt8ODf2xd9fYk3o+SZOeV8/jL1z+9+D+1GdgttivL
  9gvP/iwlkqX86bNsv1btz1IhWSqqLBMV4+SYZfvlbX+WGslS//RZtl8R92dpkCzNT59l+0V0f5YW
  ydL+9Fm6OkuHZumQLB1BlvIykXEPmD57fJ2lR7P0SJaeLEvDNMu0zjJFs0yRLFOyLC3PLNe/clq/
  iSf4y3qyP82ynShNxzTNRj4H0AexjxBkaXqmaYJ9BI4fgehHSLI0U6Zpgn4Ezh+B+EcoqjQVU0sK
  8I/AASQQAQlNlqZgmiYISOAEEoiBhCFLUzJNEwwkcAQJREHCkqWpmKYJChI4gwTiIEHmIMXUQQIc
  JHAICURCgkxCiqmEBEhI4BQSiIUEmYUUUwtJsJDELSQRC0kyCymmFpJgIYlbSCIWkmQWUkwtJJu/
  BzrgL4IQC0kyCymmFpJgIYlbSCIWkmQW0kwtJMFCEreQRCwkySykmVpIgoUkbiGJWEiSWUgztZAE
  C0ncQhKxkCSzkGZqIQkWkriFJGIhSWYhzdRCEiwkcQtJxEKSzEKaqYUkWEjiFpKIhSSZhTRTCymw
  kMItpBALKTILaaYWUmAhhVtIIRZSZBbSTC2kwEIKt5BCLKTILKSZWkg1/yrugH8Wh1hIkVnIMLWQ
  Agsp3EIKsZAis5BhaiEFFlK4hRRiIUVmIcPUQgospHALKcRCisxChqmFFFhI4RZSiIUUmYUMUwsp
  sJDCLaQQCykyCxmmFlJgIYVbSCEWUmQWMkwtpMFCGreQRiykySxkmFpIg4U0biGNWEiTWcgwtZAG
  C2ncQhqxkCazkGFqIQ0W0riFNGIhTWSh8vWIaZrN/xE64D8JIRbSmixNphbSYCGNW0gjFtKGLE2m
  FtJgIY1bSCMW0pYsTaYW0mAhjVtIIxbSjixNphbSYCGNW0gjFtKeLE2mFtJgIY1bSCMW0ilZmkwt
  ZMBCBreQQSxkErI0mVrIgIUMbiGDWMgIsjSZWsiAhQxuIYNYyEiyNJlayICFDG4hg1jIkFlIMLWQ
  AQsZ3EIGsZAhs5BgaiHTjJhwwJAJiIUMmYUEUwsZsJDBLWQQCxkyCwmmFjJgIYNbyCAWMmQWEkwt
  ZMBCBreQQSxkyCwkmFrIgIUMbiGDWMiQWUgwtZAFC1ncQhaxkCWzkGBqIQsWsriFLGIhS2YhwdRC
  FixkcQtZxEKWzEKCqYUsWMjiFrKIhSyZhbiOw2fBQha3kEUsZMksJJlayIKFLG4hi1jIkllIMrWQ
  bcaPO2AAOcRClsxCkqmFLFjI4hayiIUsmYW4jiFnwUIWt5BFLGTJLMR1FDkLFrK4hSxiIUtmIa7j
  yDmwkMMt5BALOTILcR1HzoGFHG4hh1jIkVmI6zhyDizkcAs5xEKOzEJcx5FzYCGHW8ghFnJkFuI6
  jpwDCzncQg6xkCOzENdx5BxYyOEWcoiFHJmFuI4j58BCDreQQyzkyCzEdRw514ymfcBw2oiFHJmF
  uI4j58BCDreQQyzkyCzEdRw5BxZyuIUcYiFHZiGu48h5sJDHLeQRC3kyC3EdR86DhTxuIY9YyJNZ
  iOs4ch4s5HELecRCnsxCXMeR82Ahj1vIIxbyZBbiOo6cBwt53EIesZAnsxDXceQ8WMjjFvKIhTyZ
  hbiOI+fBQh63kEcs5MksxHUcOQ8W8riFPGIhT2YhruPI+ea7hQ74ciHEQp7MQlzHkfNgIY9byCMW
  8mQW4jqOXAoWSnELpYiFUjILcR1HLgULpbiFUsRCKZmFuI4jl4KFUtxCKWKhlMxCXMeRS8FCKW6h
  FLFQSmYhruPIpWChFLdQilgoJbMQ13HkUrBQilsoRSyUklmI6zhyKVgoxS2UIhZKySzEdRy5FCyU
  4hZKEQulZBbiOo5cChZKcQuliIVSMgtxHUcubb5p9YCvWkUslJJZiOk4cjGD5rtWD/my1f0aWrcT
  5fl/qqEXF/3Ty37v/fnZP973Y6x/6//aG3wI2eg2W4bF4FO4G2hj5ZX1We/N+Sbyh0fj0dFm/m9m
  LO5mwzC6Z15ozZaHbUFmTGKutVsvZZhPp2G2PHwb7pt7eyvevH59dvnswf8AAdeklCGYAAA=
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-7f89f2.json: '{"id":"20270115080000000000-7f89f2","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:501","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:00:24Z",
      "lastTimestamp": null,
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "issues": {
          "identity": {
            "input.dataset": "8f09be03f82c6e9d",
            "input.mode": "802089a757e5fa40",
            "input.fields": "ce7d0582c6eda5f5",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "ffe1ae05aa4b0daf"
          },
          "written": true,
          "checkpoint": "cbf28640cab2b001"
        },
        "comments": {
          "identity": {
            "input.dataset": "70446eac9d4c5b62",
            "input.mode": "802089a757e5fa40",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "51796cb778f99750"
          },
          "written": true,
          "checkpoint": "cbf28640cab2b001"
        }
      },
      "writing": "60e4e63dfe8e0fb8",
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [],
      "entries": {
        "ingestion:copy:jira_incremental:ENG": {
          "dimension": "project",
          "key": "ENG",
          "lastUpdatedAt": null,
          "cursor": null,
          "projectId": 10000,
          "formerKeys": [],
          "loadedFrom": 0,
          "loadingSince": 1800000000000,
          "reconciled": "",
          "listedTo": 1799994000000,
          "polledAt": null,
          "redoFrom": null,
          "blindFrom": null,
          "sweptAt": 1800000000000,
          "horizon": 1799913600000,
          "held": "AQAAAAAAAAAAAAAAOzAAAAEAAGMAAQARJ2MA",
          "pending": "AQAAAAAAAAAAAAAAOzAAAAEAAOsAAQB1J+sA",
          "revisits": "",
          "unlisted": "",
          "declined": "",
          "unreadable": "",
          "versions": [
            "eF6bNO2suiAjCEw7z8DAuFiC4VADw6X/H/YeYGBgAACHzAnU"
          ]
        },
        "ingestion:copy:jira_rows:issues:9": {
          "children": "eF4l1G1MV2UYBnAsl5q1JEOgMl4S7gSB837+B0ITBMuXQEAURJMSVCI1xemak6mpUEajZmXL6dYs/QL5UrJWurGKWrsvKz/kskwtTV2WOntbST39r4+/7TrXnnOuZ+dUwiKVxA17bMuybPQ3185QuZN0UPLellaV0aSLY2kd5Sp3kR5a2hvfVkkifSQdy5+qMoYMsD1tcLFKMhlizqwM82wKGcOY7qBCJZWMUJJ4oVLl7jhtCxfPjbxV5R7SxrSq65+p3Es66Jx/8w8qY0kXX5a+mqRyH+lh09yBSSpppI9tee0JKulkgIrMjhyVDDLES5/csV4lk4wh2pxsqu4nIwRXek14XJyOBWen5qpkkTa6c5wLKtmkg6qsj/tVhHRRueTX21QeID3ctOpotsp40sfttwxLVckhA2DEFVcllwwx+vIa8+kmkDH09Sw3VXlkhMMnvzbh/DhdCwvKP5isUkDauHG1dKOKRTqYOHhor4pNumg+nb5AxSE9eH+vaFNxSR9FXZ9OV/HIAH9umNSo4pMhspr6fJWAjKEre7epCskIG6pTTDgWp2dhc++yAZWItJGd0j1UpZB0cC65OV+liHQRHth/QuVB0kPTvjPXVIpJHy3f1qnKRDLAvuM9P6lMIkO0heMPqjxExvB9m22qJpMRvhjSacIlcfoWojfOblcpJW28nju2VmUK6aBu3KV1KmWkiyGF659TKSc9VGfk71aZSvpoqHlll8rDZIBd8xrfVXmEDFFy9PwZlWlkDBf/GTRV08kI5zvLTXhGnIGFsz+OO6Qyk7QxufrkGpVHSQcbGybMV6kgXdS/WWAOWUl6GN7Xbl5hFuljmA4sVakiA3zUb5WqVJMhUrMPJ6vUkDEcaOo1VbPJCB+OSjbh2jhDCzUvrLNV5pA2/ijcZEaZSzrw/DbznetIF625p82g9aSHidY7Zu55pA+7bHiRSgMZ4Nq0fxNV5pMhCnrWlqksIGN49vJCU/UYGeH5106Y8MI4Yxa6yrf+pdJI2si7urZQ5XHSwS+DL45SeYJ08fPBPadUFpEejuz97bpKE+lj/3czP1dpJgOs/Op9M9liMkRvUGw2WkLGMHR1lqlaSkYYmbDThFvijMyCO39/WeVJ0iyYM8L8zVpJs2DW4DMqT5Euvilq2aayjPTQkV74lspy0sfW2Rt3qKwgA0ypX22u99NkiB1Hrpn7vJKMwblxyVStIiMUd1SZcNv/NOfC8dSKzP8ARYBeWQ=="
        },
        "ingestion:copy:jira_rows:comments:9": {
          "children": "eF5rO6su2LjUyMDAwOhcouMGgbPqQhCu2bl7h+YePasuDOYaGpzL3cS46Ky6CIRrcm6bodWrs+qiEK7FuZNHYzzPqouBuUZG546r/lsIAIEQJSI="
        },
        "ingestion:copy:jira_rows:mentions:9": {
          "children": "eF5rO6su2HjTSLu0OLWo2Mrc0MjAyMDKIsXcwMLczELXAAh0TUCEBYgAcYHAEESc45XYan9WXYgSzcKUaBahRLMoJZrFyNcMAN0oXho="
        },
        "ingestion:copy:jira_copy": {}
      }
    }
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
          datasets:
          - issues
          - comments
          fields:
          - summary
        output:
          endpoint: out
        timeLimit: 1800s
