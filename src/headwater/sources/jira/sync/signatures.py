"""Raw rows show users and projects with their avatars, whose URLs may be signed anew in each reply.

A row that differs by that alone has not changed.
"""

import re

from headwater.contracts import Record, Table
from headwater.support.values import from_json, to_json

_AVATARS = re.compile(rb'"avatarUrls":\{[^{}]*\}')
_SIGNATURE = re.compile(
    rb'(?<=[?&])(x-amz-[\w-]+|x-goog-[\w-]+|signature|expires|policy|sig|se|token|jwt)=[^&"]*',
    re.IGNORECASE,
)


def unsigned(row: Record) -> bytes:
    """Its JSON."""
    if b'"avatarUrls"' not in (text := to_json(row)):
        return text
    return _AVATARS.sub(lambda urls: _SIGNATURE.sub(b"", urls[0]), text)


def as_signed_in(table: Table, rows: list[Record]) -> list[Record]:
    """These rows with the signatures that the table has, so that the two can be compared."""
    cells = ({name: it} for row in rows for name, it in row.items() if isinstance(it, dict | list))
    if not (names := list({name for it in cells if unsigned(it) != to_json(it) for name in it})):
        return rows
    live = table.live_rows([(name,) for name in ("id", *names)])
    stored = {str(id): dict(zip(names, values, strict=True)) for id, *values in live}

    def is_same(row: Record, name: str, value: object) -> bool:
        return name in row and from_json(unsigned({name: value})) == from_json(
            unsigned({name: row[name]})
        )

    return [
        row | {name: it for name, it in stored.get(row["id"], {}).items() if is_same(row, name, it)}
        for row in rows
    ]
