# Each run sends both, so a record must be recent and have a new ID. Edits wait for the daily sweep.
endpoints:
  shop:
    type: http
    url: ${SHOP_URL}
    auth: {type: bearer, token: "${SHOP_TOKEN}"}
  db: {type: sqlite, path: out.db}

pipelines:
  orders:
    input:
      endpoint: shop
      path: /orders
      dataField: data
      key: id
      pagination: {type: cursor, param: cursor, nextField: meta.next}
      statePersistence:
        timestamp: {enabled: true, queryParam: since}
        id: {enabled: true, idField: id, queryParam: after_id}
    output: {endpoint: db, table: orders}
