"""A sample Jira, Cloud or Data Center, with the traps of the real ones."""

from headwater.demo.jira.app import SampleJira
from headwater.demo.jira.history import churn, populate
from headwater.demo.jira.model import Board, Issue, Item, SampleSprint
from headwater.demo.jira.site import SampleSite

__all__ = [
    "Board",
    "Issue",
    "Item",
    "SampleJira",
    "SampleSite",
    "SampleSprint",
    "churn",
    "populate",
]
