# The same Jira issues into each SQL database, each format of files, a Delta table and another API.
x-issues: &issues
  endpoint: jira
  filter: {projectKeys: [ENG, OPS]}

endpoints:
  jira:
    type: jira
    url: ${JIRA_URL}
    auth: {type: basic, username: "${JIRA_EMAIL}", password: "${JIRA_TOKEN}"}
  sqlite: {type: sqlite, path: jira.db}
  duckdb: {type: duckdb, path: jira.duckdb}
  postgres: {type: postgres, url: "${POSTGRES_URL}", schema: jira}
  jsonl: {type: files, path: jsonl, format: jsonl}
  csv: {type: files, path: csv, format: csv}
  parquet: {type: files, path: parquet, format: parquet}
  delta: {type: delta, path: delta}
  hook: {type: http, url: "${HOOK_URL}"}

pipelines:
  sqlite: {input: *issues, output: {endpoint: sqlite, table: issues}}
  duckdb: {input: *issues, output: {endpoint: duckdb, table: issues}}
  postgres: {input: *issues, output: {endpoint: postgres, table: issues}}
  jsonl: {input: *issues, output: {endpoint: jsonl, table: issues}}
  csv: {input: *issues, output: {endpoint: csv, table: issues}}
  parquet: {input: *issues, output: {endpoint: parquet, table: issues}}
  delta: {input: *issues, output: {endpoint: delta, table: issues}}
  hook: {input: *issues, output: {endpoint: hook, path: /issues, batchSize: 100}}
