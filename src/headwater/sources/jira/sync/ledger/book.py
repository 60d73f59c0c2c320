"""All of a pipeline's ledgers, selected or not. No issue is held by two of them."""

from collections.abc import Iterator

import msgspec
from pyroaring import BitMap64

from headwater.contracts import TransientState
from headwater.sources.jira.client.values import Facts
from headwater.sources.jira.sync.ledger.entry import Entry, prefix
from headwater.sources.jira.sync.ledger.project import Ledger
from headwater.sources.jira.sync.packing import readable


class Ledgers:
    def __init__(self, pipeline: str, state: TransientState) -> None:
        self._prefix = prefix(pipeline)
        self._all: list[Ledger] = []
        self._saved: dict[str, Entry] = {}
        for name in state.keys(self._prefix):
            with readable(name):
                entry = msgspec.convert(state.get(name), Entry)
                self._saved[name] = msgspec.structs.replace(entry)
                entry.key = name.removeprefix(self._prefix)
                self._all.append(Ledger(entry))
        self._ever_held = self.held()  # a superset, which spares most searches for a holder

    def __iter__(self) -> Iterator[Ledger]:
        return iter(self._all)

    def add(self, key: str) -> Ledger:
        self._all.append(Ledger(Entry(key=key)))
        return self._all[-1]

    def dissolve(self, ledger: Ledger, into: Ledger) -> None:
        """Its issues turn out to be the other's, and are fetched again as such."""
        self._all.remove(ledger)
        self.assume_held(into, ledger.roster.held)
        into.roster.want_again(ledger.roster.held)

    def held(self) -> BitMap64:
        held = BitMap64()
        for ledger in self._all:
            held |= ledger.roster.held
        return held

    def holder(self, id: int, likely: Ledger | None = None) -> Ledger | None:
        if likely and id in likely.roster.held:
            return likely
        if id not in self._ever_held:
            return None
        return next((ledger for ledger in self._all if id in ledger.roster.held), None)

    def hold(self, ledger: Ledger, facts: Facts, lookback: int) -> None:
        if (holder := self.holder(facts.id, ledger)) and holder is not ledger:
            holder.roster.release(facts.id)
        self._ever_held.add(facts.id)
        ledger.hold(facts, lookback)

    def assume_held(self, ledger: Ledger, ids: BitMap64) -> None:
        """Enters issues that reached the output by some other way than this ledger's runs."""
        if ids.intersect(self._ever_held):
            for other in self._all:
                for id in other.roster.held & ids if other is not ledger else ():
                    other.roster.release(id)
        ledger.roster.assume_held(ids)
        self._ever_held |= ids

    def want_again(self, ids: BitMap64) -> None:
        for ledger in self._all if ids else ():
            if own := ids & ledger.roster.held:
                ledger.roster.want_again(own)

    def revisit(self, ids: BitMap64) -> None:
        for ledger in self._all if ids else ():
            if ids.intersect(ledger.roster.held):
                ledger.roster.revisit(ids)

    def save(self, state: TransientState) -> None:
        current = {self._prefix + ledger.key: ledger.packed() for ledger in self._all}
        for name in self._saved.keys() - current.keys():
            state.delete(name)
            del self._saved[name]
        for name, entry in current.items():
            if entry != self._saved.get(name):
                state.set(name, msgspec.to_builtins(entry))
                self._saved[name] = msgspec.structs.replace(entry)
