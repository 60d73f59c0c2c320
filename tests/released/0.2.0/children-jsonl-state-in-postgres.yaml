notes: {}
postgres: !!binary |
  H4sIAAAAAAACA81aXXOiyhZ9n19B8ZJMjWOgAQFvzQNRkvHEj6g4iZlM5TTQKBGBQBNipua/n278
  JNFozjXea82koHt3795rr71oabt6Xa8YTDi4syCGXjAoxgjfWYHvuIPjoxjByBrehRAPjwrMEfnv
  QC9Gn//zqdLRNUNnupXvekNjgjBeNBnaaV2nLcW7IYJ2CjGK7mw4hgNkM8efGPJxbcZ0B66PmWbL
  YJq9er2QtYduiDzXRwxGTy/76LJg7NroDmIGu2MUYzgOmdTFw+yWeQ7IwKp+pvXqBuMH6fHnFzPY
  gZWMEXFKZ582kbvIRXHW8olEpdUNvfN2BFOTSqveazRpIFq1ypzrTb1DYq+S3iut32W0LlOr6k2j
  ZvRnIXf1dk9vVnSmqTU2zX3n2ncxepjaG1rHYK5qxneGzxpqTYJvg8zJnPZnTc0W06g1f2j1nr64
  166X9xWNZIfYfn47N3MQjrfmYIQm65ofoZcg5j4O/EXHNp9jNA528YiD0LXWddAJ3udy7mbu1ofj
  tS4XNKGzT5uGgWejaIU3Q+TZd4mPXW8jFaeGDvIttJ7sFiRdnkcoZQaBh6C/IG9WYzvHFSX+Lki+
  sRLC4twAyu469beiCmyFndUhhjiJ13kgC3lfRh5RFLuBvy0hMzOGLBwNSBpWp681uzqpk1rTaG2i
  dVYPXeb4yArCCVWxIcZhOYQRMSi7cZyg+EQ44WnPb5YwnC3/FAr8rwI788uW2e+156ugKVilv9Jv
  bIH13BjHbPk36wcYZRe2O0CzNmuY+CNy9fMnr3CzT5ErsKBtSI7bLcniCA8GwsXQSzxx8Cx3uiPF
  aVqi0Y0HoSjdT+T+N/YXcR8Q/44XpMhmyxkj/pDP0T5jFvIxC7mYZTMxzyfdR6E62kPMnlrqDKOJ
  05Cf02XMzfMvPzi/ZVxP0o+KGUPTQ+UwCu6RheNpwBGC1pCs+09hFjvr2izxbg1dzyYQZS0ZSOyv
  fSIOTsAq4qAAcog7F5P+oBrxwI73gLjvG987z2PvPHxuLxF3RRdwNenS9EeHYRmfZxn/gmUVpz3o
  XMaKKfT3ETNsploluEmbjyssa8exFPRweM83DlVZIF9Z+TxfCE584aUTw91HZY07qj7yBl109rCi
  JtpEEd2hPLlu1g6VZ5DPcz5m+cvZVduxh/5Tex8x3/TQXycKV+XwSp7tRx+kD3ik+42PVZNpyJu0
  5G4uNmQ7R0J9LS3TmPesLEJeWfJVBkJQuumH54PTfVTZ6PnLycN1WGtdghXGXVdP+cmg+tynGf5I
  9LNFvwB/v0zm80zO7wWqnUsELkdPuFf711hWL/HZhfGk8M9DJKc9MOa7Fqd9I7gVZpYyeKVtjf7Z
  TaoqwY9W+9uhalrMIyHmkLjX0kovMhsXV+9n1ev4Rrqu8616wqt17aPjm1foix3Qr5UgZs9/cuXB
  GBvzTT4tJg7IXzn+Ky8ZPChzHPl3w+57YXkK/hcLK7yRBV4UXynrlXol6k8XUuipVcHpf+Gg4cvN
  ZkOoKhNwf3OgJyjIMw+8YF5bdVypIsnf03c/QdfF3P5ijb8IsukJg4MxT1qNT/o/Yl5+i3o45nl1
  Z4AuFZ7XJbxkXje9+SG7z9fyg3Yo5vF55uXVH51Jw/apyOHz3h7U3z2tN7qGO6k/KumK+q9Bx09P
  icxq1vkoSQ/G0VwNiv9Djs5AnS5nE5W4S1u9lzthy0k43Qbtq6dxL+yPzeBJkJ36Jag8nOMS4FHF
  ijcBuGWRyzdIr5b5e8kRUGDnhjUyM0tNCFWS0CaT2BreXC87lhU1q1XZsp94HtlZZq9qifVincUJ
  HHvELtsuZUmaZzRLnU2wdvEku/bDBBfp210y3jRNsWSLiorIs9lREd27Zv1Z/lnHUkUVija0SiYn
  y3RrGwdJZKFiEnmkXzRNFdkOJ9myYwPIkf4gwWQ86eNEWOIFE6oQmUC0bZbsltPIxZhuiHGUoALZ
  ylnIDanx71vWyd633bLlWxLsCJ3M13/LFm5ZwlJ6Vf55yxYpQhyf4TOtLoLQV5mHSklUS0X6Msor
  UvyLvKwqcknlRSCIvMzJRTwOb8kenK5kSebN2PAlSeHJbtMpQQRNczs28+G0ooiFJHFAQRYvSrzA
  WZz8HvRkXrZUjpcFwbGgqJrvRW8a327YqTJQJBuiXbFb6N5G6IAgOSZUkFziADBt7t3Q8TKSJUUG
  AAiCLCjce6ADtgwkHpaIjcwhS3kvdFl4uyGnmE5JLknybsjN1uH6g3kdxylC4UJS2XL+mUHV0Z43
  TjfPf+jaZ2X9k8jZTEKnX4cK0/ens78v17E8xnlD7bL3yi+FbjkTSYeoAiJ9czS4xYI57ivgOQgU
  qoxxYlkI2cieyqRrz4RtwxB2qZ5L7SSCGK3RTk5ZiiKJfTBAETGAoUvuR65PPYWBR6UwDaJR1jkM
  YlwGJRWA6bQ4IYCxizXSTUsSQZwJeQY8+YpJ5hG4Fd7QGzsKwpBmhFyPIZl8ehkjrNEzquxmnf4K
  S7lRF9XDK1kuH5LpzoGXiTMY+YQc89RGURDNiULPHnr06GHeQNjecuhzY8fH2LbEqiWJhLhMLM+t
  ZElSBKA62xK7Zsh7EstzWxOblcseMiutJFb693nll3kFi7yCXFrzWV2MZVIYM5SmyGagbzNkLEOC
  C3GZgUwWJeOTCGJy9zeRzL8LmRX0manIMYHDTBfE4CHE9FSJMRFDg2NMaI2K7HxlB3CUxf3hfg5d
  EHPNXBYEWGE3mYVTthfE6yHvKghwKKU7XD0oH6tyi8PFRWIpCIjkBpCB3XU/e3iE3vHRm0fzlBfL
  h+fqrwVazXp/w7F+dohJfyZQaTW7Rkcjq2XWeAjp6fplp9bQOn3mQu8zx669g5PZY3+Lk5nVGidz
  Dhbo6f4O/rKT+y3eMps3fWXn+jt4W3zl2uJxYbfGKz1X3sEVVYEtXqjJm2Flh+wFZqfEzQm6xefc
  bHNg/wA5P6zywyMAAA==
