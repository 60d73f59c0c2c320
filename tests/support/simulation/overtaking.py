"""Has requests that are under way together answered in any order, with no threads."""

from contextlib import contextmanager
from random import Random
from unittest.mock import patch

from headwater.support.threads import Pool


@contextmanager
def overtaking(seed):
    """While a reader waits, any of the requests that its workers could have begun is answered."""
    random = Random(seed)

    def result(pool, future):
        while not future.done():
            ready = [job for job in pool._waiting if all(it.done() for it in job.after)]
            pool._waiting.remove(job := random.choice(ready[: pool.width]))
            pool._do(job)
        return future.result()

    with patch.multiple(Pool, result=result, _start_workers=lambda _: None):
        yield
