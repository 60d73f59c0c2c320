# Fills jira.duckdb, which the dbt project beside it reads.
endpoints:
  jira:
    type: jira
    url: ${JIRA_URL}
    auth: {type: basic, username: "${JIRA_EMAIL}", password: "${JIRA_TOKEN}"}
  db: {type: duckdb, path: jira.duckdb}

pipelines:
  jira:
    input: {endpoint: jira, datasets: all}
    output: {endpoint: db}