files:
  headwater.yaml: |
    endpoints:
      api:
        type: http
        url: http://127.0.0.1:1
        concurrency: 2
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
          path: /projects
          key: id
          statePersistence: &id001
            timestamp:
              queryParam: since
          children:
            issues:
              path: /projects/{projects.id}/issues
              key: id
              statePersistence: *id001
              children:
                notes:
                  path: /projects/{projects.id}/issues/{issues.id}/notes
                  key: id
                  when: parentChanges
        output:
          endpoint: out
          table: projects
        timeLimit: 1800s
    runtime:
      state: ops
  lake/.issues.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.notes.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.projects.headwater: '{"last":1800014400000,"columns":{}}'
  lake/issues/20270115T080000.000Z-8d3f272e.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":2,"_projects_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":5,"_projects_id":1}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":12,"_projects_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":15,"_projects_id":2}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":8,"_projects_id":1}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":18,"_projects_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":22,"_projects_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":25,"_projects_id":3}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":28,"_projects_id":3}
  lake/issues/20270115T100000.000Z-7c9925b9.jsonl: |
    {"id":1,"updated":"2027-01-15T09:59:00Z","revision":31,"_projects_id":1}
    {"id":4,"updated":"2027-01-15T09:59:00Z","revision":33,"_projects_id":1}
  lake/issues/20270115T120000.000Z-97285dae.jsonl: |
    {"id":1,"updated":"2027-01-15T11:59:00Z","revision":36,"_projects_id":2}
    {"id":4,"updated":"2027-01-15T11:59:00Z","revision":38,"_projects_id":2}
  lake/notes/20270115T080000.000Z-b14dc694.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":3,"_projects_id":1,"_issues_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":4,"_projects_id":1,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":6,"_projects_id":1,"_issues_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":7,"_projects_id":1,"_issues_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":9,"_projects_id":1,"_issues_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":10,"_projects_id":1,"_issues_id":3}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":13,"_projects_id":2,"_issues_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":14,"_projects_id":2,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":16,"_projects_id":2,"_issues_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":17,"_projects_id":2,"_issues_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":19,"_projects_id":2,"_issues_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":20,"_projects_id":2,"_issues_id":3}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":23,"_projects_id":3,"_issues_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":24,"_projects_id":3,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":26,"_projects_id":3,"_issues_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":27,"_projects_id":3,"_issues_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":29,"_projects_id":3,"_issues_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":30,"_projects_id":3,"_issues_id":3}
  lake/notes/20270115T100000.000Z-7442e139.jsonl: |
    {"id":1,"updated":"2027-01-15T09:59:00Z","revision":32,"_projects_id":1,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T09:59:00Z","revision":34,"_projects_id":1,"_issues_id":4}
  lake/notes/20270115T120000.000Z-8bf67657.jsonl: |
    {"id":1,"updated":"2027-01-15T11:59:00Z","revision":37,"_projects_id":2,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T11:59:00Z","revision":39,"_projects_id":2,"_issues_id":4}
  lake/projects/20270115T080000.000Z-f09e97ed.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":11}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":21}
  lake/projects/20270115T100000.000Z-de179492.jsonl: |
    {"id":4,"updated":"2027-01-15T09:59:00Z","revision":35}
  lake/projects/20270115T120000.000Z-71a86496.jsonl: |
    {"id":5,"updated":"2027-01-15T11:59:00Z","revision":40}
