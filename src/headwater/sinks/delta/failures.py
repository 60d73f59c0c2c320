"""Turns what deltalake, Arrow or the disk raises into one clear error."""

import re
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager

import pyarrow as pa
from deltalake.exceptions import DeltaError

from headwater.contracts import Context
from headwater.errors import OutputError
from headwater.sinks.lake import LakeEndpoint
from headwater.sinks.store_errors import store_error
from headwater.support.quotations import quoted

_ARROW = re.compile(r"\s*(\x1b\[\d+m)?↳(\x1b\[0m)? ")  # deltalake draws one for each colon
_BACKTRACE = re.compile(r"\n +0: .*", re.DOTALL)  # where RUST_BACKTRACE is set
_LONGEST = 300  # characters that are quoted


@contextmanager
def explained(endpoint: LakeEndpoint, table: str, context: Context) -> Iterator[None]:
    try:
        yield
    except (DeltaError, OSError, pa.ArrowException, sqlite3.Error) as error:
        where, text = endpoint.table_location(table, context.folder), _ARROW.sub(": ", str(error))
        if not endpoint.is_local() and re.search("https?://", text):
            raise store_error(OSError(text), where, endpoint) from None
        gist = " ".join(context.secrets.redact(_BACKTRACE.sub("", text)).split())
        raise OutputError(
            f"Could not use the Delta table {where}: {quoted(gist[:_LONGEST])}. Check its "
            "permissions, and the free space there and in the temporary folder. If files of it "
            "are missing or damaged, move it away to load it again."
        ) from None
