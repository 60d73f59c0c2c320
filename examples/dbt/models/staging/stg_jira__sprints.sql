select s.*, b.name as board
from ({{ live('sprints') }}) s
left join {{ source('jira', 'boards') }} b on b.id = s.board_id
