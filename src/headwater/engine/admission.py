"""Refuses a start that needs the user's word, and announces one that is out of the ordinary."""

from headwater.engine.session import Session
from headwater.engine.start import Start
from headwater.errors import HeadwaterError


def admit(session: Session, start: Start, *, backfill: bool) -> None:
    name, warn, outlets = session.pipeline.name, session.context.warn, session.outlets
    if start.foreign:
        raise HeadwaterError(
            f"Nothing was written, because the table {start.foreign[0]} holds rows that {name} did "
            "not write. A run would overwrite them, and mark those that the source lacks. To allow "
            "that, set `adopt: true` in the output. Or name another table."
        )
    for table in start.out_of_step:
        if not (outlet := outlets[table]).spec.key and table in start.unrecorded:
            raise HeadwaterError(
                f"Nothing was written, because {outlet.name} lacks rows that it was given, and "
                "with no `key` there is no telling which. To load it again, empty it. To go on as "
                f"it is, run `headwater state keep {name}`."
            )
    if start.reason and not session.pipeline.sink.reloads:
        raise HeadwaterError(
            f"Nothing was sent, because {start.reason}. To send every record again, run "
            f"`headwater state reset {name}`. To go on from here, run "
            f"`headwater state keep {name}`."
        )
    if start.reason and backfill:
        raise HeadwaterError(
            f"The backfill did not start, because {start.reason}. Run `headwater run {name}` first."
        )
    if start.reload:
        warn(f"Loading from the start, because {start.reason}.")
    elif start.reason:
        which = ", ".join(it.name for table, it in outlets.items() if table in start.refill)
        which = "those tables" if len(start.refill) > 1 and which in start.reason else which
        warn(f"{start.reason[0].upper()}{start.reason[1:]}. Reading the whole history of {which}.")
    for table in start.unrecorded if session.pipeline.sink.reloads else ():
        if not outlets[table].table:
            warn("The output has records already, so some may now be repeated.")
