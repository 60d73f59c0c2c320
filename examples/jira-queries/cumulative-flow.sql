-- Issues in each status at the end of each day. A day on which a project stood still has no rows.
WITH visits AS (
  SELECT i.project_key, coalesce(st.name, h.value) AS status, h.started_at, h.ended_at
  FROM field_history h
  JOIN issues i ON i.id = h.issue_id
  LEFT JOIN statuses st ON st.id = h.value_id
  WHERE h._deleted_at IS NULL AND h.field = 'status'
), moves AS (
  SELECT project_key, status, date(started_at) AS day, 1 AS change FROM visits
  UNION ALL
  SELECT project_key, status, date(ended_at), -1 FROM visits WHERE ended_at IS NOT NULL
)
SELECT project_key, day, status,
  sum(coalesce(sum(change), 0)) OVER (PARTITION BY project_key, status ORDER BY day) AS issues
FROM (SELECT DISTINCT project_key, day FROM moves) AS days
JOIN (SELECT DISTINCT project_key, status FROM moves) AS used USING (project_key)
LEFT JOIN moves USING (project_key, day, status)
GROUP BY project_key, day, status
ORDER BY project_key, day, status;
