name: jira
profile: jira
require-dbt-version: ">=1.10.0" # for loaded_at_query

flags:
  send_anonymous_usage_stats: false

models:
  jira:
    staging:
      +materialized: view
    marts:
      +materialized: table
