"""One request to the API, as a route sees it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from headwater.demo.jira.model import Refusal
from headwater.demo.jira.richtext import Json
from headwater.demo.jira.shapes import IssueShapes, listing
from headwater.demo.server import Request

if TYPE_CHECKING:
    from headwater.demo.jira.app import SampleJira


@dataclass
class JiraCall:
    jira: "SampleJira"
    request: Request
    asked: dict[str, Any]  # the query and the body
    subject: str  # the ID or key in the path
    anonymous: bool
    shapes: IssueShapes

    def number(self, name: str, default: int) -> int:
        if (value := int(self.asked.get(name, default))) < 0:
            raise Refusal(f"{name} must not be negative.")
        return value

    def names(self, name: str) -> list[str]:
        """A list, or a text with commas."""
        value = self.asked.get(name) or []
        items = value.split(",") if isinstance(value, str) else value
        return [str(item).strip() for item in items]

    def require_type(self, name: str, kind: type) -> None:
        if name in (self.request.json or {}) and not isinstance(self.asked[name], kind):
            raise Refusal(f"Invalid request payload: {name} has the wrong type.")

    def size(self, default: int, cap: int) -> int:
        return min(self.number("maxResults", default), cap, self.jira.list_cap)

    def page(self, name: str, items: Sequence[Any], shape: Callable[[Any], Any], cap: int) -> Json:
        start, size = self.number("startAt", 0), self.size(50, cap)
        shapes = [shape(item) for item in items[start : start + size]]
        page = listing(name, shapes, len(items), start) | {"maxResults": size}
        return page | ({"isLast": start + size >= len(items)} if name == "values" else {})
