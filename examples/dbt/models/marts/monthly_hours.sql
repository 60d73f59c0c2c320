select
    cast({{ dbt.date_trunc('month', 'w.started_at') }} as date) as month,
    i.project_key,
    w.author_id,
    max(w.author_name) as person,
    sum(w.time_spent_seconds) / 3600.0 as hours
from {{ ref('stg_jira__worklogs') }} w
join {{ ref('stg_jira__issues') }} i on i.id = w.issue_id
group by 1, 2, 3
