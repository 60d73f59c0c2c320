{{ live('worklogs') }}
