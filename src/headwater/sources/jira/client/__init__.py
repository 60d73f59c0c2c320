"""Reads Jira without being misled. It knows nothing of tables or of state."""
