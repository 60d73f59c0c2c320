"""A list of books behind an API whose paging, shape and filter each test chooses."""

from urllib.parse import urlencode

from headwater.demo.server import Response, SampleServer
from headwater.support import moments

HOUR = 3600


class SampleList(SampleServer):
    """Books were made an hour apart, and every seventh was edited five days later.

    `serve(api, asked)` gives a body or a Reply. With `known`, other parameters get 400.
    """

    def __init__(self, now, serve, size=230, known=None):
        super().__init__(now)
        self.serve, self.known, self.books = serve, known, {}
        for id in range(1, size + 1):
            made = int(now()) - (size + 200 - id) * HOUR
            self.add(id, made, made + 120 * HOUR * (id % 7 == 3))

    def add(self, id, made=None, edited=None):
        made = made or self.clock()
        times = {"created_at": stamp(made), "updated_at": stamp(edited or made)}
        self.books[id] = {"id": id, "title": f"Book {id}"} | times

    def edit(self, id, **fields):
        self.books[id] |= fields | {"updated_at": stamp(self.clock())}

    @property
    def all(self):
        return list(self.books.values())

    def since(self, text, field="updated_at", read=lambda text: moments.parse(text).timestamp()):
        floor = read(text) if text else 0
        return [it for it in self.all if moments.parse(it[field]).timestamp() >= floor]

    def link(self, asked, origin=None, **changes):
        return f"{origin or self.url}/v1/books?{urlencode(asked | changes)}"

    def answer(self, request):
        if self.known is not None and request.query.keys() - self.known:
            return Response({"message": "Unknown parameter."}, 400)
        try:
            reply = self.serve(self, request.query)
        except ValueError:
            return Response({"message": "Bad value."}, 400)
        return reply if isinstance(reply, Response) else Response(reply)


def stamp(seconds):
    return moments.rfc3339(moments.at(seconds))


def cut(items, start, size):
    if start < 0:
        raise ValueError
    return items[start : start + size]
