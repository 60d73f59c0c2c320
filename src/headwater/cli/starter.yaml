# yaml-language-server: $schema=headwater.schema.json
#
# Check this file with `headwater validate`, try it with `headwater run --dry-run`, and sync with
# `headwater run`. ${NAME} is read from the environment, or from a .env beside this file.
# `headwater init http URL` asks an API for these settings, and adds a pipeline that has them.

endpoints: # named connections, to read from or to write to
  api:
    type: http
    url: https://api.example.com/v1
    # auth: {type: bearer, token: "${API_TOKEN}"} # or basic, apiKey, oauth2, login
  db:
    type: sqlite # or duckdb, postgres, delta, files, http
    path: out.db

pipelines:
  orders:
    # schedule: "*/5 * * * *" # followed by `headwater serve`
    input:
      endpoint: api
      path: /orders
      dataField: data # where the list is in the reply; leave out if the reply is the list
      key: id # identifies a record: the table keeps one row for each
      pagination: # or type: offset, page, link, none
        type: cursor
        param: cursor
        nextField: meta.next
      statePersistence: # what is remembered, so that the next run asks only for what is new
        timestamp: {enabled: true, queryParam: since}
        id: {enabled: false, idField: id, queryParam: after_id}
    # filters:
    #   - {type: condition, expression: "record.total > 0"}
    output:
      endpoint: db
      table: orders
