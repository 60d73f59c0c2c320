-- The join keeps statuses that were deleted since: history still names them.
select h.id, h.issue_id, coalesce(s.name, h.value) as status, s.category, h.started_at, h.ended_at
from ({{ live('field_history') }}) h
left join {{ source('jira', 'statuses') }} s on s.id = h.value_id
where h.field = 'status'
