{{ live('sprint_issues') }}
