"""Parquet parts, with a type for each column that holds all its values exactly."""

from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, BinaryIO

import pyarrow as pa
import pyarrow.parquet as pq

from headwater.contracts import DELETED_AT
from headwater.sinks.files.columns import Column, Columns, Kind, as_text, kinds_of, widest
from headwater.sinks.files.parts import Batches

PRECISION = 38  # the widest decimal that readers agree on
_ROW_GROUP_BYTES = 16 * 2**20
_TYPES: dict[Kind, pa.DataType] = {
    "null": pa.null(),
    "bool": pa.bool_(),
    "long": pa.int64(),
    "int": pa.int64(),
    "double": pa.float64(),
    "timestamp": pa.timestamp("us", "UTC"),
    "text": pa.string(),
    "json": pa.string(),
}


def write(file: BinaryIO, columns: Columns, batches: Batches, warn: Callable[[str], None]) -> None:
    for name in _widen(columns, batches):
        warn(
            f"The Parquet column {name} is text, since no other type holds all its values. "
            "Those that are not text are written as JSON."
        )
    schema = pa.schema([(name, _type(column)) for name, column in columns.items()])
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        group, size = [], 0
        for batch in batches():
            arrays = [_array([r.get(name) for r in batch], col) for name, col in columns.items()]
            group.append(pa.RecordBatch.from_arrays(arrays, schema=schema))
            size += group[-1].nbytes
            if size >= _ROW_GROUP_BYTES:
                writer.write_table(pa.Table.from_batches(group))
                group, size = [], 0
        if group:
            writer.write_table(pa.Table.from_batches(group))


def read_columns(path: Path) -> Columns:
    schema = pq.read_schema(path)
    return dict(zip(schema.names, map(_column, schema.types), strict=True))


def _column(stored: pa.DataType) -> Column:
    if isinstance(stored, pa.Decimal128Type):
        return Column("decimal", scale=stored.scale)
    return Column(next((kind for kind, known in _TYPES.items() if known == stored), "text"))


def _type(column: Column) -> pa.DataType:
    if column.kind == "decimal":
        return pa.decimal128(PRECISION, column.scale)
    return _TYPES[column.kind]


def _widen(columns: Columns, batches: Batches) -> list[str]:
    """Fits the columns to these records. Names those where other values are made text."""
    kinds = {name: {column.kind} for name, column in columns.items()}
    for batch in batches():
        for name, seen in kinds.items():
            seen |= kinds_of([record.get(name) for record in batch])
    timed = any("timestamp" in seen for name, seen in kinds.items() if name != DELETED_AT)
    for name, column in columns.items():
        column.kind = widest(kinds[name])
        if column.kind == "null" and timed and name.endswith("_at"):
            column.kind = "timestamp"
    if decimals := {name: c for name, c in columns.items() if c.kind == "decimal"}:
        for batch in batches():
            for name, column in decimals.items():
                _fit_digits(column, [record.get(name) for record in batch])
    return [
        name
        for name, column in columns.items()
        if column.kind == "text" and kinds[name] - {"null", "text", "json"}
    ]


def _fit_digits(column: Column, values: list[Any]) -> None:
    for number in (_exact(value) for value in values if value):
        column.whole = max(column.whole, number.adjusted() + 1)
        column.scale = max(column.scale, -int(number.as_tuple().exponent))
    if column.whole + column.scale > PRECISION:
        column.kind = "text"


def _exact(number: float | Decimal) -> Decimal:
    return Decimal(repr(number)) if isinstance(number, float) else Decimal(number)


def _array(values: list[Any], column: Column) -> "pa.Array[Any]":
    if column.kind in ("text", "json"):
        values = [None if value is None else as_text(value) for value in values]
    elif column.kind == "decimal":
        values = [None if value is None else _exact(value or 0) for value in values]
    array: pa.Array[Any] = pa.array(values, _type(column))
    return array
