{{ live('issues') }}
