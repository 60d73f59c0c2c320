"""The surroundings that all the runs of one process share. A simulation brings its own."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from headwater.net.gate import Gate
from headwater.net.settings import HttpEndpoint
from headwater.support.clock import Clock, SystemClock
from headwater.support.threads import Spawn, in_thread

if TYPE_CHECKING:
    from requests.adapters import BaseAdapter


@dataclass(frozen=True)
class World:
    clock: Clock = field(default_factory=SystemClock)
    spawn: Spawn = in_thread
    transport: "BaseAdapter | None" = None
    gates: dict[object, Gate] = field(default_factory=dict)

    def gate(self, name: str, endpoint: HttpEndpoint) -> Gate:
        pace = (endpoint.concurrency, endpoint.rate_limit)
        return self.gates.setdefault((name, endpoint.url, pace), Gate(*pace, self.clock))
