-- How far each epic is. Its hours include those logged on its issues' sub-tasks, and on itself.
WITH live AS (
  SELECT * FROM issues WHERE _deleted_at IS NULL
), below AS (
  SELECT parent_id, sum(time_spent_seconds) AS seconds FROM live GROUP BY parent_id
)
SELECT e.key AS epic, e.summary, e.status,
  count(i.id) AS issues,
  count(i.id) FILTER (WHERE i.status_category = 'done') AS issues_done,
  coalesce(sum(i.story_points), 0) AS points,
  coalesce(sum(i.story_points) FILTER (WHERE i.status_category = 'done'), 0) AS points_done,
  round((coalesce(e.time_spent_seconds, 0) + coalesce(sum(i.time_spent_seconds), 0)
    + coalesce(sum(b.seconds), 0)) / 3600.0, 1) AS hours
FROM live e
LEFT JOIN live i ON i.parent_id = e.id
LEFT JOIN below b ON b.parent_id = i.id
WHERE e.type = 'Epic'
GROUP BY e.key, e.summary, e.status, e.time_spent_seconds, e.created_at
ORDER BY e.created_at, e.key;
