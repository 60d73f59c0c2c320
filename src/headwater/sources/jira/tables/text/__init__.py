"""Jira's rich text as GitHub-flavoured Markdown.

Cloud sends Atlassian Document Format (`adf`), and Data Center wiki markup (`wiki`). Both are
written by `blocks` and `spans`. Formatting with no Markdown form is lost, but never the words.

No library does this: those for ADF drop or refuse nodes that they do not know, and the one for
wiki markup is a thousand times slower.
"""

from typing import Any

from headwater.sources.jira.tables.text import adf, wiki


def markdown(value: Any) -> str | None:
    """Takes any JSON value, however deep or ill-formed."""
    if value is None:
        return None
    return adf.convert(value) if isinstance(value, dict | list) else wiki.convert(str(value))
