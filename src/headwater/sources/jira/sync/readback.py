"""An output table, for the audit and for `verify` to look at."""

from typing import NamedTuple

from headwater.contracts import Filter, Table


class Readback(NamedTuple):
    table: Table
    filters: Filter | None  # what records pass on their way there
