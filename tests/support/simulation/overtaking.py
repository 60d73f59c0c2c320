"""Has requests that are under way together answered in any order, with no threads."""

from random import Random
from unittest.mock import patch

from headwater.sources.http.paging import prefetch
from headwater.support.threads import Pool


def overtaking(seed):
    """While a reader waits, any of the requests that its workers could have begun is answered."""
    random = Random(seed)

    class Overtaking(Pool):
        def _start_workers(self):
            pass

        def result(self, future):
            while not future.done():
                ready = [job for job in self._waiting if all(it.done() for it in job.after)]
                self._waiting.remove(job := random.choice(ready[: self.width]))
                self._do(job)
            return future.result()

    return patch.object(prefetch, "_pool_for", lambda it: Overtaking(it.width, None))
