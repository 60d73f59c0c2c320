"""A unit's cursors."""

import strawberry

from headwater.errors import StateError, UsageError
from headwater.server.view import View


@strawberry.type
class Cursor:
    dimension: str = strawberry.field(description="`project`, `watermark` or `parent`.")
    key: str = strawberry.field(
        description="Such as `ENG`, `lastTimestamp`, `lastID` or `projects/2:issues:lastID`."
    )
    value: str | None
    records: int | None = strawberry.field(description="Delivered and not marked.")
    pending: int | None = strawberry.field(description="Known, and still to fetch.")


@strawberry.type
class CursorPage:
    total: int = strawberry.field(description="Of those that the search finds.")
    cursors: list[Cursor]


def page(view: View, unit: str, search: str, offset: int, limit: int | None) -> CursorPage:
    if offset < 0 or (limit or 0) < 0:
        raise UsageError("`offset` and `limit` must be 0 or more.")
    if problem := view.track(unit).problem:
        raise StateError(problem)
    wanted = search.strip().casefold()
    found = [it for it in view.workspace.state.cursors(unit) if wanted in it.key.casefold()]
    shown = [Cursor(**vars(it)) for it in found[offset:][:limit]]
    return CursorPage(total=len(found), cursors=shown)
