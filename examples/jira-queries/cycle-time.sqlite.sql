-- Days from the first start of work on an issue until it was last finished.
WITH cycles AS (
  SELECT i.project_key, i.type,
    min(h.started_at) FILTER (WHERE st.category = 'indeterminate') AS started_at,
    max(h.ended_at) FILTER (WHERE st.category <> 'done') AS ended_at
  FROM issues i
  JOIN field_history h ON h.issue_id = i.id AND h.field = 'status' AND h._deleted_at IS NULL
  JOIN statuses st ON st.id = h.value_id
  WHERE i._deleted_at IS NULL AND i.status_category = 'done'
  GROUP BY i.id, i.project_key, i.type
), timed AS (
  SELECT project_key, type,
    julianday(ended_at) - julianday(started_at) AS days
  FROM cycles
  WHERE started_at IS NOT NULL
)
SELECT project_key, type, count(*) AS issues,
  round(avg(days), 1) AS average_days, round(max(days), 1) AS longest_days
FROM timed
GROUP BY project_key, type
ORDER BY project_key, type;
