"""Patches that take out a safeguard which backs up those of other areas."""

from headwater.engine.start import Condition, _condition
from headwater.engine.state_copy import StateCopy
from headwater.engine.stored_index import IndexInventory
from headwater.sources.http import age_limit


def overlooking(*conditions):
    """The engine takes a table in one of these conditions for one that is in step."""

    def condition(*args, real=_condition):
        return Condition.IN_STEP if (found := real(*args)) in conditions else found

    return "headwater.engine.start._condition", condition


def _delivering_everything(self, records, resend=(), unfiltered=(), real=IndexInventory.changed):
    return real(self, records, records, unfiltered)


NO_COPY_OF_STATE = StateCopy, "choose", lambda _, own: own
NO_INDEX = IndexInventory, "changed", _delivering_everything
NO_SECOND_LOOK = age_limit, "is_due", lambda *_, **__: False  # by a first load, for old records
