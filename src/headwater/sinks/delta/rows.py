"""Lays batches out as Arrow tables, with the layout's column names."""

from collections.abc import Callable, Sequence

import pyarrow as pa

from headwater.sinks.batch import OVERFLOW, Batch, Values
from headwater.sinks.columns import OWN, sought
from headwater.sinks.delta.arrays import Array, Column, in_key_order, keys_of, of_users_type
from headwater.sinks.delta.layout import Layout
from headwater.sinks.kinds import Kind, convert


def laid_out(
    batch: Batch, layout: Layout, warn: Callable[[str], None]
) -> tuple[pa.Table, dict[int, str]]:
    """Without the columns that are null throughout. Also says why the table refuses any rows."""
    arrays: dict[str, Array] = {}
    refused: dict[int, str] = {}
    for field, values in batch.fields.items():
        if values.kinds and (column := layout.column(field)):
            arrays[column.name], unfit = _array(values, column)
            cause = f"the column {column.sql}, of type {column.type}, cannot hold its value exactly"
            refused |= dict.fromkeys(unfit, cause)
    spilled = sorted((field for field in batch.fields if field not in layout.fields), key=str)
    if OVERFLOW in layout.columns and (places := list(batch.filled(spilled))):
        warn(f"Some records have more fields than a row holds. The rest are in {OVERFLOW}.")
        arrays[OVERFLOW] = pa.array(batch.overflow(places), pa.string())
    for name, column in layout.columns.items():
        if not column.arrow.nullable and name not in OWN:
            cells = arrays.get(name, pa.nulls(len(batch))).is_null().to_pylist()
            cause = f"the column {column.sql} must not be null"
            refused = {at: cause for at, is_null in enumerate(cells) if is_null} | refused
    table = pa.table(arrays) if arrays else pa.table({"": pa.nulls(len(batch))}).select([])
    return table, refused


def sought_table(batch: Batch, fields: Sequence[str], layout: Layout) -> pa.Table:
    """These fields, for finding rows by. A value that its column cannot hold is null."""
    columns = {field: layout.columns[layout.fields[field]] for field in fields}
    return pa.table({it.name: sought_array(batch.fields[f], it) for f, it in columns.items()})


def sought_array(values: Values, column: Column) -> Array:
    if column.kind is Kind.FOREIGN:
        return of_users_type(values.cells, column.arrow.type)[0]
    kind = Kind.TEXT if column.kind is Kind.NUMBER else column.kind
    return pa.array(sought(values, kind), column.arrow.type)


def sought_keys(batch: Batch, fields: Sequence[str], layout: Layout) -> list[str | None]:
    columns = [layout.columns[layout.fields[field]] for field in fields]
    return list(keys_of(sought_table(batch, fields, layout), columns).to_pylist())


def _array(values: Values, column: Column) -> tuple[Array, list[int]]:
    if column.kind is Kind.FOREIGN:
        return of_users_type(values.cells, column.arrow.type)
    cells = convert(values.cells, values.kinds, column.kind)
    if column.kind is Kind.JSON and values.given is not None:
        cells = in_key_order(cells)
    return pa.array(cells, column.arrow.type), []
