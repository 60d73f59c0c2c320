"""A sample shop whose orders can be filtered and paged in all the usual ways."""

import re
import time
from bisect import bisect_left, bisect_right, insort
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import unquote, urlencode

from headwater.demo.server import Request, Response, SampleServer
from headwater.support import moments
from headwater.support.values import dig

Order = dict[str, Any]

_CUSTOMERS = 200
_COUNTRIES = ("DE", "US", "JP", "BR", "NO", "IN", "CA")
_STATUSES = ("paid", "shipped", "open", "shipped", "paid", "shipped", "refunded")
_PRODUCTS = (
    ("Enamel mug", 1250),
    ("Trail map", 899),
    ("Dry bag", 2400),
    ("Canoe paddle", 7950),
    ("Wool socks", 1575),
    ("Head torch", 3290),
    ("Water filter", 4499),
)
_CHANGES = 2**32  # a rank is `millis * _CHANGES + serial`, so that ties keep their order of change


class SampleShop(SampleServer):
    """Change orders through the methods: filled orders share their nested values."""

    def __init__(self, now: Callable[[], float] = time.time) -> None:
        super().__init__(now)
        self.orders: dict[Any, Order] = {}
        self.token: str | None = None
        self.max_limit = 100
        self.cursor_epoch = 0
        self.newest_first = False
        self._ids: list[Any] = []  # least recently changed first
        self._ranks: dict[Any, int] = {}
        self._selections: dict[tuple[str, str], list[Any]] = {}
        self._serial = self._last_id = 0

    def add(self, id: Any = None, age: float = 0, **fields: Any) -> Order:
        with self.lock:
            id = self._last_id + 1 if id is None else id
            if id in self.orders:
                self.delete(id)
            millis = round((self.clock() - age) * 1000)
            order = self._store({"id": id, "updated_at": _stamp(millis), **fields}, millis)
            insort(self._ids, id, key=self._ranks.__getitem__)
            return order

    def edit(self, id: Any, age: float = 0, **fields: Any) -> Order:
        with self.lock:
            kept = {k: v for k, v in self.orders[id].items() if k not in ("id", "updated_at")}
            return self.add(id, age, **kept | fields)

    def delete(self, id: Any) -> None:
        with self.lock:
            del self._ids[bisect_left(self._ids, self._ranks[id], key=self._ranks.__getitem__)]
            del self.orders[id], self._ranks[id]
            self._selections.clear()

    def fill(self, count: int) -> list[Order]:
        """Adds believable orders a second apart, the newest of them a day old."""
        with self.lock:
            first = (int(self.clock()) - 86_400 - count) * 1000
            added = []
            for millis in range(first, first + count * 1000, 1000):
                id, stamp = self._last_id + 1, _stamp(millis)
                items, total = _basket(id * 31 % 997)
                order = {
                    "id": id,
                    "status": _STATUSES[id % len(_STATUSES)],
                    "total": total,
                    "currency": "EUR",
                    "gift": id % 11 == 0,
                    "customer": _customer(id * 37 % _CUSTOMERS + 1),
                    "items": items,
                    "created_at": stamp,
                    "updated_at": stamp,
                }
                added.append(self._store(order, millis))
                self._ids.append(id)
            self._ids.sort(key=self._ranks.__getitem__)
            return added

    def _store(self, order: Order, millis: int) -> Order:
        id = order["id"]
        self._serial += 1
        self.orders[id], self._ranks[id] = order, millis * _CHANGES + self._serial
        if isinstance(id, int):
            self._last_id = max(self._last_id, id)
        self._selections.clear()
        return order

    def answer(self, request: Request) -> Response:
        if self.token and request.headers.get("Authorization") != f"Bearer {self.token}":
            return Response({"error": "Wrong or missing token."}, 401)
        if request.path == "/api/customers":
            return _customers(request.query)
        if found := re.fullmatch(r"/api/customers/(\d+)/orders", request.path):
            theirs = [it for it in self.orders.values() if dig(it, "customer.id") == int(found[1])]
            return Response({"data": theirs, "meta": {"total": len(theirs), "has_more": False}})
        if request.path == "/api/orders" and request.method in ("GET", "POST"):
            try:
                return self._page({k: v for k, v in request.parameters().items() if v is not None})
            except (TypeError, ValueError) as error:
                return Response({"error": str(error)}, 400)
        folder, _, id = request.path.rpartition("/")
        id = unquote(id)
        if folder == "/api/customers" and id.isdecimal() and 1 <= int(id) <= _CUSTOMERS:
            return Response(
                _customer(int(id)) | {"tier": "gold" if int(id) % 5 == 0 else "standard"}
            )
        is_order = folder == "/api/orders" and id.isdecimal() and int(id) in self.orders
        if is_order and request.method == "DELETE":
            self.delete(int(id))
            return Response({"deleted": int(id)})
        return Response({"error": "Not found."}, 404)

    def _page(self, asked: dict[str, Any]) -> Response:
        ids = self._select(str(asked.get("after_id", "")), str(asked.get("status", "")))
        rank = self._ranks.__getitem__
        first = 0
        if "since" in asked:
            since = moments.to_millis(moments.parse(str(asked["since"])))
            first = bisect_left(ids, since * _CHANGES, key=rank)
        limit = min(int(asked.get("limit", self.max_limit)), self.max_limit)
        start, last = first, None
        following: dict[str, Any] = {}
        if "cursor" in asked:
            epoch, _, place = str(asked["cursor"]).partition("_")
            if epoch != f"c{self.cursor_epoch}":
                raise ValueError("The cursor is unknown or has expired.")
            last = int(place, 16)
            start = bisect_right(ids, last, first, key=rank)
        elif "offset" in asked:
            start += int(asked["offset"])
            following = {"offset": start - first + limit}
        elif "page" in asked:
            start += (int(asked["page"]) - 1) * limit
            following = {"page": int(asked["page"]) + 1}
        if limit < 1 or start < first:
            raise ValueError("limit and page start at 1, offset at 0.")
        page, more = ids[start : start + limit], start + limit < len(ids)
        if self.newest_first:
            end = len(ids) - (start - first) if last is None else bisect_left(ids, last, key=rank)
            page, more = ids[max(first, end - limit) : max(first, end)][::-1], end - limit > first
        cursor = link = None
        if more:
            cursor = f"c{self.cursor_epoch}_{rank(page[-1]):x}"
            link = f"{self.url}/api/orders?{urlencode(asked | (following or {'cursor': cursor}))}"
        body = {
            "data": [self.orders[id] for id in page],
            "meta": {"total": len(ids) - first, "next": cursor, "has_more": more},
            "links": {"next": link},
        }
        return Response(body, headers={"Link": f'<{link}>; rel="next"'} if link else {})

    def _select(self, after_id: str, status: str) -> list[Any]:
        """Kept until the next change, so that paging scans the orders once."""
        if not (after_id or status):
            return self._ids
        if (after_id, status) not in self._selections:
            floor = _id_order(after_id)
            self._selections[after_id, status] = [
                id
                for id in self._ids
                if (not after_id or _id_order(str(id)) > floor)
                and (not status or status == "any" or self.orders[id].get("status") == status)
            ]
        return self._selections[after_id, status]


