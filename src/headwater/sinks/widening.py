"""How SQL and Delta tables choose a column's kind, and what they tell the user of it."""

from collections.abc import Callable, Set
from dataclasses import dataclass

from headwater.sinks.kinds import EXACT_IN_FLOAT, Kind
from headwater.sinks.quoting import quote

FILLED = "IS NOT NULL"
_ROUNDED_BY_FLOAT = f"NOT BETWEEN -{EXACT_IN_FLOAT} AND {EXACT_IN_FLOAT}"


@dataclass(frozen=True)
class Widening:
    widened: Callable[[str, Kind, Set[Kind]], Kind]  # a field's kind, if no row had a say
    key: tuple[str, ...]
    warn: Callable[[str], None]

    def first_kind(self, field: str, name: str, values: Set[Kind], *, is_time: bool) -> Kind:
        """For a new column, of this name. `is_time` says that it awaits timestamps."""
        if name != field:
            self.warn(
                f"The field {field!r:.200} is in the column {quote(name)}, because the table "
                "cannot give a column its name."
            )
        kind = self.widened(field, Kind.NULL, {Kind.TIMESTAMP} if is_time else values)
        self.tell(field, Kind.NULL, kind, values)
        return kind

    def next_kind(
        self, field: str, old: Kind, values: Set[Kind], has: Callable[[str], bool]
    ) -> Kind:
        """For a column that cannot hold `values`. `has` says if a cell of it meets a condition."""
        kind = self.widened(field, old, values)
        if old is Kind.NULL and has(FILLED):  # someone else has written to it
            return self.widened(field, Kind.TEXT, values)
        if (old, kind) == (Kind.INT, Kind.FLOAT) and has(_ROUNDED_BY_FLOAT):
            return self.widened(field, Kind.NUMBER, values)
        return kind

    def tell(self, field: str, old: Kind, new: Kind, values: Set[Kind]) -> None:
        """Warns where values may read back as another type than they came in."""
        if new in (Kind.NULL, Kind.INT, Kind.FLOAT) or (old is Kind.NULL and len(values) <= 1):
            return
        change = "is" if old is Kind.NULL else f"widened from {old} to"
        self.warn(
            f"The field {field!r:.200} has values of several types, so its column {change} {new}."
            + (' The keys 1 and "1" are one row.' if field in self.key else "")
        )
