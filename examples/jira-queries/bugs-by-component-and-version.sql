-- Bugs by component and affected version. A bug with several counts under each.
-- `list ->> n` is the one way into a JSON list that the three databases share.
WITH RECURSIVE bugs AS (
  SELECT * FROM issues WHERE _deleted_at IS NULL AND type = 'Bug'
), places (n) AS (
  SELECT 0
  UNION ALL
  SELECT n + 1 FROM places WHERE EXISTS (
    SELECT 1 FROM bugs WHERE coalesce(components ->> (n + 1), affects_versions ->> (n + 1)) IS NOT NULL
  )
)
SELECT project_key, components ->> c.n AS component, affects_versions ->> v.n AS version,
  count(*) AS bugs, count(*) FILTER (WHERE status_category <> 'done') AS open_bugs
FROM bugs
JOIN places c ON c.n = 0 OR (components ->> c.n) IS NOT NULL
JOIN places v ON v.n = 0 OR (affects_versions ->> v.n) IS NOT NULL
GROUP BY 1, 2, 3
ORDER BY 1, 2 NULLS LAST, 3 NULLS LAST;
