-- Hours that each person logged, by the month in which the work began.
SELECT substr(CAST(w.started_at AS text), 1, 7) AS month,
  max(coalesce(u.name, w.author_name)) AS person,
  round(sum(w.time_spent_seconds) / 3600.0, 1) AS hours
FROM worklogs w
LEFT JOIN users u ON u.id = w.author_id
WHERE w._deleted_at IS NULL
GROUP BY 1, w.author_id
ORDER BY 1, 2;
