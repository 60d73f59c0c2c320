"""CSV parts: RFC 4180, in UTF-8."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from datetime import datetime
from itertools import repeat
from pathlib import Path
from typing import Any, BinaryIO

from headwater.contracts import DELETED_AT, DELETED_REASON, Record
from headwater.sinks.batch import Batch, Batcher
from headwater.sinks.files.tabular import PartColumn, PartColumns
from headwater.sinks.kinds import as_text
from headwater.support.values import to_json

# Text that only looks guarded gets a guard too, so that taking one off is never a guess.
# The last four signs are the full-width ones, which East Asian spreadsheets also run.
_FORMULA = re.compile(r"'*(?:[\t\r\n]|\s*[=+\-@\uff1d\uff0b\uff0d\uff20])")
# Besides the comma, the separators that a spreadsheet may be set to.
_NEEDS_QUOTES = re.compile(r'[",;\x00-\x1f\ufeff]')


def write(
    file: BinaryIO,
    columns: PartColumns,
    batches: Iterable[Batch],
    batcher: Batcher,
    warn: Callable[[str], None],
) -> None:
    file.write(_line(map(_cell, columns)).encode())
    for batch in batches:
        cells = [
            map(_cell, batch.fields[name].cells) if name in batch.fields else repeat("", len(batch))
            for name in columns
        ]
        file.write("".join(map(_line, zip(*cells, strict=True))).encode())


def read_columns(path: Path) -> PartColumns:
    with path.open(encoding="utf-8-sig", newline="") as file:
        header = next(csv.reader(file), [])
    return {_unguarded(name): PartColumn() for name in header}


def read_records(path: Path, key: Sequence[str]) -> Iterator[Record]:
    csv.field_size_limit(2**31 - 1)
    with path.open(encoding="utf-8-sig", newline="") as file:
        rows = csv.reader(file)
        header = list(map(_unguarded, next(rows, [])))
        wanted = {it: header.index(it) for it in (*key, DELETED_AT, DELETED_REASON) if it in header}
        for row in rows:
            if len(row) == len(header):
                yield {name: _unguarded(row[at]) or None for name, at in wanted.items()}


def _unguarded(text: str) -> str:
    return text.removeprefix("'") if _FORMULA.match(text) else text


def _line(cells: Iterable[str]) -> str:
    # Readers skip a blank line, so a lone null has to be written as empty text.
    return (",".join(cells) or '""') + "\r\n"


def _cell(value: Any) -> str:
    """Not the csv module's work: before Python 3.12 it writes null and empty text alike."""
    if value is None:
        return ""
    if type(value) is int or type(value) is float:
        return repr(value)
    if isinstance(value, datetime):
        return to_json(value).decode().strip('"')
    text = f"'{value}" if isinstance(value, str) and _FORMULA.match(value) else as_text(value)
    if text and text == text.strip() and not _NEEDS_QUOTES.search(text):
        return text
    return '"' + text.replace('"', '""') + '"'
