with work as (
    select
        s.id as sprint_id,
        m.issue_id,
        s.starts_at,
        s.completed_at,
        greatest(min(m.added_at), s.starts_at) as entered_at,
        max(coalesce(m.removed_at, s.completed_at)) >= s.completed_at as stayed
    from {{ ref('stg_jira__sprints') }} s
    join {{ ref('stg_jira__sprint_issues') }} m on m.sprint_id = s.id
    join {{ ref('stg_jira__issues') }} i on i.id = m.issue_id
    where m.added_at < s.completed_at
        and (m.removed_at is null or m.removed_at > s.starts_at)
        and i.subtask is not true
    group by 1, 2, 3, 4
)

select
    w.sprint_id || ':' || w.issue_id as id,
    w.sprint_id,
    w.issue_id,
    w.entered_at = w.starts_at as planned,
    case
        when not w.stayed then 'removed'
        when h.category = 'done' then 'completed'
        else 'carried_over'
    end as outcome,
    coalesce(p1.points, 0) as points_at_entry,
    coalesce(p2.points, 0) as points_at_close
from work w
left join {{ ref('stg_jira__points_history') }} p1
    on p1.issue_id = w.issue_id and {{ held_at('p1', 'w.entered_at') }}
left join {{ ref('stg_jira__points_history') }} p2
    on p2.issue_id = w.issue_id and {{ held_at('p2', 'w.completed_at') }}
left join {{ ref('stg_jira__status_history') }} h
    on h.issue_id = w.issue_id and {{ held_at('h', 'w.completed_at') }}
