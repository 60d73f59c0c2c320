"""The pipelines that tests configure."""

import json

from headwater.support import moments

SINCE = {"timestamp": {"enabled": True, "queryParam": "since"}}
AFTER_ID = {"id": {"enabled": True, "idField": "id", "queryParam": "after_id"}}
PAGING = {
    "cursor": {"type": "cursor", "param": "cursor", "nextField": "meta.next"},
    "offset": {"type": "offset", "param": "offset", "totalField": "meta.total"},
    "page": {"type": "page", "param": "page", "firstPage": 1, "totalField": "meta.total"},
    "link in the body": {"type": "link", "nextField": "links.next"},
    "link header": {"type": "link"},
}


def shop_endpoint(shop, **settings):
    return {"shop": {"type": "http", "url": f"{shop.url}/api", **settings}}


def orders(remember=SINCE, paging="cursor", output="lake", table="orders", **input):
    usual = {"endpoint": "shop", "path": "/orders", "dataField": "data", "key": "id"}
    pages = dict(PAGING[paging] if isinstance(paging, str) else paging)
    return {
        "input": usual | {"pagination": pages, "statePersistence": remember} | input,
        "output": {"endpoint": output, "table": table},
    }


def follow(project, jira, output="db", input=None, pipeline=None, **filter):
    """Configures the pipeline `issues`, in raw mode unless `input` says otherwise."""
    source = {"endpoint": "jira", "mode": "raw", "filter": filter} | (input or {})
    issues = {"input": source, "output": {"endpoint": output, "table": "issues"}}
    project.configure({"jira": jira.endpoint()}, issues=issues | (pipeline or {}))


def live(project):
    return {row["id"]: row for row in project.rows("issues") if not row["_deleted_at"]}


def reasons(project):
    rows = project.rows("issues")
    return {int(row["id"]): row["_deleted_reason"] for row in rows if row["_deleted_at"]}


def assert_copy(project, issues):
    """The live rows are just these issues, each as it is now."""

    def version(row):
        fields = json.loads(row["fields"])
        return row["key"], fields["summary"], moments.to_millis(moments.parse(fields["updated"]))

    found = {int(id): version(row) for id, row in live(project).items()}
    assert found == {issue.id: (issue.key, issue.summary, issue.updated) for issue in issues}


def ids(issues):
    return {issue.id for issue in issues}


def fetched(project, jira, **options):
    """The issues that one run asks for whole."""
    jira.fetched.clear()
    project.run(**options)
    return set(jira.fetched)


def cursor(project, key):
    entry = project.state("issues")["entries"][f"ingestion:issues:jira_incremental:{key}"]
    assert (entry["dimension"], entry["key"]) == ("project", key)
    return entry["lastUpdatedAt"] and moments.to_millis(moments.parse(entry["lastUpdatedAt"]))


def days_ago(server, days):
    return moments.rfc3339(moments.at(server.clock() - days * 86400))
