jira:
  target: duckdb
  outputs:
    duckdb:
      type: duckdb
      path: jira.duckdb
      schema: analytics # the models go here, apart from headwater's tables
