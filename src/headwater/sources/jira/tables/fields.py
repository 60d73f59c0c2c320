"""Finds the custom fields that have a column. Their IDs differ from site to site."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from headwater.errors import HeadwaterError
from headwater.sources.jira.client.matching import matching, not_known
from headwater.sources.jira.client.values import Json, part

_SOFTWARE = "com.pyxis.greenhopper.jira:"
_POINTS_NAMES = ("story points", "story point estimate")
_NEVER_CUSTOM = {"project", "issuetype", "summary", "description", "status", "priority", "assignee"}
_NEVER_CUSTOM |= {"reporter", "parent", "labels", "created", "updated", "resolutiondate"}


class Field(NamedTuple):
    id: str
    names: frozenset[str]  # in lower case. Data Center's changelog gives only a name

    def is_changed_by(self, item: Json) -> bool:
        if item.get("fieldId"):
            return bool(item["fieldId"] == self.id)
        return str(item.get("field")).casefold() in self.names


class SiteFields:
    def __init__(
        self,
        known: Sequence[Json],
        chosen: Sequence[str],
        points: str | None,
        estimated_by_boards: Callable[[], Iterable[str | None]],
    ) -> None:
        """`chosen` and `points` are the settings `fields` and `storyPointsField`."""
        self.chosen = _ids(chosen, known)
        self.sprint = next(iter(_of_type(known, "gh-sprint")), None)
        self.epic = next(iter(_of_type(known, "gh-epic-link")), None)
        self.flags = _called(known, "flagged")
        if points:
            self.points = _with_ids(known, _ids([points], known))
        else:
            # A site can have one for each kind of project, and an issue has a value in one.
            numbers = [it for it in known if part(it, "schema", "type") in ("number", None)]
            estimates = _of_type(known, "jsw-story-points")
            found = [it for it in _called(numbers, *_POINTS_NAMES) if it not in estimates]
            others = [it for it in numbers if it.get("custom") and _field(it) not in estimates]
            if not found and others and self.sprint:  # it may be renamed, or translated
                found = _with_ids(others, list(estimated_by_boards()))
            self.points = found + estimates
        # Under `custom` go the custom fields, and any other that was asked for by name.
        shown = [
            it for it in known if it.get("custom") or it["id"] in {*self.chosen} - _NEVER_CUSTOM
        ]
        uses = Counter(field["name"] for field in shown)
        self.custom_names = {
            it["id"]: it["name"] + (f" ({it['id']})" if uses[it["name"]] > 1 else "")
            for it in shown
        }

    def epic_key(self, fields: Json) -> str | None:
        """Of an issue whose `parent` does not say, as on Data Center."""
        value = fields.get(self.epic.id) if self.epic and not fields.get("parent") else None
        return issue_key(value)


def issue_key(value: Any) -> str | None:
    return value if isinstance(value, str) and re.fullmatch(r"\w+-\d+", value, re.ASCII) else None


def _field(row: Json) -> Field:
    names = filter(None, (row.get("name"), row.get("untranslatedName")))
    return Field(row["id"], frozenset(name.strip().casefold() for name in names))


def _of_type(known: Sequence[Json], type: str) -> list[Field]:
    return [_field(row) for row in known if part(row, "schema", "custom") == _SOFTWARE + type]


def _called(known: Sequence[Json], *names: str) -> list[Field]:
    """By the whole name: one site had five fields with "story points" in theirs."""
    return [it for it in map(_field, known) if not it.names.isdisjoint(names)]


def _with_ids(known: Sequence[Json], ids: Sequence[str | None]) -> list[Field]:
    return [_field(row) for row in known if row["id"] in ids]


def _ids(names: Sequence[str], known: Sequence[Json]) -> list[str]:
    """A name that two fields share gives both."""
    ids, unknown = [], []
    for name in names:
        found = matching(name, known, "id") or matching(name, known, "name", "untranslatedName")
        ids += [field["id"] for field in found]
        if not found and name.casefold() in ("id", "key"):
            ids.append("updated")  # every row has all three
        elif not found:
            unknown.append(not_known("field", name, (field["name"] for field in known)))
    if unknown:
        raise HeadwaterError("\n".join(unknown))
    return ids
