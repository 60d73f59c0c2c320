"""`confirmPath`: asks the API for each record that a listing lacked."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice
from typing import Any

from headwater.contracts import Gone, Key, Present, Unknown
from headwater.errors import BrokenReply, Refused
from headwater.net.failures import Envelope, refuse_failure
from headwater.net.literals import path_with
from headwater.sources.batches import gather
from headwater.sources.http.digests import digest
from headwater.sources.http.placeholders import KEY_FIELD, PLACEHOLDER, as_text
from headwater.sources.http.tables import NOT_FOUND, HttpTable
from headwater.support.groups import in_groups
from headwater.support.keys import key_text
from headwater.support.values import dig, objects_in

Answer = Gone | Present | Unknown
_WITNESSES = 3  # listed records, by which the path is checked


def look_up(
    table: HttpTable, keys: Iterable[Key], known: dict[str, bool]
) -> Iterator[list[Answer]]:
    """A record that answers keeps its row as it is, since a list may show other fields.

    `known` says by digest whether each record is gone. It gains this run's answers, so that a run
    that is stopped need not ask again.
    """
    context, width = table.run.context, table.run.client.endpoint.concurrency
    may_trust = None
    for some in in_groups(keys, 4 * width):
        names = list(map(_name, some))
        new = [key for key, name in zip(some, names, strict=True) if name not in known]
        if new and context.stop.due:
            return
        for answer in gather(new, partial(_ask, table), width, context):
            if isinstance(answer, Gone) and may_trust is None:
                may_trust = _is_path_right(table, keys)
            if isinstance(answer, Present) or (isinstance(answer, Gone) and may_trust):
                known[_name(answer.key)] = isinstance(answer, Gone)
        answers: list[Answer] = []
        for key, is_gone in zip(some, map(known.get, names), strict=True):
            answers.append(
                Unknown(key) if is_gone is None else Gone(key) if is_gone else Present(key)
            )
            if table.parents:
                table.parents.looked_up(key, is_gone=bool(is_gone))
        yield answers


def _name(key: Key) -> str:
    return digest(key_text(key.values())).hex()


def _is_path_right(table: HttpTable, missing: Iterable[Key]) -> bool:
    """A wrong path answers 404 for every record, so the records that were listed must answer.

    Their keys are taken from the output, as those of the missing rows are. If none was listed, an
    earlier check of this path counts.
    """
    assert table.inventory
    path, facts = table.settings.confirm_path, table.notes.facts
    lacking = {key_text(key.values()) for key in missing}
    listed = (it for it in table.inventory.live() if key_text(it) not in lacking)
    witnesses = [dict(zip(table.node.key, it, strict=True)) for it in islice(listed, _WITNESSES)]
    if witnesses and 2 * sum(isinstance(_ask(table, it), Gone) for it in witnesses) > len(
        witnesses
    ):
        raise BrokenReply(
            f"`confirmPath` {path} does not find records that the API has just listed, so no row "
            "was marked as deleted. Check the path against the API's documentation. If a pin in "
            "`columns` changes how the key is spelled, remove that pin."
        )
    if witnesses:
        facts.confirm_path = digest(path).hex()
    elif facts.confirm_path != digest(path).hex():
        table.run.context.warn(
            f"No row of {table.name} was marked as deleted, because the list has no record with "
            "which to test `confirmPath`."
        )
    return facts.confirm_path == digest(path).hex()


def _ask(table: HttpTable, key: Key) -> Answer:
    settings, columns = table.settings, table.node.key_placeholders
    template = settings.confirm_path or ""
    path = path_with(template, KEY_FIELD, lambda found: as_text(key[columns[found[1]]]))
    if path is None or "" in key.values():
        return Unknown(key)
    headers = {name: it for name, it in settings.headers.items() if not PLACEHOLDER.search(it)}
    envelope = Envelope(settings.error_field)
    try:
        reply = table.run.client.request(
            "GET", path, headers=headers, envelope=envelope, empty_on=NOT_FOUND
        )
    except Refused as refusal:
        table.run.context.warn(f"A look-up was refused with status {refusal.status}.")
        return Unknown(key)
    if reply.is_empty:
        return Gone(key)
    if settings.format != "json" or not reply.body:
        return Present(key)
    body = reply.json()
    for record in objects_in(body, 3):  # it may be wrapped, as in {"order": …} or {"data": […]}
        if all(as_text(dig(record, name)) == as_text(key[name]) for name in settings.key):
            return Gone(key) if table.tests.is_tombstone(record) else Present(key)
    refuse_failure(reply, body, settings.error_field)
    return Gone(key) if _is_nothing(body) else Present(key)


def _is_nothing(body: Any) -> bool:
    """Such as `null`, `[]` or `{"data": [], "total": 0}`."""
    return not body or (isinstance(body, dict) and all(map(_is_nothing, body.values())))