def _customers(query: dict[str, str]) -> Response:
    page = max(1, int(text)) if (text := query.get("page", "")).isdecimal() else 1
    ids = range(1, _CUSTOMERS + 1)[(page - 1) * 100 : page * 100]
    return Response(
        {"data": list(map(_customer, ids)), "meta": {"page": page, "total": _CUSTOMERS}}
    )


def _id_order(id: str) -> tuple[bool, int | str]:
    return (False, int(id)) if id.isdecimal() else (True, id)


def _stamp(millis: int) -> str:
    return moments.rfc3339(moments.from_millis(millis), "milliseconds")


@cache
def _customer(id: int) -> dict[str, Any]:
    return {
        "id": id,
        "name": f"Sample Customer {id}",
        "email": f"customer{id}@example.com",
        "country": _COUNTRIES[id % len(_COUNTRIES)],
    }


@cache
def _basket(number: int) -> tuple[list[dict[str, Any]], float]:
    items, cents = [], 0
    for line in range(number % 3 + 1):
        product, quantity = (number + line * 3) % len(_PRODUCTS), (number >> line + 2) % 3 + 1
        name, price = _PRODUCTS[product]
        items.append(
            {
                "sku": f"SKU-{101 + product}",
                "name": name,
                "quantity": quantity,
                "price": price / 100,
            }
        )
        cents += quantity * price
    return items, cents / 100
