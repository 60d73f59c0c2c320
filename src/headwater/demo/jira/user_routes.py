"""The routes that list and find users."""

from headwater.demo.jira.call import Call
from headwater.demo.jira.model import Refusal, User
from headwater.demo.jira.richtext import Json
from headwater.demo.server import Reply


def myself(call: Call) -> Json | Reply:
    if call.anonymous:
        return Reply(b"Client must be authenticated.", 401, {"Content-Type": "text/plain"})
    return call.shapes.user("ada") | {"emailAddress": call.jira.email, "locale": "en_US"}


def all_users(call: Call) -> list[Json]:
    _browse(call)
    _conflict(call)
    return _page(call, list(call.jira.site.users), call.number("startAt", 0))


def user_search(call: Call) -> list[Json]:
    jira = call.jira
    parameter = "query" if jira.cloud else "username"
    if parameter not in call.asked:
        raise Refusal(f"The {parameter} parameter is required.")
    if not jira.cloud:
        _browse(call)
    elif call.anonymous or not jira.may_list_users:
        return []
    _conflict(call)
    text = str(call.asked[parameter]).lower()
    wanted = {
        True: call.asked.get("includeActive") != "false",
        False: jira.cloud or call.asked.get("includeInactive") == "true",
    }
    names = [n for n, user in jira.site.users.items() if wanted[user.active] and _fits(user, text)]
    return _page(call, names[: jira.user_search_cap], call.number("startAt", 0))


def user_list(call: Call) -> Json:
    if not call.jira.has_user_list:
        raise Refusal("No such resource.", 404)
    _browse(call)
    start, names = call.number("cursor", 0), list(call.jira.site.users)
    users = _page(call, names, start)
    last = start + len(users) >= len(names)
    following = {} if last else {"nextCursor": str(start + len(users))}
    return {"maxResults": call.size(50, 1000), "isLast": last, "values": users, **following}


def user(call: Call) -> Json:
    _browse(call)
    by_key = not call.jira.cloud and "key" in call.asked
    id = call.asked.get("accountId" if call.jira.cloud else "key" if by_key else "username")
    found = call.jira.site.find_user(str(id))
    if not found or id != (found.key if by_key else found.id):
        raise Refusal("The user does not exist.", 404)
    return call.shapes.user(found.name)


def _fits(user: User, text: str) -> bool:
    """Jira matches the start of the login, the address or a part of the name. A dot matches all."""
    name = user.display_name.lower()
    starts = (user.id.lower(), f"{user.name}@example.com".lower(), name, *name.split())
    return text == "." or any(each.startswith(text) for each in starts)


def _browse(call: Call) -> None:
    if call.anonymous or not call.jira.may_list_users:
        raise Refusal("You may not browse users.", 403)


def _conflict(call: Call) -> None:
    if call.jira.user_conflicts:
        call.jira.user_conflicts -= 1
        raise Refusal("The request took longer than 10 seconds, or was interrupted.", 409)


def _page(call: Call, names: list[str], start: int) -> list[Json]:
    return [call.shapes.user(name) for name in names[start : start + call.size(50, 1000)]]
