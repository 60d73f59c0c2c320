"""Keeps a true copy of Jira Cloud or Data Center by polling.

Other packages use these names, and no inner module. Inside, each layer uses only those below it:

    sync/     what is remembered, and what a run does to keep the tables true
    tables/   the datasets, and how Jira's JSON becomes their rows
    client/   reading Jira without being misled
"""

from headwater.contracts import SourceType
from headwater.sources.jira.client.metadata import not_known
from headwater.sources.jira.directory import Named, Person, SiteDirectory
from headwater.sources.jira.settings import (
    MOST_VALUES,
    JiraEndpoint,
    JiraIngestionFilter,
    JiraInput,
)
from headwater.sources.jira.source import JiraSource
from headwater.sources.jira.sync.ledger import ProjectCursors
from headwater.sources.jira.sync.lists import BY_PROJECT
from headwater.sources.jira.tables.datasets import DATASETS


def _renamed_entry(key: str, old: str, new: str) -> str:
    return key.replace(f"ingestion:{old}:", f"ingestion:{new}:", 1)


SOURCE = SourceType(JiraEndpoint, JiraInput, JiraSource, ProjectCursors(), _renamed_entry)

__all__ = [
    "BY_PROJECT",
    "DATASETS",
    "MOST_VALUES",
    "SOURCE",
    "JiraEndpoint",
    "JiraIngestionFilter",
    "JiraInput",
    "Named",
    "Person",
    "SiteDirectory",
    "not_known",
]
