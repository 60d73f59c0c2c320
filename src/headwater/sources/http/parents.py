"""The records whose children are read: one small entry in state for each."""

from base64 import b64encode
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any
from urllib.parse import quote

from headwater.abilities import Inventory
from headwater.contracts import Key, Record
from headwater.sources.http.digests import digest, key_values
from headwater.sources.http.placeholders import as_text
from headwater.sources.http.settings import ListNode
from headwater.sources.http.stored import AGREEMENT, PARENT, ListState, Memory, Parent, Unread
from headwater.support.redaction import is_credential
from headwater.support.values import MISSING, dig

KEPT_UNLISTED = 30 * 86400  # so that a parent that comes back brings nothing twice
AT_ONCE = 1000


def parent_name(table: str, key: Iterable[Any]) -> str:
    """Such as `issues/2/7`: its table, then each value of its key."""
    return "/".join(quote(as_text(part), safe="") for part in (table, *key))


class Parents:
    """Those of one table."""

    def __init__(
        self, node: ListNode, memory: Memory, above: "Parents | None", *, concealed: bool
    ) -> None:
        self.node, self._memory, self._above = node, memory, above
        used = {name for it in node.family() for name in node.fields_used_by(it)}
        others = used - set(node.key)
        self.private = sorted(it for it in others if concealed or is_credential(it))
        self.fields = sorted(others.difference(self.private))
        self.held: dict[str, dict[str, Any]] = {}  # the `private` values, which stay out of state
        self.prefix = f"{PARENT}{parent_name(node.name, ())}/"
        self._waiting = [it.name for it in node.children if it.waits_for_changes]
        self._unseen: set[str] = set()
        self._just_gone: list[str] = []  # by the listing that ended last
        self.were_all_seen = False  # by that one
        self._latest: dict[str, Record] = {}  # what was noted in this call

    def names(self) -> list[str]:
        return sorted(key.removeprefix(PARENT) for key in self._memory.state.keys(self.prefix))

    def get(self, name: str) -> Parent | None:
        return self._memory.load(PARENT + name, Parent)

    def put(self, name: str, parent: Parent | None) -> None:
        if parent != self.get(name):  # so that a checkpoint holds only what changed
            self._memory.save(PARENT + name, parent)
            if parent is None:
                self.doubt()

    def doubt(self) -> None:
        """Has the next round compare all parents with their tables."""
        self._memory.save(AGREEMENT, None)

    def edit(self, change: Callable[[Parent], None]) -> None:
        for name in self.names():
            if parent := self.get(name):
                change(parent)
                self.put(name, parent)

    def key_of(self, parent: Parent) -> Key:
        return dict(zip(self.node.key, parent.key, strict=True))

    def name_of(self, record: Any) -> str | None:
        key = key_values(record, self.node.key)
        if key is None or any(isinstance(part, dict | list) for part in key):
            return None
        return parent_name(self.node.name, key)

    def above(self, name: str) -> str | None:
        """The name of this one's own parent."""
        if not self._above:
            return None
        key = name.split("/")[1 : 1 + len(self._above.node.key)]
        return "/".join([parent_name(self._above.node.name, ()), *key])

    def note(self, record: Record) -> bool:
        """Takes in a record that was read. Says whether it is new."""
        if not (name := self.name_of(record)):
            return False
        self._unseen.discard(name)
        self._latest[name] = record
        known = self.get(name)
        parent = known or Parent(key=[record[field] for field in self.node.key])
        parent.values, parent.unlisted = _plain_values(record, self.fields), None
        if self._waiting and parent.version != (version := b64encode(digest(record)).decode()):
            parent.version = version
            for table in self._waiting:
                state = parent.lists.setdefault(table, ListState())
                state.unread, state.resume = Unread.CHANGED, None
        self.put(name, parent)
        return known is None

    def hold(self, records: Iterable[Record]) -> None:
        for record in records if self.private else ():
            if name := self.name_of(record):
                self.held[name] = _plain_values(record, self.private)

    def values_of(self, parent: Parent) -> dict[str, Any]:
        held = self.held.get(parent_name(self.node.name, parent.key), {}) if self.held else {}
        return {**parent.values, **held, **self.key_of(parent)}

    def forget(self, record: Record) -> None:
        if name := self.name_of(record):
            self.put(name, None)

    def dropped(self, records: Sequence[Record]) -> None:
        for record in records:
            # Where a key came twice, the later record decides.
            if self._latest.get(self.name_of(record) or "") is record:
                self.forget(record)

    def begin_call(self) -> None:
        self._latest = {}

    def lineage(self, name: str) -> list[tuple["Parents", Parent]] | None:
        """It and its ancestors. None if its children are not to be read."""
        parent = self.get(name)
        if not parent or (parent.unlisted and self.node.deletions != "ignore"):
            return None
        if not (self._above and (above := self.above(name))):
            return [(self, parent)]
        if not (higher := self._above.lineage(above)):
            return None
        state = higher[0][1].lists.get(self.node.name)
        return None if state and state.unread is Unread.REFUSED else [(self, parent), *higher]

    def is_out_of_sight(self, name: str) -> bool:
        """Whether the list that would name it, or one above that, was not read."""
        if not (self._above and (above := self.above(name))):
            return False
        higher = self._above.get(above)
        state = higher and higher.lists.get(self.node.name)
        return bool(state and state.unread) or self._above.is_out_of_sight(above)

    # ---- Those that have gone

    def begin_listing(self) -> None:
        self._unseen = set(self.names())

    def end_listing(self, whole: set[str | None], now: float) -> None:
        """`whole` names the lists that were read from their start to their end since."""
        self._just_gone = [name for name in self._unseen if self.above(name) in whole]
        for name in self._just_gone:
            if parent := self.get(name):
                parent.unlisted = parent.unlisted or now
                expired = now - parent.unlisted > KEPT_UNLISTED and self._expires
                self.put(name, None if expired else parent)
        self.were_all_seen, self._unseen = not self._unseen, set()
        if self._just_gone and self._expires:
            self.doubt()

    @property
    def _expires(self) -> bool:
        return self.node.deletions != "ignore"

    def forget_unmarkable(self, table: Inventory) -> None:
        """Those that have just gone and have no row, so that no mark can reach their descendants.

        The listings of the tables below then speak for those.
        """
        for name, _, row in self._with_rows(table, self._just_gone if self._expires else []):
            if not row:
                self.put(name, None)

    def forget_orphans(self) -> None:
        for name in self.names() if self._above else ():
            if self._above and not self._above.get(self.above(name) or ""):
                self.put(name, None)

    def agree_with(self, table: Inventory, *, filtered: bool) -> None:
        """Makes the parents those that are live there. Marked ones are forgotten."""
        known = set()
        for name, parent, row in self._with_rows(table, self.names()):
            if not row:
                self.put(name, None)
                continue
            known.add(row)
            if parent.unlisted and self._expires:  # a listing lacked it, and might not mark it
                parent.unlisted = None
                self.put(name, parent)
        if self.fields and (filtered or not table.upserts):
            return  # a row's other values need not be the API's
        key, fields = self.node.key, self.fields
        # Such as one that was set aside, and has been tried again.
        for values in table.live_rows(
            [*((it,) for it in key), *(tuple(it.split(".")) for it in fields)]
        ):
            if values[: len(key)] not in known:
                self.note(dict(zip([*key, *fields], values, strict=True)))

    def _with_rows(
        self, table: Inventory, names: list[str]
    ) -> Iterator[tuple[str, Parent, tuple[Any, ...] | None]]:
        for some in _in_groups(names):
            found = {name: parent for name in some if (parent := self.get(name))}
            rows = table.find([self.key_of(parent) for parent in found.values()])
            yield from zip(found, found.values(), rows, strict=True)


def _plain_values(record: Record, fields: list[str]) -> dict[str, Any]:
    found = {field: dig(record, field) for field in fields}
    return {
        field: value
        for field, value in found.items()
        if value is not MISSING and not isinstance(value, dict | list | None)
    }


def _in_groups(names: list[str]) -> Iterator[list[str]]:
    rest = iter(names)
    while some := list(islice(rest, AT_ONCE)):
        yield some
