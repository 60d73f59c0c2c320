# A GraphQL API with Relay connections. The fields and the filter are your API's own: change them.
# Tested against a sample server that follows the Relay specification, and against no real service.
#
# A reply with `errors` fails the run, even if it has data too.
endpoints:
  api:
    type: http
    url: ${GRAPHQL_URL}
    auth: {type: bearer, token: "${GRAPHQL_TOKEN}"}
  db: {type: sqlite, path: out.db}

pipelines:
  tickets:
    input:
      endpoint: api
      body:
        query: |
          query ($after: String, $since: DateTime) {
            tickets(first: 100, after: $after, updatedSince: $since) {
              edges { node { id title updatedAt } }
              pageInfo { hasNextPage endCursor }
            }
          }
        variables:
          after: null
          since: "{state.lastTimestamp}" # left out of a first run, and of a sweep
      dataField: data.tickets.edges.*.node
      key: id
      pagination:
        type: cursor
        param: variables.after
        nextField: data.tickets.pageInfo.endCursor
        hasMoreField: data.tickets.pageInfo.hasNextPage
      statePersistence:
        timestamp: {enabled: true}
    output:
      endpoint: db
      table: tickets
      columns: {updatedAt: timestamp}
