# In the manner of Stripe's API, where the cursor is the last record's ID and times are in seconds.
# Tested against a sample server that follows Stripe's documentation, and not against Stripe.
endpoints:
  stripe:
    type: http
    url: ${STRIPE_URL:-https://api.stripe.com}
    auth: {type: bearer, token: "${STRIPE_KEY}"}
  db: {type: sqlite, path: out.db}

x-list: &list
  endpoint: stripe
  dataField: data
  key: id
  pagination:
    type: cursor
    param: starting_after
    nextField: data.-1.id
    hasMoreField: has_more
    limitParam: limit
    limit: 100

pipelines:
  # Lists can be filtered only by the time of creation, which would hide edits. With no watermark,
  # each run reads all customers, writes those that differ, and marks those that are gone.
  customers:
    input:
      <<: *list
      path: /v1/customers
    output: {endpoint: db, table: customers}

  # An event never changes, so here the time of creation is enough.
  events:
    input:
      <<: *list
      path: /v1/events
      deletions: ignore # events are listed for 30 days, and the table keeps them
      statePersistence:
        timestamp: {queryParam: "created[gte]", format: epochSeconds}
    output: {endpoint: db, table: events}
