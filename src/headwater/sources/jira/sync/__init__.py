"""Keeps the tables equal to Jira's answer: what is remembered, and what a run does about it."""
