select id, issue_id, cast(value as double precision) as points, started_at, ended_at
from ({{ live('field_history') }}) h
where field = 'story_points'
