"""What is remembered of each project. Only the methods in this package change it.

A `Ledger` knows how far its project has been listed, and its `Roster` where each issue stands.
"""

from headwater.sources.jira.sync.ledger.book import Ledgers
from headwater.sources.jira.sync.ledger.cursors import ProjectCursors, take_reset_note
from headwater.sources.jira.sync.ledger.project import CROWD, Changes, Ledger, Stage

__all__ = ["CROWD", "Changes", "Ledger", "Ledgers", "ProjectCursors", "Stage", "take_reset_note"]
