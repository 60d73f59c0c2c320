"""A patch that makes the engine take a table in some condition for one that is in step."""

from headwater.engine.start import Condition, _condition


def overlooking(*conditions):
    def condition(*args, real=_condition):
        return Condition.IN_STEP if (found := real(*args)) in conditions else found

    return "headwater.engine.start._condition", condition
