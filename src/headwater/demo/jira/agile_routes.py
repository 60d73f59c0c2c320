"""The routes of Jira Software: boards and sprints."""

from collections.abc import Callable, Sequence
from typing import Any

from headwater.demo.jira.call import JiraCall
from headwater.demo.jira.fields import RANK
from headwater.demo.jira.model import Board, Refusal
from headwater.demo.jira.richtext import Json

_STATES = ("closed", "active", "future")


def boards(call: JiraCall) -> Json:
    site, asked = call.jira.site, call.asked
    found = [it for it in site.boards.values() if _shown(call, it)]
    if "projectKeyOrId" in asked:
        found = [it for it in found if it.home is site.find_project(asked["projectKeyOrId"])]
    if types := call.names("type"):
        found = [it for it in found if it.type in types]
    return _page(call, found, call.shapes.board)


def board(call: JiraCall) -> Json:
    return call.shapes.board(_board(call))


def configuration(call: JiraCall) -> Json:
    site, board = call.jira.site, _board(call)
    columns = [
        {"name": name, "statuses": [{"id": str(site.status_in(board.home, name).id)}]}
        for name in site.statuses
    ]
    shape = call.shapes.board(board) | {
        "filter": {"id": str(10000 + board.id)},
        "columnConfig": {"columns": columns},
        "ranking": {"rankCustomFieldId": int(RANK.removeprefix("customfield_"))},
    }
    if board.type != "kanban":
        field = {"fieldId": board.estimation, "displayName": site.fields[board.estimation].name}
        shape["estimation"] = {"type": "field", "field": field}
    return shape


def sprints(call: JiraCall) -> Json:
    board = _board(call)
    if board.refusal:
        raise Refusal("The board does not support sprints.", board.refusal)
    found = [it for it in board.sprints if it.state in (call.names("state") or _STATES)]
    found.sort(key=lambda it: _STATES.index(it.state))
    page = _page(call, found, call.shapes.sprint)
    if not call.jira.cloud:
        del page["total"]
    return page


def sprint(call: JiraCall) -> Json:
    site = call.jira.site
    found = site.sprints.get(int(call.subject))
    if not found or not (
        _shown(call, found.origin)
        or any(found in issue.sprints and site.shows(issue) for issue in site.issues.values())
    ):
        raise Refusal("The sprint does not exist, or you may not see it.", 404)
    return call.shapes.sprint(found)


def _shown(call: JiraCall, board: Board) -> bool:
    return board.visible and board.home.key not in call.jira.site.hidden


def _board(call: JiraCall) -> Board:
    if not (found := call.jira.site.boards.get(int(call.subject))) or not _shown(call, found):
        raise Refusal("The board does not exist, or you may not see it.", 404)
    return found


def _page(call: JiraCall, items: Sequence[Any], shape: Callable[[Any], Json]) -> Json:
    return call.page("values", items, shape, 50)
