"""Sample servers in the manner of well-known APIs, written from their documentation."""

import re
from base64 import b64decode, b64encode
from itertools import count
from urllib.parse import quote, urlencode

import graphql

from headwater.demo.server import Response, SampleServer
from headwater.support import moments

DAY = 86_400
TOKEN = "sample-token"


class Service(SampleServer):
    """`records` are by ID, oldest first."""

    authorization = f"Bearer {TOKEN}"

    def __init__(self, now):
        super().__init__(now)
        self.records, self._serials = {}, count(1)

    def fill(self, size):
        for number in range(size):
            self.add(age=DAY + 10 * (size - number))
        return self

    def stamp(self, age=0):
        return moments.rfc3339(moments.at(self.clock() - age))

    def delete(self, id):
        del self.records[id]

    def answer(self, request):
        if request.headers.get("Authorization") != self.authorization:
            return Response({"message": "Bad credentials"}, 401)
        return self.serve(request)


class SampleGitHub(Service):
    """Allows `quota` requests an hour, and then answers 403."""

    def __init__(self, now):
        super().__init__(now)
        self.comments, self.quota = {}, 5000
        self._used, self._reset = 0, 0

    def add(self, age=0):
        number, at = next(self._serials), self.stamp(age)
        issue = {"id": 9000 + number, "number": number, "title": "New", "state": "open"}
        self.records[number] = issue | {"created_at": at, "updated_at": at}
        self.comments[number] = []

    def edit(self, number, **fields):
        self.records[number] |= fields | {"updated_at": self.stamp()}

    def comment(self, number, body):
        at = self.stamp()
        comment = {"id": 10**6 + next(self._serials), "body": body}
        self.comments[number].append(comment | {"created_at": at, "updated_at": at})
        self.edit(number)

    def serve(self, request):
        if self.clock() >= self._reset:
            self._used, self._reset = 0, int(self.clock()) + 3600
        self._used += 1
        refusal = Response({"message": "API rate limit exceeded"}, 403)
        reply = refusal if self._used > self.quota else self._route(request)
        reply.headers["X-RateLimit-Remaining"] = str(max(0, self.quota - self._used))
        reply.headers["X-RateLimit-Reset"] = str(self._reset)
        return reply

    def _route(self, request):
        asked = request.query
        if request.path == "/repos/acme/app/issues":
            state = asked.get("state", "open")
            issues = [it for it in self.records.values() if state in ("all", it["state"])]
            issues.sort(key=lambda it: it[f"{asked.get('sort', 'created')}_at"])
            return self._page(request, issues if asked.get("direction") == "asc" else issues[::-1])
        if match := re.fullmatch(r"/repos/acme/app/issues/(\d+)/comments", request.path):
            if int(match[1]) not in self.records:
                return Response({"message": "This issue was deleted"}, 410)
            return self._page(request, self.comments[int(match[1])])
        return Response({"message": "Not Found"}, 404)

    def _page(self, request, items):
        asked = request.query
        if not re.fullmatch(r"([\d-]{10}T[\d:]{8}Z)?", since := asked.get("since", "")):
            return Response({"message": "Validation Failed"}, 422)
        items = [it for it in items if it["updated_at"] >= since]
        size, page = min(int(asked.get("per_page", 30)), 100), max(int(asked.get("page", 1)), 1)
        last = -(-len(items) // size)
        rels = {"prev": page - 1, "first": 1} if page > 1 else {}
        rels |= {"next": page + 1, "last": last} if page < last else {}
        links = [
            f'<{self.url}{request.path}?{urlencode(asked | {"page": to})}>; rel="{rel}"'
            for rel, to in rels.items()
        ]
        headers = {"Link": ", ".join(links)} if links else {}
        return Response(items[(page - 1) * size : page * size], headers=headers)


class SampleStripe(Service):
    """Lists are newest first, and an unknown parameter is refused."""

    def __init__(self, now):
        super().__init__(now)
        self.events = []

    def add(self, age=0):
        id, created = f"cus_{next(self._serials) * 7919 % 10007:x}", int(self.clock() - age)
        self.records[id] = {"id": id, "object": "customer", "name": "New", "created": created}
        self._event("created", id, age)

    def edit(self, id, **fields):
        self.records[id] = self.records[id] | fields
        self._event("updated", id)

    def delete(self, id):
        self._event("deleted", id)
        super().delete(id)

    def _event(self, what, id, age=0):
        event = {"id": f"evt_{next(self._serials) * 7919 % 10007:x}", "type": f"customer.{what}"}
        data = {"object": self.records[id]}
        self.events.append(event | {"created": int(self.clock() - age), "data": data})

    def serve(self, request):
        asked = request.query
        recent = [it for it in self.events if it["created"] > self.clock() - 30 * DAY]
        items = {"/v1/customers": [*self.records.values()], "/v1/events": recent}[request.path][
            ::-1
        ]
        limit, since = int(asked.get("limit", 10)), asked.get("created[gte]", "0")
        ids, after = [None, *(it["id"] for it in items)], asked.get("starting_after")
        unknown = asked.keys() - {"limit", "starting_after", "created[gte]"}
        if unknown or not 1 <= limit <= 100 or not since.isdecimal() or after not in ids:
            return Response({"error": {"type": "invalid_request_error"}}, 400)
        items = [it for it in items[ids.index(after) :] if it["created"] >= int(since)]
        page = {"has_more": len(items) > limit, "data": items[:limit]}
        return Response({"object": "list", "url": request.path} | page)


class SampleRelay(Service):
    """A GraphQL library checks and runs the query."""

    SCHEMA = graphql.build_schema("""
        scalar DateTime
        type Query { tickets(first: Int!, after: String, updatedSince: DateTime): Connection! }
        type Connection { edges: [Edge!]!, pageInfo: PageInfo! }
        type Edge { cursor: String!, node: Ticket }
        type PageInfo { hasNextPage: Boolean!, endCursor: String }
        type Ticket { id: ID!, title: String!, updatedAt: DateTime! }
    """)

    def add(self, age=0):
        id = next(self._serials)
        self.records[id] = {"id": f"T{id}", "title": "New", "updatedAt": self.stamp(age)}

    def edit(self, id, **fields):
        self.records[id] |= fields | {"updatedAt": self.stamp()}

    def serve(self, request):
        query, variables = request.json["query"], request.json.get("variables")
        root = {"tickets": self._tickets}
        result = graphql.graphql_sync(self.SCHEMA, query, root, variable_values=variables)
        return Response(result.formatted)

    def _tickets(self, _, first, after=None, **filters):
        floor, since = int(b64decode(after)) if after else 0, filters.get("updatedSince") or ""
        edges = [
            {"cursor": b64encode(b"%d" % id).decode(), "node": ticket}
            for id, ticket in self.records.items()
            if id > floor and ticket["updatedAt"] >= since
        ]
        end = edges[:first][-1]["cursor"] if edges else None
        info = {"hasNextPage": len(edges) > first, "endCursor": end}
        return {"edges": edges[:first], "pageInfo": info}


class SampleOData(Service):
    """The server chooses the page size, and `$top` limits the whole list."""

    authorization = f"Basic {b64encode(f'reader:{TOKEN}'.encode()).decode()}"

    def add(self, age=0):
        id, at = next(self._serials), self.stamp(age)
        self.records[id] = {
            "ID": id,
            "Name": "New",
            "Price": 2.5,
            "CreatedAt": at,
            "ModifiedAt": at,
        }

    def edit(self, id, **fields):
        self.records[id] |= fields | {"ModifiedAt": self.stamp()}

    def serve(self, request):
        asked = dict(request.query)
        filter = asked.get("$filter", "ModifiedAt ge 1970-01-01T00:00:00Z")
        since = re.fullmatch(r"ModifiedAt ge ([\d-]{10}T[\d:]{8}Z)", filter)
        options = {name for name in asked if name.startswith("$")}
        if not since or options - {"$filter", "$orderby", "$top", "$skip", "$skiptoken"}:
            return Response(
                {"error": {"code": "BadRequest", "message": "Invalid query option"}}, 400
            )
        preferred = re.search(r"maxpagesize=(\d+)", request.headers.get("Prefer", ""))
        size, floor = int(preferred[1]) if preferred else 20, int(asked.get("$skiptoken", 0))
        items = [
            it for id, it in self.records.items() if id > floor and it["ModifiedAt"] >= since[1]
        ]
        items = items[int(asked.pop("$skip", 0)) :][: int(asked.get("$top", 10**9))]
        body = {"@odata.context": f"{self.url}/odata/$metadata#Products", "value": items[:size]}
        if len(items) > size:
            asked |= {"$top": int(asked["$top"]) - size} if "$top" in asked else {}
            query = urlencode(asked | {"$skiptoken": items[size - 1]["ID"]}, quote_via=quote)
            body["@odata.nextLink"] = f"{self.url}{request.path}?{query}"
        return Response(body, headers={"OData-Version": "4.0"})
