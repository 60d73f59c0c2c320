# In the manner of GitHub's REST API: a repository's issues, and each issue's comments.
# Tested against a sample server that follows GitHub's documentation, and not against GitHub.
#
# A used-up rate limit needs no setting: the run waits until X-RateLimit-Reset.
endpoints:
  github:
    type: http
    url: ${GITHUB_URL:-https://api.github.com}
    auth: {type: bearer, token: "${GITHUB_TOKEN}"}
    headers: {Accept: application/vnd.github+json, X-GitHub-Api-Version: "2022-11-28"}
    concurrency: 1 # GitHub asks for one request at a time
  db: {type: sqlite, path: out.db}

pipelines:
  github:
    input:
      endpoint: github
      path: /repos/${GITHUB_REPO}/issues # owner/name. Pull requests are listed too
      query:
        state: all # or a closed issue would leave the list, and be marked as deleted
        sort: created # an order that edits do not change
        direction: asc
      key: id
      pagination: {type: link, limitParam: per_page, limit: 100}
      statePersistence:
        timestamp: {queryParam: since}
      children:
        comments:
          path: /repos/${GITHUB_REPO}/issues/{issues.number}/comments
          key: id
          pagination: {type: link, limitParam: per_page, limit: 100}
          when: parentChanges # a new comment changes its issue. The daily sweep reads all
    output:
      endpoint: db
      table: issues
      columns: {issues.updated_at: timestamp, comments.updated_at: timestamp}
