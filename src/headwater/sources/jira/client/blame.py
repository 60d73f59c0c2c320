"""Tells one issue that cannot be read from a site that is down."""

from collections.abc import Callable, Sequence

from headwater.errors import BrokenReply, RequestError


def may_be_one_issue(error: RequestError) -> bool:
    """One issue can make a whole batch fail in these ways."""
    return isinstance(error, BrokenReply) or error.status in (500, 502, 504)


def blame(
    issue: int, error: RequestError, read: Callable[[int], object], others: Sequence[int]
) -> str:
    """Why the issue cannot be read, once one of `others` has been read in the same way.

    Without that proof the trouble may be the whole site's, and `error` is raised.
    """
    if not may_be_one_issue(error):
        raise error
    answers = []
    for other in (other for other in others if other != issue):
        try:
            if read(other) is not None:
                return _reason(error)
            answers.append(True)  # that it is gone
        except RequestError as second:
            if not may_be_one_issue(second):
                raise
            answers.append(False)
    if answers and all(answers):
        return _reason(error)
    raise error


def _reason(error: RequestError) -> str:
    if error.status:
        return f"Jira answers {error.status} for it, and not for other issues"
    return error.public
