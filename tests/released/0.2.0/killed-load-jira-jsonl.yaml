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
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-de8582.json: '{"id":"20270115080000000000-de8582","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:525","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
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
            "output": "717c901733fca49b"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/issues\",\"parts\":[\".20270115T080024.000Z-55d7015a.jsonl.copy.tmp\"]}"
        },
        "comments": {
          "identity": {
            "input.dataset": "70446eac9d4c5b62",
            "input.mode": "802089a757e5fa40",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "62b6d192e802d892"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/comments\",\"parts\":[\".20270115T080024.000Z-5d169d17.jsonl.copy.tmp\"]}"
        }
      },
      "writing": "9bd53d3a85c9dcf9",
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
        type: files
        path: lake
        format: jsonl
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
  lake/.comments.headwater: '{"last":1800000024000,"columns":{}}'
  lake/.issues.headwater: '{"last":1800000024000,"columns":{}}'
  lake/comments/20270115T080024.000Z-5d169d17.jsonl: |
    {"id":"20002","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20006","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20010","issue_id":"10003","issue_key":"ENG-3","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20014","issue_id":"10004","issue_key":"ENG-4","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20018","issue_id":"10005","issue_key":"ENG-5","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20022","issue_id":"10006","issue_key":"ENG-6","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
  lake/issues/20270115T080024.000Z-55d7015a.jsonl: !!binary |
    H4sIAAAAAAACA+3dTW/bRhCA4Xt/RaBzUnN3Z/ZD96K3XppTLwJj064afUGk0gZB/nupGJY8LgIM
    OoA76Ax82hVXXFLvxX4s6ctifbdYLkLXdWHxdvFx+DyPfvrl53fn0em4mUe/T9NheXMTYvmxm3/C
    Mtx8OO7/HIebp+MOx/0fw+20uqye56bPh2Gx3J02m7eL8bTd9sfzY7/228NmeLMex9Pw5umkd8N4
    e1wfpvV+d1kx9dNppKPVbT8ND/vz8zxOH47r/XE9Xcb9OK4fdsOwOl/Si6ldv71s5zgc9sdpOD47
    7jL1/LhDfxx207OjNv2HYXPZ1e1xmDd0t+qnp5nT4e4ys4hdLO+68C7g+y4vY7fsut8W5zON+80n
    suz2NE777WL55evlUq/nPN9HstF5+en5rfq2jf3zi3maeX4td6dhdd7c9ZbON3J12K930/U2zzeU
    XO/9pn94GK7Pu98e9rvh2Yr79V+rT8NxnLdzmevv7+cWxn/Mzy/Vw3rXb1bDOK2381ZW43C7392N
    10vb9uvdevfw3SPm2XnucH5RXjwyD0/nFFab4dOwuXb3YerHj4/Drz98ubYeSeuR2XqUtR69dW/9
    9VtPpPXEbD3JWk9GWu/SnLu3rqV1IK0Ds3WQtQ7eurf++q0jaR2ZraOsdfTWvfXXbz2T1jOz9Sxr
    PXvr3vrrt15I64XZepG1Xv7/rcf3XVxG8N9NFbVeSeuV2XqVtV6ttI7euqLWG2m9MVtvstabldaz
    t66n9dBRS+q4mNSJav+23ETtxWtXVPsLOWXTqcxOQ7BSe/XaFdVO7TRw8TTI9DREK7U3r11R7VRP
    A5dPg8xPQzJSe/L/FdBUO/XTwAXUIBPUAFZqD167otqpoAYuoQaZoQa0Unv02hXVTg01cBE1yBQ1
    ZCu1J69dUe1UUQOXUYPMUYMVR03uqJpqp44auJAaZJIarEhqcknVVDuV1MCl1CCz1GDFUpNbqqLa
    I7XUyLXUKLPUaMVSk1uqptqppUaupUaZpUYrlprcUjXV/uJ9qOw3ososNVqx1OSWqql2aqmRa6lR
    ZqnRiqWCW6qm2qmlRq6lRpmlRiuWCm6pmmqnlhq5lhpllhqtWCq4pWqqnVpq5FpqlFlqtGKp4Jaq
    qXZqqZFrqVFmqdGKpYJbqqbaqaVGrqVGmaVGK5YKbqmaaqeWGrmWGmWWGq1YKrilKqo9UUtNXEtN
    MktNViwV3FI11U4tNXEtNcksNVmxVHBL1VQ7tdTEtdQks9RkxVLBLVVT7S8+1Zf9sb4yS01WLBXd
    UjXVTi01cS01ySw1WbFUdEvVVDu11MS11CSz1GTFUtEtVVPt1FIT11KTzFKTFUtFt1RNtVNLTVxL
    TTJLTVYsFd1SNdVOLTVxLTXJLDVZsVR0S9VUO7XUxLXUJLPUZMVS0S1VUe1ALRW4lgoySwUrlopu
    qZpqp5YKXEsFmaWCFUtFt1RNtVNLBa6lgsxSwYqloluqptqppQLXUkFmqWDDUs9/fvTaFdX+4jtS
    2V+SKrNUACu1u6Vqqp1aKnAtFWSWCmildrdUTbVTSwWupYLMUiFbqd0tVVPt1FKBa6kgs1QoVmp3
    S9VUO7VU4FoqyCwVqpXa3VI11U4tFbiWCjJLhWaldrdURbUjtVTkWirKLBU7K7W7pWqqnVoqci0V
    ZZaKwUrtbqmaaqeWilxLRZmlYrRSu1uqptqppSLXUlFmqWjFUoNbqqbaqaUi11JRZqloxVKDW6qm
    2qmlItdSUWapaMVSg1uqptqppSLXUlFmqWjFUoNbqqbaqaUi11JRZqloxVKDW6qm2qmlItdSUWap
    aMVSg1uqptqppSLXUlFmqWjFUoNbqqLaM7XUzLXULLPUbMVSg1uqptqppWaupWaZpWYrlhrcUjXV
    Ti01cy01yyw1W7HU4JaqqXZqqZlrqVlmqdmKpUa3VE21U0vNXEvNMkvNViw1uqVqqp1aauZaapZZ
    arZiqdEtVVPt1FIz11KzzFKzFUuNbqmaaqeWmrmWmmWWmq1YanRL1VQ7tdTMtdQss9RsxVKjW6qm
    2qmlZq6lZpmlZiuWGt1SFdVeqKUWrqUWmaUWK5Ya3VI11U4ttXAttcgstVix1OiWqql2aqmFa6lF
    ZqnFiqVGt1RNtVNLLVxLLTJLLVYsNbmlaqqdWmrhWmqRWWqxYqnJLVVT7dRSC9dSi8xSixVLTW6p
    mmqnllq4llpkllqsWGpyS9VUO7XUwrXUIrPUYsVSk1uqptqppRaupRaZpRYrlprcUjXVTi21cC21
    yCy1WLHU5JaqqPZKLbVyLbXKLLVasdTklqqpdmqplWupVWap1YqlJrdUTbVTS61cS60yS61WLDW5
    pWqqnVpq5VpqlVlqtWKp4JaqqXZqqZVrqVVmqdWKpYJbqqbaqaVWrqVWmaVWK5YKbqmaaqeWWrmW
    WmWWWq1YKrilaqqdWmrlWmqVWWq1YqnglqqpdmqplWupVWap1YqlgluqptqppVaupVaZpVYrlgpu
    qYpqb9RSG9dSm8xSmxVLBbdUTbVTS21cS20yS21WLBXcUjXVTi21cS21ySy1WbFUcEvVVDu11Ma1
    1Caz1GbFUtEtVVPt1FIb11KbzFKbFUtFt1RNtVNLbVxLbTJLbVYsFd1SNdVOLbVxLbXJLLVZsVR0
    S9VUO7XUxrXUJrPUZsVS0S1VU+3UUhvXUpvMUpsVS0W3VE21U0ttXEttMkttViwV3VL11D6HR2p/
    HHNyfzzyX/f+uNxE766p/3nvfwMfeQ1I6CQBAA==
