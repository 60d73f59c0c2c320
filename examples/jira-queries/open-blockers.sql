-- Unfinished issues that wait for another. A blocker outside the pipeline's filter has no status.
SELECT blocked.key AS blocked, blocked.summary, l.source_key AS blocker,
  blocker.status AS blocker_status, blocker.assignee_name AS blocker_assignee
FROM links l
JOIN issues blocked ON blocked.id = l.target_id AND blocked._deleted_at IS NULL
LEFT JOIN issues blocker ON blocker.id = l.source_id AND blocker._deleted_at IS NULL
WHERE l._deleted_at IS NULL AND l.type = 'Blocks'
  AND blocked.status_category <> 'done' AND coalesce(blocker.status_category, '') <> 'done'
ORDER BY blocked.created_at, blocked.key, l.source_key;
