"""Lays a batch out as a table's rows and marks, with each key once."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import count, zip_longest
from typing import Any

import msgspec

from headwater.contracts import DELETED_AT, DELETED_REASON
from headwater.sinks.kinds import Kind, as_json, as_text, convert
from headwater.sinks.sql.batch import Batch, Values
from headwater.sinks.sql.database import Column, Rows
from headwater.sinks.sql.layout import OVERFLOW, Layout
from headwater.support.values import to_json

# PostgreSQL keeps a row in one page, and moves values of more than this out of it.
WIDEST_CELL = 24
_FIXED = (Kind.BOOL, Kind.INT, Kind.FLOAT, Kind.TIMESTAMP)


def keys_of(rows: Rows) -> list[Any]:
    key = rows.cells[: rows.key_length]
    return key[0] if len(key) == 1 else list(zip(*key, strict=True))


def record_rows(
    batch: Batch,
    layout: Layout,
    key: Sequence[str],
    row_bytes: int | None,
    warn: Callable[[str], None],
) -> Rows:
    """Cells for every column of ours, so that a field that a record lacks becomes NULL."""
    fields = {field: layout.fields[field] for field in key} | layout.fields
    cells = {
        field: convert(values.cells, values.kinds, column.kind)
        if (values := batch.fields.get(field))
        else [None] * batch.count
        for field, column in fields.items()
    }
    names = (OVERFLOW, DELETED_AT, DELETED_REASON) if key else (OVERFLOW,)
    own: dict[Column, list[Any]] = {
        column: [None] * batch.count for name in names if (column := layout.own(name))
    }
    if overflow := layout.own(OVERFLOW):
        extra: list[dict[str, Any]] = [{} for _ in range(batch.count)]
        spilled = [
            (at, field)
            for field, values in batch.fields.items()
            if field not in fields
            for at, cell in enumerate(values.cells)
            if cell is not None
        ]
        if row_bytes:
            kinds = {field: column.kind for field, column in fields.items() if field not in key}
            spilled += _past_the_page(cells, kinds, row_bytes - WIDEST_CELL * len(key))
        for at, field in spilled:
            name = str(field).encode(errors="backslashreplace").decode().replace("\0", "\\u0000")
            extra[at][name] = msgspec.Raw(as_json(batch.fields[field].cells[at]))
        if spilled:
            warn(f"Some records have more fields than a row holds. The rest are in {OVERFLOW}.")
        own[overflow] = [to_json(values) if values else None for values in extra]
    return Rows([*fields.values(), *own], len(key), [*cells.values(), *own.values()])


def _past_the_page(
    cells: dict[str, list[Any]], kinds: Mapping[str, Kind], room: int
) -> Iterator[tuple[int, str]]:
    """Empties the cells that their row has no room for, and says which they were."""
    used: dict[int, int] = {}
    for field, kind in kinds.items():
        cells[field] = list(cells[field])  # it may be the batch's own list
        for at, cell in enumerate(cells[field]):
            if cell is None:
                continue
            size = 8 if kind in _FIXED else WIDEST_CELL
            if kind is Kind.TEXT:
                size = min(size, (len(as_text(cell[:size]).encode()) + 11) // 8 * 8)
            used[at] = used.get(at, 0) + size
            if used[at] > room:
                cells[field][at] = None
                yield at, field


def mark_rows(marks: Mapping[str, Values], layout: Layout, key: Sequence[str]) -> Rows:
    own = [column for name in (DELETED_AT, DELETED_REASON) if (column := layout.own(name))]
    columns = [*(layout.fields[field] for field in key), *own]
    pairs = zip(map(marks.__getitem__, (*key, DELETED_AT, DELETED_REASON)), columns, strict=True)
    return Rows(columns, len(key), [convert(v.cells, v.kinds, c.kind) for v, c in pairs])


def latest(rows: Rows) -> Rows:
    """The last row for each key."""
    keys = keys_of(rows)
    if len(set(keys)) == len(keys):
        return rows
    return rows.pick(dict(zip(keys, count())).values())


def rounds(rows: Rows | None, marks: Rows, is_mark: Sequence[bool]) -> list[Rows]:
    """The marks that no later record undoes. A key's second mark goes in a second round."""
    record_keys, mark_keys = iter(keys_of(rows) if rows else ()), enumerate(keys_of(marks))
    standing: dict[Any, list[int]] = {}
    reasons = marks.cells[-1]
    for marked in is_mark:
        if not marked:
            standing.pop(next(record_keys), None)
            continue
        at, key = next(mark_keys)
        earlier = standing.setdefault(key, [])
        if not earlier or reasons[earlier[-1]] != reasons[at]:
            earlier[:] = [*earlier[-1:], at]  # only the last change of reason leaves a trace
    return [
        marks.pick(at for at in places if at is not None)
        for places in zip_longest(*standing.values())
    ]
