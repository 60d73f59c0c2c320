select i.id
from {{ ref('stg_jira__issues') }} i
left join {{ ref('stg_jira__status_history') }} h on h.issue_id = i.id and h.ended_at is null
group by 1
having count(h.id) <> 1
