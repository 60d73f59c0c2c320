"""The tables that Jira's replies become."""
