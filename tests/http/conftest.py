import pytest

from headwater.demo.server import Response, SampleServer


class Api(SampleServer):
    """Answers as a test says, for the pipeline `t`."""

    def __init__(self, project):
        super().__init__(project.world.clock.now)
        self._project = project

    def serve(self, answer, output="lake", endpoint=None, pipeline=None, **input):
        """`answer` is a body, a reply, or a function of the request that gives one."""
        self._answer = answer if callable(answer) else lambda _: answer
        input = {"endpoint": "api", "path": "/items", "dataField": "data", "key": "id"} | input
        t = {"input": input, "output": {"endpoint": output, "table": "t"}} | (pipeline or {})
        api = {"type": "http", "url": self.url, "retries": 0} | (endpoint or {})
        self._project.configure({"api": api}, t=t)

    def answer(self, request):
        assert len(self.requests) < 5000, "it runs for ever"
        given = self._answer(request)
        return given if isinstance(given, Response) else Response(given)

    def live(self):
        return sorted(row["id"] for row in self._project.rows("t") if not row["_deleted_at"])


@pytest.fixture
def api(sim, world):
    return world.transport.add(Api(sim))
