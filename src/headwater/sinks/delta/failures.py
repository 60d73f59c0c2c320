"""Turns what deltalake, Arrow, a store or the disk raises into one clear error."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from deltalake.exceptions import DeltaError

from headwater.contracts import Context
from headwater.errors import OutputError
from headwater.sinks.lake import LakeEndpoint
from headwater.support.quotations import quoted


@contextmanager
def explained(endpoint: LakeEndpoint, table: str, context: Context) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError, pa.ArrowException, sqlite3.Error) as error:
        location = endpoint.table_location(table, context.folder)
        raise OutputError(f"Cannot use the Delta table {location}: {quoted(str(error))}.") from None
