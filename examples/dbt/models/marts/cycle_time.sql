with cycles as (
    select
        issue_id,
        min(case when category = 'indeterminate' then started_at end) as started_at,
        max(case when category <> 'done' then ended_at end) as finished_at
    from {{ ref('stg_jira__status_history') }}
    group by 1
)

select
    i.id as issue_id,
    i.key,
    i.project_key,
    i.type,
    c.started_at,
    c.finished_at,
    extract(epoch from c.finished_at - c.started_at) / 86400 as days
from {{ ref('stg_jira__issues') }} i
join cycles c on c.issue_id = i.id
where i.status_category = 'done' and c.started_at is not null
