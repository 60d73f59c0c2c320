"""Boards and sprints, which Jira Software serves under an API of its own."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from headwater.errors import RequestError
from headwater.sources.batches import gather
from headwater.sources.jira.client.api import AGILE, JiraApi
from headwater.sources.jira.client.values import Json, expected_shape, part

BOARDS_ASKED = 5
_NO_SPRINTS = (400, 403, 404, 422)  # a kanban board, a private one, or one with no mapped status


def boards(api: JiraApi, projects: Sequence[int] | None) -> list[Json]:
    """All, or those that show any of these projects."""
    each: Sequence[int | None] = [None] if projects is None else projects
    lists = gather(each, lambda project: list(_boards(api, project)), api.width, api.context)
    return [board for some in lists for board in some]


def _boards(api: JiraApi, project: int | None) -> Iterator[Json]:
    try:
        yield from api.paged(AGILE + "board", projectKeyOrId=project)
    except RequestError as error:
        if error.status == 404:
            raise RequestError("The site has no Jira Software.", 403) from None
        if error.status != 400 or not project:  # else it is not a software project
            raise


def sprints(api: JiraApi, boards: Sequence[str]) -> list[Json]:
    """Every board is asked, since its type does not say whether it has any. Boards share them."""
    broken: dict[str, RequestError] = {}

    def of_board(board: str) -> list[Json]:
        try:
            return list(api.paged(f"{AGILE}board/{board}/sprint"))
        except RequestError as error:
            if error.status == 500:  # as a board whose filter is broken does, for good
                broken[board] = error
            elif error.status not in _NO_SPRINTS:
                raise
            return []

    found = [it for some in gather(boards, of_board, api.width, api.context) for it in some]
    if broken and not found:
        raise next(iter(broken.values()))
    if broken:
        api.context.warn(
            f"Jira answers 500 for the sprints of the board {', '.join(sorted(broken))}. Those "
            "that hold an issue are still copied."
        )
    return found


def find_sprint(api: JiraApi, id: str) -> Json | None:
    """This answers whoever can see one of its issues, even where its board is private."""
    sprint: Json | None = api.find(f"{AGILE}sprint/{id}", (403, 404)) if id.isdecimal() else None
    return sprint


def find_board(api: JiraApi, id: str) -> Json | None:
    board: Json | None = api.find(f"{AGILE}board/{id}", (403, 404)) if id.isdecimal() else None
    return board


def estimation_fields(api: JiraApi, projects: Sequence[int] | None) -> list[str | None]:
    """The IDs of the fields that the first few boards estimate with."""
    each: Sequence[int | None] = [None] if projects is None else projects[:BOARDS_ASKED]
    found = (board for project in each for board in _boards(api, project))
    with expected_shape("board configuration"):
        asked = [it["id"] for it in islice(found, 10 * BOARDS_ASKED) if it.get("type") != "kanban"]
        paths = [f"{AGILE}board/{id}/configuration" for id in asked[:BOARDS_ASKED]]
        settings = gather(paths, partial(api.find, absent=_NO_SPRINTS), api.width, api.context)
        return [part(it.get("estimation") or {}, "field", "fieldId") for it in settings if it]
