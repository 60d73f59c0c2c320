{
 "endpoints": {
  "db": {
   "type": "sqlite",
   "path": "out.db"
  },
  "lake": {
   "type": "files",
   "path": "lake"
  },
  "jira": {
   "type": "jira",
   "url": "http://127.0.0.1:39379",
   "auth": {
    "type": "bearer",
    "token": "sample-jira-token"
   },
   "concurrency": 1
  }
 },
 "pipelines": {
  "db_issues": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "issues"
   },
   "output": {
    "endpoint": "db",
    "table": "issues"
   }
  },
  "db_comments": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "comments"
   },
   "output": {
    "endpoint": "db",
    "table": "comments"
   }
  },
  "db_worklogs": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "worklogs"
   },
   "output": {
    "endpoint": "db",
    "table": "worklogs"
   }
  },
  "db_changelog": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "changelog"
   },
   "output": {
    "endpoint": "db",
    "table": "changelog"
   }
  },
  "db_users": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "users"
   },
   "output": {
    "endpoint": "db",
    "table": "users"
   }
  },
  "lake_issues": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "issues"
   },
   "output": {
    "endpoint": "lake",
    "table": "issues"
   }
  },
  "lake_comments": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "comments"
   },
   "output": {
    "endpoint": "lake",
    "table": "comments"
   }
  },
  "lake_worklogs": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "worklogs"
   },
   "output": {
    "endpoint": "lake",
    "table": "worklogs"
   }
  },
  "lake_changelog": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "changelog"
   },
   "output": {
    "endpoint": "lake",
    "table": "changelog"
   }
  },
  "lake_users": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "ENG"
     ]
    },
    "dataset": "users"
   },
   "output": {
    "endpoint": "lake",
    "table": "users"
   }
  },
  "killed": {
   "input": {
    "endpoint": "jira",
    "filter": {
     "projectKeys": [
      "BIG"
     ]
    },
    "mode": "raw",
    "fields": [
     "summary"
    ]
   },
   "output": {
    "endpoint": "db",
    "table": "big"
   }
  }
 }
}