select
    s.id as sprint_id,
    s.board,
    s.name as sprint,
    s.starts_at,
    sum(case when w.planned then w.points_at_entry else 0 end) as committed,
    sum(case when not w.planned then w.points_at_entry else 0 end) as added,
    sum(case when w.outcome = 'completed' then w.points_at_close else 0 end) as completed,
    sum(case when w.outcome = 'carried_over' then w.points_at_close else 0 end) as carried_over
from {{ ref('sprint_work') }} w
join {{ ref('stg_jira__sprints') }} s on s.id = w.sprint_id
group by 1, 2, 3, 4
