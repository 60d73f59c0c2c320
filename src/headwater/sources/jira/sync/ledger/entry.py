"""A ledger as it is stored. Users and their tools read the first three fields."""

import msgspec


class Entry(msgspec.Struct, kw_only=True, rename="camel"):
    """Times are milliseconds on Jira's clock."""

    dimension: str = "project"
    key: str = ""
    last_updated_at: str | None = None  # the cursor, which a user may change
    cursor: int | None = None  # the cursor as the last run left it
    project_id: int | None = None
    former_keys: list[str] = []
    loaded_from: int | None = None  # the earliest `updatedFrom`; 0 is the beginning, None no load
    loading_since: int | None = None  # when the first load began, until it is done
    reconciled: str | None = None  # the JQL that the roster was last compared with
    listed_to: int | None = None  # the latest change that is delivered or pending
    polled_at: int | None = None  # when changes were last listed, if there was a crowd of them
    redo_from: int | None = None  # a rewind that is still to be listed
    blind_from: int | None = None  # since when `reconcile: false` has listed under another filter
    swept_at: int | None = None
    horizon: int = 0  # `versions` has every held issue updated since

    # The roster's, packed.
    held: str = ""
    pending: str = ""
    revisits: str = ""
    unlisted: str = ""
    declined: str = ""
    unreadable: str = ""
    versions: list[str] = []


def prefix(pipeline: str) -> str:
    return f"ingestion:{pipeline}:jira_incremental:"
