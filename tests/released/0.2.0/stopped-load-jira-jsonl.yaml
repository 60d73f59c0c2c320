notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-d20834.json: '{"id":"20270115080000000000-d20834","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:32525","status":"stopped","duration":3627.0,"read":206,"written":206,"dropped":0,"marked":0,"setAside":0,"tables":{"issues":200,"comments":6},"requests":9,"warnings":[],"error":null,"heldUntil":null,"outOfTime":true}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:30:27Z",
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
          "receipt": "{\"folder\":\"lake/issues\",\"parts\":[\".20270115T083027.000Z-13582baa.jsonl.copy.tmp\"]}"
        },
        "comments": {
          "identity": {
            "input.dataset": "70446eac9d4c5b62",
            "input.mode": "802089a757e5fa40",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "62b6d192e802d892"
          },
          "written": true
        }
      },
      "writing": null,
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
          "held": "AQAAAAAAAAAAAAAAOzAAAAEAAMcAAQARJ8cA",
          "pending": "AQAAAAAAAAAAAAAAOzAAAAEAAIcAAQDZJ4cA",
          "revisits": "",
          "unlisted": "",
          "declined": "",
          "unreadable": "",
          "versions": [
            "eF6bNO2suiAjCEw7z8DAuFiC4VADw6X/H/YeYGBgAACHzAnU"
          ]
        },
        "ingestion:copy:jira_rows:issues:9": {
          "children": "eF4l1nl8jVcaB3BpmSrV2mOdoJLH7r7vfZf7RlH7UG0isa/F2DJaigxKQ2yh9na0GGvtpUkttRUZsdc8Py2KlqGMpVJrxhim03RO7+/P7+fz3PO573me8zvncpHjKmUy11mhUMhC3uCuHVXKkjZa7pwxXKUcGcapuJltVcqTDtIm9d+gUoF0UeFUo3YqFUkPi+IKh6jEkj66dappfluJjKDiQi9JpTIZoGWZH5NVqkRphXD7RskSKlVJCx1SHp1QqUbamNXn2X+qVCfD+KbVxxVUfk86mNr9WHOVONLFnIaTiqjUID0k1ZpZT6Um6eODoy9lqNQiIwimx5qlXiYDeA9yTHHtKO0Q7OVaXyWetLCwnv2jSgJpIyX+SJ6KkGEkD73/gkod0sEzo3MTVOqSLkr97rnKKvVID3j+QVilPumj3N2xZusakBHszh5hlmpIBth18bwpbhRlOIS+bfe1UGlMWvjlYaspKiHSRrPCHRtVLDKMwT/U6Ktikw6cn0eOUQmTLprMO/6aikN6eJLZvL+KS/qIH7TbVfHICOYlrDJL+WSAzNRKpjgSpRPC9Jy3j6kEpIWESguLqiSSNm7EDm6k0oQMw9+29YLKK6SDQZuuFqg0JV2kXeqhKs1ID5vOZN9SaU76GOPX3a7yKhnBlTGWWaoFGeDrmFmmuGWUbgjBsmuLVFqRFpbWr95VpTVpo0ft/IkqbcgwYhIz3ldpSzpIrdlolUo70kXvzh+tVPkD6WFlr/5fqLQnfbTMvXlVpQMZwe3/FZqlXiMD3JzV1hR3jNIL4dr12jtUXicttEi9OFblDdLGlN4N+qgkkWH0XNPY/Mlk0kHx3ZPMJ3QiXTynx4appJAeDueFWqmkkj4qJ+yKVelMRrBtUI5ZqgsZYH/pWFPcNUo/hM5zJ1oq3UgL/0mcaprSnbThuGPMPvcgwxhe/wfT0J6kg2ahz027e5EurDbFm6j0Jj0UdPi1jEof0kfj7HFtVPqSEUy7+6ZZqh8ZYPbiC6b4zSgjIcxrm/VUpT9poeHDcYkqA0gb9wrnl1YZSIZxZ/u6yyp/JB0c2PjvRyqDSBdb//H6SZXBpIdRp/ealg0hfeR4TU2PhpIRFE2PN0sNIwOULLLcFKdFGZgOLn/8ocqfSNPBes+bNBtOmg7GF76r8hYZxvdN0uaovE06mFkjcb3KCNJFVpcpS1RGkh5a90w34/0O6WPJgQIzz6PICOxf8s1So8kATWemmOIxv9H8L5ypnFRLJZ20UKx/R1P8Z9JG92a5ZmPHkmEcLntnk8o40kHR2KSDKuNJFxmflTQf+C7p4eWCJy+qTCB9zP5uqq8ykYzg08pZZp/fI80ZXHPIfGBGlCbbh1QZ1kFlEmlh64C06yqTSRt3mi4Zr5JJhnHwzsNrKlNIBzG3U8w5mkq6mJBa0QzhNNJDwgs3zCBNJ33MkxVmvGeQEeTcWpqrkkUG+LbP5bsqM6M02X776XevqswiLTTP/P6eyvukjQGX645WmU2ae/DeOXPFzCEdvPRTejeVuaSL9E5WMZV5pIc6L+YtVplP+pgcv2e1ygIygtU39g9QWUgGuNjvaUjlgyhNtg+/mXpJ5UPSwt4VyaNU/kLauHVwzX2VRWQYX5U+acL8I9JBiQpDq6l8TLoYmdPgDZXFpIeGD66cUVlC+ph+cW2+ylIygrVVV9VV+SsZ4PLq6xNUlkVpsr1xUq65JZeTFp76+75UWUHaWDs0ydx0K8kwzuQvma6yinRQ7n6i2fbVpIthXTJMUz4hPTgl5pqJXUP6WFbzcVWVtWQE+68WmHavIwMc67XTDMP6KE22j7xWbbDKBtLC+qVx5mGzkbTx85E7XVQ2kWGcKz8NKp+SDiqWETOim0kXwzcPNAO8hfRgPVpgQvUz0pzBKz+Z051Nmts57r45GjlkgLx1m83B+TxKk+2FMVvMC2oraaHO+BzzSNhG2khP6N1PZTsZxumOYw+r7CAdlG1/dovKF6SLof9aUKiyk/Tgbhk4UGUX6WN5VqWeKrvJCPa1q2ZiZA8Z4Ogv3U3W7Y3SZPs7rQtE5UvSwoZXHs5S2Ufa+O/AZ8qr7CfDOL8tbb7KAdJB7K4TJoJySRdvlZprcvJvpIdQSkYdlYOkj8Xji5mQySMj2LMn5rTKITLAoWfbTFY5HKXJ9tHFV5upO0JaWDfykyyVo6SNJ407VVE5RobRJS7bXHzHSQeLqpRqpnKCdHF/VXuz7V+RHrb9uvehyknSR5WzB81s/J2MoEn5IyVVlAzQIjuzhwqiNNn+OLa++cBTpIUaI+qYmfyatPFe6OIMlW9I8+q7ur26ymnSwYLrpdNVzpAu8vt2Ntt+lvSwK2bDXpVvSR9x9S5NVTlHRtAs/4JJpPNkgNbJy8qqXPiNtsn2vh2Tb/0fuTvwYQ=="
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
  lake/.issues.headwater: '{"last":1800001827000,"columns":{}}'
  lake/comments/20270115T080024.000Z-03c2cd81.jsonl: |
    {"id":"20002","issue_id":"10001","issue_key":"ENG-1","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20006","issue_id":"10002","issue_key":"ENG-2","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20010","issue_id":"10003","issue_key":"ENG-3","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20014","issue_id":"10004","issue_key":"ENG-4","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20018","issue_id":"10005","issue_key":"ENG-5","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
    {"id":"20022","issue_id":"10006","issue_key":"ENG-6","author_id":"712020:8d708768-0000-4000-8000-000000010000","author_name":"Ada Sample","body":"Hello","restricted_to":null,"created_at":"2027-01-15T05:46:40Z","updated_at":"2027-01-15T05:46:40Z","internal":false}
  lake/issues/20270115T080024.000Z-45393a0d.jsonl: !!binary |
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
  lake/issues/20270115T083027.000Z-13582baa.jsonl: !!binary |
    H4sIAAAAAAACA+3ZPY/bRhCA4T6/wlBt5zSz3+qDdGmSKo1A3/EujPUFkbrEMPzfQ93Bkm6CAANP
    kQFmoGpXS3KXehvh+bIYHharBSznz+L94lP/eR799MvPH17Hp+NmHv8xTYfV3R1g+XE5f2AFdx+P
    +7/G/u668nDc/9nfT+vLHea56fOhX6x2p83m/WI8bbfd8fzdr932sOnfDeN46t99e/BDP94fh8M0
    7HeXK6ZuOo1vR+v7buqf9uf7vE4fjsP+OEyXcTeOw9Ou79fnY5GpXbe9bOfYH/bHqT/erLtM3a47
    dMd+N92s2nQf+81lV/fHft7Qw7qbvs2cDg+XmQUusXxYwgfA35Zhlepqufx9cX7SuN88v7ns/jRO
    ++1i9eXr5ajXZ57f45uNzpefbl/Vyzb2t4f5NnN7lodTvz5v7vpK5xe5PuyH3XR9zfMLfXPex033
    9NRf77vfHva7/uaKx+Hv9XN/HOftXOa6x8e5hfFf8/NP9TTsus26H6dhO29lPfb3+93DeD3atht2
    w+7pP1fMs/Pc4fyjkG/m4emcwnrTP/eba3cfp2789Dr8+sOXa+9Iekd27yjrHa303rx3Rb0H0ntg
    9x5kvQcTvcc5du9dUe+R9B7ZvUdZ79FK7+C9K+o9kd4Tu/ck6z1Z6R29d0W9Z9J7ZveeZb1nK70H
    711R74X0Xti9F1nvxUrv0XtX1HslvVd271XWe7XSe/LeFfXeSO+N3XuT9d6s9J69dz29w/Jt7y9j
    Vu8vK7+/95fLTfRevHdFvRNfBbavgsxXAaz07r6qqXfiq8D2VZD5KqCV3t1XNfVOfBXYvgoyXwUr
    vgruq5p6J74KbF8Fma+CFV8F91VNvRNfBbavgsxXwYqvgvuqpt6JrwLbV0Hmq2DFV8F9VVPvxFeB
    7asg81Ww4qvgvqqpd+KrwPZVkPkqWPFVcF/V1DvxVWD7Ksh8Faz4KrivKuodia8i21dR5qtoxVfB
    fVVT78RXke2rKPNVtOKr4L6qqXfiq8j2VZT5KlrxVXBf1dQ78VVk+yrKfBWt+Cq6r2rqnfgqsn0V
    Zb6KVnwV3Vc19U58Fdm+ijJfRSu+iu6rmnonvopsX0WZr6IVX0X3VU29E19Ftq+izFfRiq+i+6qm
    3omvIttXUearaMVX0X1VU+/EV5HtqyjzVbTiq+i+qqj3QHw1sH01yHw1WPFVdF/V1Dvx1cD21SDz
    1WDFV9F9VVPvxFcD21eDzFeDFV9F91VNvRNfDWxfDTJfDVZ8Nbivauqd+Gpg+2qQ+Wqw4qvBfVVT
    78RXA9tXg8xXgxVfDe6rmnonvhrYvhpkvhqs+GpwX9XUO/HVwPbVIPPVYMVXg/uqpt6Jrwa2rwaZ
    rwYrvhrcVzX1Tnw1sH01yHw1WPHV4L6qqPdIfDWyfTXKfDVa8dXgvqqpd+Krke2rUear0YqvBvdV
    Tb0TX41sX40yX41WfDW4r2rqnfhqZPtqlPlqtOKr0X1VU+/EVyPbV6PMV6MVX43uq5p6J74a2b4a
    Zb4arfhqdF/V1Dvx1cj21Sjz1WjFV6P7qqbeia9Gtq9Gma9GK74a3Vc19U58NbJ9Ncp8NVrx1ei+
    qql34quR7atR5qvRiq9G91VFvSfiq4ntq0nmq8mKr0b3VU29E19NbF9NMl9NVnw1uq9q6p34amL7
    apL5arLiq9F9VVPvxFcT21eTzFeTFV9N7quaeie+mti+mmS+mqz4anJf1dQ78dXE9tUk89VkxVeT
    +6qm3omvJravJpmvJiu+mtxXNfVOfDWxfTXJfDVZ8dXkvqqpd+Krie2rSearyYqvJvdVTb0TX01s
    X00yX01WfDW5ryrqPRNfzWxfzTJfzVZ8Nbmvauqd+Gpm+2qW+Wq24qvJfVVT78RXM9tXs8xXsxVf
    Te6rmnonvprZvpplvppt+Or5z6r3rqh34quZ7atZ5qs5WundfVVT78RXM9tXs8xXc7LSu/uqpt6J
    r2a2r2aZr+ZspXf3VU29E1/NbF/NMl/NxUrv7quaeie+mtm+mmW+mquV3t1XNfVOfDWzfTXLfDU3
    K727ryrqvRBfLWxfLTJfLUsrvbuvauqd+Gph+2qR+WoBK727r2rqnfhqYftqkflqQSu9u69q6p34
    amH7apH5arHiq+C+qql34quF7atF5qvFiq+C+6qm3omvFravFpmvFiu+Cu6rmnonvlrYvlpkvlqs
    +Cq4r2rqnfhqYftqkflqseKr4L6qqXfiq4Xtq0Xmq8WKr4L7qqbeia8Wtq8Wma8WK74K7quKeq/E
    VyvbV6vMV6sVXwX3VU29E1+tbF+tMl+tVnwV3Fc19U58tbJ9tcp8tVrxVXBf1dQ78dXK9tUq89Vq
    xVfRfVVT78RXK9tXq8xXqxVfRfdVTb0TX61sX60yX61WfBXdVzX1Tny1sn21yny1WvFVdF/V1Dvx
    1cr21Srz1WrFV9F9VVPvxFcr21erzFerFV9F91VNvRNfrWxfrTJfrVZ8Fd1XFfXeiK82tq82ma82
    K76K7quaeie+2ti+2mS+2qz4Krqvauqd+Gpj+2qT+Wqz4qvovqqpd+Krje2rTearzYqvBvdVTb0T
    X21sX20yX21WfDW4r2rqnfhqY/tqk/lqs+KrwX1VU+/EVxvbV5vMV5sVXw3uq5p6J77a2L7aZL7a
    rPhqcF/V1Dvx1cb21Sbz1WbFV4P7qqbeia82tq82ma82K74a3Ff19I7Lt776Oub0/rryu3t/vdxE
    7+6r/3vv/wBI8IM4wCUBAA==
