"""What is known of whether a unit's tables are true."""

from datetime import datetime
from enum import Enum
from typing import Self

import strawberry

from headwater.contracts import MOST_NAMED, Difference, Differences
from headwater.errors import UsageError
from headwater.scheduling.checks import Check
from headwater.server.fields import resolver
from headwater.server.http_lists import Redact


@strawberry.type(description="Each time is when that verify began, in whichever process.")
class Proof:
    proven_at: datetime | None = strawberry.field(description="The last that found no difference.")
    checked: int = strawberry.field(description="The rows that it checked.")
    differed_at: datetime | None = strawberry.field(description="A later one that found some.")


@strawberry.enum
class VerificationStage(Enum):
    WAITING = strawberry.enum_value("waiting", description="For a repair, a run or its turn.")
    VERIFYING = "verifying"
    MATCHES = "matches"
    DIFFERS = "differs"
    FAILED = "failed"
    CANCELLED = "cancelled"


@strawberry.type
class DifferingRows:
    named: strawberry.Private[list[str]]
    redact: strawberry.Private[Redact]

    count: int

    @resolver
    def keys(self, limit: int = 100) -> list[str]:
        """With several tables, each follows its table's name and a space."""
        if not 0 <= limit <= MOST_NAMED:
            raise UsageError(f"`limit` must be from 0 to {MOST_NAMED:,}.")
        return list(map(self.redact, self.named[:limit]))


@strawberry.type
class Verification:
    stage: VerificationStage
    since: datetime = strawberry.field(description="When it reached that stage.")
    after_repair: bool
    requests: int = strawberry.field(description="To the source, so far.")
    held_until: datetime | None = strawberry.field(description="As in `Run`.")
    checked: int
    missing: DifferingRows = strawberry.field(description="In the source, and not in the table.")
    stale: DifferingRows = strawberry.field(description="In both, in different versions.")
    surplus: DifferingRows = strawberry.field(description="Live in the table, and not listed.")
    warnings: list[str]
    error: str | None

    @classmethod
    def of(cls, check: Check, redact: Redact) -> Self:
        stage = VerificationStage(check.stage.value)  # first, since the rest is set before it
        found, observer = Differences() if check.found is None else check.found, check.observer

        def rows(kind: Difference) -> DifferingRows:
            count = found.counts.get(kind, 0)
            return DifferingRows(named=getattr(found, kind), redact=redact, count=count)

        return cls(
            stage=stage,
            since=check.since,
            after_repair=check.after_repair,
            requests=observer.requests,
            held_until=None if check.is_over else observer.held_until,
            checked=found.checked,
            missing=rows("missing"),
            stale=rows("stale"),
            surplus=rows("surplus"),
            warnings=list(map(redact, observer.warnings)),
            error=check.error,
        )
