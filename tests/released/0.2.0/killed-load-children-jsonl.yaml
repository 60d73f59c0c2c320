notes:
  checkpointed: '[["issues", 1, 1], ["issues", 1, 2], ["issues", 1, 3], ["issues", 2, 1], ["issues", 2,
    2], ["issues", 2, 3], ["issues", 3, 1], ["issues", 3, 2], ["issues", 3, 3], ["notes", 1, 1, 1], ["notes",
    1, 1, 2], ["notes", 1, 2, 1], ["notes", 1, 2, 2], ["notes", 1, 3, 1], ["notes", 1, 3, 2], ["projects",
    1], ["projects", 2], ["projects", 3]]'
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-7596a1.json: '{"id":"20270115080000000000-7596a1","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:28303","status":"running","duration":0.0,"read":0,"written":0,"dropped":0,"marked":0,"setAside":0,"tables":{},"requests":0,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T08:00:36Z",
      "lastTimestamp": "2027-01-15T08:00:00Z",
      "lastID": null,
      "config": "headwater.yaml",
      "tables": {
        "projects": {
          "identity": {
            "input.path": "bbb46d489e200f9e",
            "input.key": "fc949a4dac6b077d",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "04a613ba9aeb24dd"
          },
          "written": true
        },
        "issues": {
          "identity": {
            "input.path": "b16581eacf6aeabb",
            "input.key": "fc949a4dac6b077d",
            "input.parent": "55028ec145130c07",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "717c901733fca49b"
          },
          "written": true
        },
        "notes": {
          "identity": {
            "input.path": "235fba8e76022bd0",
            "input.key": "fc949a4dac6b077d",
            "input.parent": "17e7587222337380",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "2d7251a64bb70ec8"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/notes\",\"parts\":[\".20270115T080036.000Z-53bf5960.jsonl.copy.tmp\"]}"
        }
      },
      "writing": "4d4de68d0f135423",
      "sweeps": {
        "last": 1800000000.0
      },
      "rejects": [],
      "entries": {
        "http:parent:projects/1": {
          "key": [
            1
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T08:00:06Z",
              "behind": 3,
              "digests": {
                "chunks": [
                  [
                    1800000006.0,
                    "2QT5fiS674lK3L501gOwzwz7RSk8fNc4VzMLDFNExhA="
                  ],
                  [
                    1800000006.0,
                    "AvLCMTYbbjuYz2IgA91GGA=="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:projects/2": {
          "key": [
            2
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T08:00:09Z",
              "behind": 3,
              "digests": {
                "chunks": [
                  [
                    1800000009.0,
                    "2QT5fiS674kI5dcZOSS5Ygz7RSk8fNc4CkyzTEdk+XE="
                  ],
                  [
                    1800000009.0,
                    "AvLCMTYbbjvc1yd5gbRKhQ=="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:table:projects": {
          "reach": {},
          "key": [
            "id"
          ],
          "children": [
            "issues"
          ]
        },
        "http:digests": {
          "chunks": [
            [
              1800000000.0,
              "2QT5fiS674lSlQVHot/6egz7RSk8fNc44BwoSr8dPlY="
            ],
            [
              1800000000.0,
              "AvLCMTYbbjv0L71TzNnBgQ=="
            ]
          ],
          "overflowed": false
        },
        "http:progress": {
          "behind": 3
        },
        "http:table:issues": {
          "reach": {},
          "key": [
            "_projects_id",
            "id"
          ],
          "children": [
            "notes"
          ]
        },
        "http:table:notes": {
          "reach": {}
        },
        "http:round": {
          "started": 1800000000.0,
          "tables": {
            "projects": {
              "stage": "done",
              "listing": true,
              "begun": true
            },
            "issues": {
              "stage": "done",
              "listing": true,
              "begun": true
            },
            "notes": {
              "listing": true,
              "begun": true,
              "reached": "issues/2/1",
              "underWay": [
                "issues/2/1"
              ]
            }
          }
        },
        "http:parent:projects/3": {
          "key": [
            3
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T08:00:18Z",
              "behind": 3,
              "digests": {
                "chunks": [
                  [
                    1800000018.0,
                    "2QT5fiS674m+66veM5GCtgz7RSk8fNc4vCAES1KjpnE="
                  ],
                  [
                    1800000018.0,
                    "AvLCMTYbbjv7b7t+xNw58Q=="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:issues/1/1": {
          "key": [
            1,
            1
          ],
          "version": "ABJIcZjcnnk=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800000024.0,
                    "2QT5fiS674mx0qHqZ0wyywz7RSk8fNc4Xu8FNptUnNA="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:issues/1/2": {
          "key": [
            1,
            2
          ],
          "version": "7+FWQfdhnxQ=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800000027.0,
                    "2QT5fiS674mZUeJ/80D0twz7RSk8fNc4dvn2wqtkEnM="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:issues/2/1": {
          "key": [
            2,
            1
          ],
          "version": "zpUSIonD5Rc=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/2/2": {
          "key": [
            2,
            2
          ],
          "version": "fKyYgDr12ds=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/1/3": {
          "key": [
            1,
            3
          ],
          "version": "CfQgRPs8b3Y=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800000030.0,
                    "2QT5fiS674naNwACoZwNvwz7RSk8fNc4Qss5oUtpj1M="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:issues/2/3": {
          "key": [
            2,
            3
          ],
          "version": "2p26ZYpGgBY=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/3/1": {
          "key": [
            3,
            1
          ],
          "version": "HIzWoN3c6Jw=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/3/2": {
          "key": [
            3,
            2
          ],
          "version": "K3fsKlwyTik=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
        },
        "http:parent:issues/3/3": {
          "key": [
            3,
            3
          ],
          "version": "7bubGySv3Dk=",
          "lists": {
            "notes": {
              "unread": "changed"
            }
          }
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
        type: files
        path: lake
        format: jsonl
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
  lake/.issues.headwater: '{"last":1800000024001,"columns":{}}'
  lake/.notes.headwater: '{"last":1800000036000,"columns":{}}'
  lake/.projects.headwater: '{"last":1800000006001,"columns":{}}'
  lake/issues/20270115T080015.000Z-d9f88fec.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":2,"_projects_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":5,"_projects_id":1}
  lake/issues/20270115T080018.000Z-5729e576.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":12,"_projects_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":15,"_projects_id":2}
  lake/issues/20270115T080024.000Z-09570c81.jsonl: |
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":8,"_projects_id":1}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":18,"_projects_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":22,"_projects_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":25,"_projects_id":3}
  lake/issues/20270115T080024.001Z-835de377.jsonl: |
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":28,"_projects_id":3}
  lake/notes/20270115T080030.000Z-1cd39f0a.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":3,"_projects_id":1,"_issues_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":4,"_projects_id":1,"_issues_id":1}
  lake/notes/20270115T080036.000Z-53bf5960.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":6,"_projects_id":1,"_issues_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":7,"_projects_id":1,"_issues_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":9,"_projects_id":1,"_issues_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":10,"_projects_id":1,"_issues_id":3}
  lake/projects/20270115T080006.000Z-c2a35fb8.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":11}
  lake/projects/20270115T080006.001Z-4fd0b994.jsonl: |
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":21}
