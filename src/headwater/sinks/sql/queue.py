"""Gathers grids into loads. One load is written while the next one fills."""

from concurrent.futures import Future, wait

from headwater.sinks.batch import Batch
from headwater.sinks.refusals import Refusals, unquoted
from headwater.sinks.sql.grid import Grid
from headwater.sinks.sql.loading import Culprits, Load, Loader
from headwater.support.quotations import quoted
from headwater.support.threads import Spawn

_MOST_CELLS = 900_000  # in a load; each is an object in memory
_CELL_BYTES = 8  # what a cell counts for, beside its text


class LoadQueue:
    def __init__(
        self, loader: Loader, refusals: Refusals, spawn: Spawn | None, load_bytes: int
    ) -> None:
        """With no `spawn`, loads are written on the caller's thread."""
        self._loader, self._refusals, self._spawn = loader, refusals, spawn
        self._load_bytes = load_bytes
        self._filling = Load()
        self._under_way: tuple[Load, Future[Culprits]] | None = None

    @property
    def undecided(self) -> int | None:
        """The lowest number of a record that the table may yet refuse."""
        batches = (self._under_way[0].batches if self._under_way else []) or self._filling.batches
        return batches[0].numbers[0] if batches else None

    def add_rows(self, batch: Batch, rows: Grid) -> None:
        self._admit(rows)
        self._filling.batches.append(batch)
        self._filling.rows.append(rows)
        self._filling.text += sum(values.size for values in batch.fields.values())
        self._filling.cells += len(batch) * len(batch.fields)
        self._send_if_full()

    def add_marks(self, marks: Grid) -> None:
        self._admit(marks)
        self._filling.marks.append(marks)
        self._send_if_full()

    def drain(self) -> None:
        self._send()
        self.wait()

    def wait(self) -> None:
        if self._under_way:
            load, future = self._under_way
            self._settle(load, future.result())
            self._under_way = None

    def close(self) -> None:
        if self._under_way:
            wait([self._under_way[1]])

    def _admit(self, grid: Grid) -> None:
        keys = grid.keys()
        if not self._filling.keys.isdisjoint(keys):
            self._send()
        load = self._filling
        load.keys.update(keys)
        load.count += len(grid)
        load.columns.update(grid.columns)

    def _send_if_full(self) -> None:
        load = self._filling
        cells = max(load.count * len(load.columns), load.cells)
        if load.text + cells * _CELL_BYTES >= self._load_bytes or cells >= _MOST_CELLS:
            self._send()

    def _send(self) -> None:
        load = self._filling
        if not load.count:
            return
        self.wait()
        self._filling = Load()
        if self._spawn:
            self._under_way = load, self._spawn(lambda: self._loader.write(load))
        else:
            self._settle(load, self._loader.write(load))

    def _settle(self, load: Load, culprits: Culprits) -> None:
        for batch in load.batches if culprits else ():
            for at, number in enumerate(batch.numbers):
                if number in culprits:
                    record = batch.record(at)
                    cause = quoted(unquoted(str(culprits[number]), record))
                    self._refusals.add(number, record, f"the table refuses it: {cause}")
