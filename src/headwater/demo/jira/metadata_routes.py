"""The routes that describe the site: its projects, statuses, fields and the like."""

from collections.abc import Callable

from headwater.demo.jira.call import Call
from headwater.demo.jira.fields import NOT_NAVIGABLE
from headwater.demo.jira.model import Field, Project, Refusal
from headwater.demo.jira.richtext import Json
from headwater.demo.jira.shapes import present


def paged(whole: Callable[[Call], list[Json]]) -> Callable[[Call], Json]:
    return lambda call: call.page("values", whole(call), dict, 100)


def server_info(call: Call) -> Json:
    jira = call.jira
    version = [1001, 0, 0] if jira.cloud else [10, 3, 0]
    return {
        "baseUrl": jira.url,
        "version": ".".join(map(str, version)),
        "versionNumbers": version,
        "deploymentType": "Cloud" if jira.cloud else "Server",
        "serverTime": call.shapes.time(round(jira.clock() * 1000)),
        "serverTitle": "Sample Jira",
    }


def configuration(call: Call) -> Json:
    return {
        "timeTrackingEnabled": call.jira.time_tracking,
        "issueLinkingEnabled": call.jira.linking,
    }


def projects(call: Call) -> list[Json]:
    visible = [] if call.anonymous else call.jira.site.visible_projects()
    return [_described(call, project) for project in visible]


def components(call: Call) -> list[Json]:
    home = _subject(call)
    owner = {"project": home.key, "projectId": home.id}
    return [call.shapes.component(each) | owner for each in home.components]


def versions(call: Call) -> list[Json]:
    home = _subject(call)
    return [call.shapes.version(each) | {"projectId": home.id} for each in home.versions]


def project(call: Call) -> Json:
    return _described(call, _subject(call))


def project_statuses(call: Call) -> list[Json]:
    site, home = call.jira.site, _subject(call)
    used = [call.shapes.status(site.status_in(home, name)) for name in site.statuses]
    return [kind | {"statuses": used} for kind in issue_types(call)]


def statuses(call: Call) -> list[Json]:
    groups = [] if call.anonymous else list(call.jira.site.statuses.values())
    return [call.shapes.status(status) for namesakes in groups for status in namesakes]


def admins_only(call: Call) -> Json:
    raise Refusal("Only administrators may do this.", 403)


def issue_types(call: Call) -> list[Json]:
    return [] if call.anonymous else [call.shapes.issue_type(name) for name in call.jira.site.types]


def priorities(call: Call) -> list[Json]:
    names = () if call.anonymous else call.jira.site.priorities
    return [call.shapes.name("priority", name) for name in names]


def resolutions(call: Call) -> list[Json]:
    names = () if call.anonymous else call.jira.site.resolutions
    return [call.shapes.name("resolution", name) for name in names]


def link_types(call: Call) -> Json:
    if not call.jira.linking:
        raise Refusal("Issue linking is disabled.", 404)
    return {"issueLinkTypes": [call.shapes.link_type(name) for name in call.jira.site.link_types]}


def labels(call: Call) -> Json:
    used = {label for issue in call.jira.site.issues.values() for label in issue.labels}
    return call.page("values", [] if call.anonymous else sorted(used), str, 1000)


def fields(call: Call) -> list[Json]:
    return [
        {
            "id": id,
            **({"key": id} if call.jira.cloud else {}),
            "name": field.name,
            "custom": id.startswith("customfield_"),
            "navigable": id not in NOT_NAVIGABLE,
            "schema": _schema(id, field),
        }
        for id, field in ({} if call.anonymous else call.shapes.catalogue()).items()
    ]


def _schema(id: str, field: Field) -> Json:
    number = id.removeprefix("customfield_")
    origin = {"system": id} if number == id else {"custom": field.plugin, "customId": int(number)}
    return present(type=field.type, items=field.items, **origin)


def _subject(call: Call) -> Project:
    found = call.jira.site.find_project(call.subject)
    if call.anonymous or not found or found.key in call.jira.site.hidden:
        raise Refusal(f"No project could be found with key or ID '{call.subject}'.", 404)
    return found


def _described(call: Call, project: Project) -> Json:
    shape = call.shapes.project(project)
    if "projectKeys" in call.names("expand"):
        shape["projectKeys"] = [*project.former_keys, project.key]
    if "lead" in call.names("expand") or call.subject:
        shape["lead"] = call.shapes.user("ada")
    return shape
