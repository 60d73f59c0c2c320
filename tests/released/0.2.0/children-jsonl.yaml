notes: {}
files:
  .headwater/locks/copy.lock: ''
  .headwater/runs/copy/20270115080000000000-6bb819.json: '{"id":"20270115080000000000-6bb819","pipeline":"copy","startedAt":"2027-01-15T08:00:00Z","trigger":"api","kind":"poll","worker":"host:26882","status":"succeeded","duration":0.0,"read":30,"written":30,"dropped":0,"marked":0,"setAside":0,"tables":{"projects":3,"issues":9,"notes":18},"requests":17,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115100000000000-a5ffaa.json: '{"id":"20270115100000000000-a5ffaa","pipeline":"copy","startedAt":"2027-01-15T10:00:00Z","trigger":"api","kind":"sweep","worker":"host:26882","status":"succeeded","duration":0.0,"read":5,"written":5,"dropped":0,"marked":0,"setAside":0,"tables":{"projects":1,"issues":2,"notes":2},"requests":7,"warnings":["projects
    was polled and not swept: a sweep needs a `key`, and an output of tables that can be read back.","issues
    was polled and not swept: a sweep needs a `key`, and an output of tables that can be read back.","notes
    was polled and not swept: a sweep needs a `key`, and an output of tables that can be read back."],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/runs/copy/20270115120000000000-582be1.json: '{"id":"20270115120000000000-582be1","pipeline":"copy","startedAt":"2027-01-15T12:00:00Z","trigger":"api","kind":"poll","worker":"host:26882","status":"succeeded","duration":0.0,"read":5,"written":5,"dropped":0,"marked":0,"setAside":0,"tables":{"projects":1,"issues":2,"notes":2},"requests":8,"warnings":[],"error":null,"heldUntil":null,"outOfTime":false}'
  .headwater/state/copy.json: |
    {
      "version": 2,
      "pipelineId": "copy",
      "updatedAt": "2027-01-15T12:00:00Z",
      "lastTimestamp": "2027-01-15T12:00:00Z",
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
          "written": true,
          "receipt": "{\"folder\":\"lake/projects\",\"parts\":[\".20270115T120000.000Z-673b0eb2.jsonl.copy.tmp\"]}"
        },
        "issues": {
          "identity": {
            "input.path": "b16581eacf6aeabb",
            "input.key": "fc949a4dac6b077d",
            "input.parent": "55028ec145130c07",
            "source.url": "4bb9edf05d7fd2a0",
            "output": "717c901733fca49b"
          },
          "written": true,
          "receipt": "{\"folder\":\"lake/issues\",\"parts\":[\".20270115T120000.000Z-68cb2ffc.jsonl.copy.tmp\"]}"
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
          "receipt": "{\"folder\":\"lake/notes\",\"parts\":[\".20270115T120000.000Z-3737ae6b.jsonl.copy.tmp\"]}"
        }
      },
      "writing": null,
      "sweeps": {
        "last": 1800000000.0,
        "tried": 1800007200.0
      },
      "rejects": [],
      "entries": {
        "http:parent:projects/1": {
          "key": [
            1
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z",
              "digests": {
                "chunks": [
                  [
                    1800014400.0,
                    "2QT5fiS674mW9W4ExK5pl9D3fY+0aTn7NNM3D8y2jZM="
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
              "lastTimestamp": "2027-01-15T12:00:00Z",
              "digests": {
                "chunks": [
                  [
                    1800014400.0,
                    "2QT5fiS674lLfgeP811E5tD3fY+0aTn7SwZV7izX7qA="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:projects/3": {
          "key": [
            3
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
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
              1800014400.0,
              "0Pd9j7RpOfu0Ed2QWxmUpYmbox37fLP2CqGt621eCcs="
            ]
          ],
          "overflowed": false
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
        "http:parent:issues/1/1": {
          "key": [
            1,
            1
          ],
          "version": "DRPe2PkxtUI=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "DPtFKTx81zhe7wU2m1Sc0A=="
                  ],
                  [
                    1800007200.0,
                    "2QT5fiS674nMYFZw98oVOQ=="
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
                    1800000000.0,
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
          "version": "eF5hQB40tGU=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "DPtFKTx81ziBLMSTiyLv8w=="
                  ],
                  [
                    1800014400.0,
                    "2QT5fiS674nwBKWYAcGkuw=="
                  ]
                ],
                "overflowed": false
              }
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
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "2QT5fiS674nnTHRzmlGpzQz7RSk8fNc4i4i20I5Pbnk="
                  ]
                ],
                "overflowed": false
              }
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
                    1800000000.0,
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
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "2QT5fiS674kz+/qXpIOP2gz7RSk8fNc4XDB1ygDzYxQ="
                  ]
                ],
                "overflowed": false
              }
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
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "2QT5fiS674ktgg3Khlul4gz7RSk8fNc4TSsgp45jy7Y="
                  ]
                ],
                "overflowed": false
              }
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
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "2QT5fiS674mR9EklgSeFqgz7RSk8fNc4Ay84ih7yXNI="
                  ]
                ],
                "overflowed": false
              }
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
              "digests": {
                "chunks": [
                  [
                    1800000000.0,
                    "2QT5fiS674l96RhryfM7zwz7RSk8fNc4NG+V0nOTXyw="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:projects/4": {
          "key": [
            4
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:parent:issues/1/4": {
          "key": [
            1,
            4
          ],
          "version": "jAwCUrbMKWY=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800007200.0,
                    "2QT5fiS674kEEE1OLu19LA=="
                  ]
                ],
                "overflowed": false
              }
            }
          }
        },
        "http:parent:projects/5": {
          "key": [
            5
          ],
          "lists": {
            "issues": {
              "lastTimestamp": "2027-01-15T12:00:00Z"
            }
          }
        },
        "http:parent:issues/2/4": {
          "key": [
            2,
            4
          ],
          "version": "Q9fi5C57Hwk=",
          "lists": {
            "notes": {
              "digests": {
                "chunks": [
                  [
                    1800014400.0,
                    "2QT5fiS674mQ+cm+37bl3g=="
                  ]
                ],
                "overflowed": false
              }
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
  lake/.issues.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.notes.headwater: '{"last":1800014400000,"columns":{}}'
  lake/.projects.headwater: '{"last":1800014400000,"columns":{}}'
  lake/issues/20270115T080000.000Z-3731eca1.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":2,"_projects_id":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":5,"_projects_id":1}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":12,"_projects_id":2}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":15,"_projects_id":2}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":8,"_projects_id":1}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":18,"_projects_id":2}
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":22,"_projects_id":3}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":25,"_projects_id":3}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":28,"_projects_id":3}
  lake/issues/20270115T100000.000Z-0a3488c2.jsonl: |
    {"id":1,"updated":"2027-01-15T09:59:00Z","revision":31,"_projects_id":1}
    {"id":4,"updated":"2027-01-15T09:59:00Z","revision":33,"_projects_id":1}
  lake/issues/20270115T120000.000Z-68cb2ffc.jsonl: |
    {"id":1,"updated":"2027-01-15T11:59:00Z","revision":36,"_projects_id":2}
    {"id":4,"updated":"2027-01-15T11:59:00Z","revision":38,"_projects_id":2}
  lake/notes/20270115T080000.000Z-e5b61c26.jsonl: |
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
  lake/notes/20270115T100000.000Z-3a0b3b7e.jsonl: |
    {"id":1,"updated":"2027-01-15T09:59:00Z","revision":32,"_projects_id":1,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T09:59:00Z","revision":34,"_projects_id":1,"_issues_id":4}
  lake/notes/20270115T120000.000Z-3737ae6b.jsonl: |
    {"id":1,"updated":"2027-01-15T11:59:00Z","revision":37,"_projects_id":2,"_issues_id":1}
    {"id":1,"updated":"2027-01-15T11:59:00Z","revision":39,"_projects_id":2,"_issues_id":4}
  lake/projects/20270115T080000.000Z-59efc911.jsonl: |
    {"id":1,"updated":"2027-01-15T05:30:00Z","revision":1}
    {"id":2,"updated":"2027-01-15T05:30:00Z","revision":11}
    {"id":3,"updated":"2027-01-15T05:30:00Z","revision":21}
  lake/projects/20270115T100000.000Z-c587af4a.jsonl: |
    {"id":4,"updated":"2027-01-15T09:59:00Z","revision":35}
  lake/projects/20270115T120000.000Z-673b0eb2.jsonl: |
    {"id":5,"updated":"2027-01-15T11:59:00Z","revision":40}
