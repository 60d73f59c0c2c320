"""The rows and marks that wait for the next commit. The rows are kept on disk."""

from collections.abc import Iterator, Sequence

import pyarrow as pa

from headwater.sinks.batch import Batch
from headwater.sinks.delta.layout import Columns, Layout
from headwater.sinks.spool import Spool

# A load writes each file that it touches again, so a few large ones do far less than many small.
_MOST_KEYS = 150_000  # these are held in memory
_MOST_BYTES = 512 * 2**20


class Load:
    def __init__(self) -> None:
        self._rows = Spool[tuple[pa.Table, int, Columns]]()
        self.numbers: list[Sequence[int]] = []  # of the records, for each table in `rows`
        self.marks: list[Batch] = []
        self._count = self._bytes = 0

    def __bool__(self) -> bool:
        return bool(self._count)

    @property
    def is_full(self) -> bool:
        return self._count >= _MOST_KEYS or self._bytes >= _MOST_BYTES

    def add_rows(self, table: pa.Table, numbers: Sequence[int], layout: Layout) -> None:
        columns = {name: layout.columns[name] for name in table.column_names}
        self._rows.add((table, len(numbers), columns))
        self.numbers.append(numbers)
        self._count += len(numbers)
        self._bytes += table.nbytes

    def add_marks(self, marks: Batch) -> None:
        self.marks.append(marks)
        self._count += len(marks)

    def rows(self, layout: Layout, only: Sequence[str] | None = None) -> Iterator[pa.Table]:
        """In the types of now, which may be wider than when they came."""
        for table, count, columns in self._rows:
            was = {name: it for name, it in columns.items() if only is None or name in only}
            # A table with no columns forgets its length on the way.
            yield layout.conform(table, was) if was else pa.table({"": pa.nulls(count)})

    def close(self) -> None:
        self._rows.close()
