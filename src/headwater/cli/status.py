"""`headwater status`"""

import typer
from msgspec.structs import asdict

from headwater.cli.common import (
    AsJson,
    ConfigFile,
    Pipelines,
    chosen,
    open_workspace,
    print_json,
)
from headwater.engine.health import Health
from headwater.support import moments


def status(
    context: typer.Context,
    pipelines: Pipelines = None,
    as_json: AsJson = False,
    config: ConfigFile = None,
) -> None:
    """Show a line for each pipeline. Exits 1 if one is failing, in doubt, stale or has rejects."""
    workspace = open_workspace(context, config)
    found = [workspace.health(name) for name in chosen(workspace, pipelines)]
    if as_json:
        print_json([{"well": health.well} | asdict(health) for health in found])
    else:
        width = max((len(health.pipeline) for health in found), default=0)
        for health in found:
            print(f"{health.pipeline:{width}}  {_line(health)}")
    raise typer.Exit(int(not all(health.well for health in found)))


def _line(health: Health) -> str:
    words = {
        "ok": health.well,
        "failing": health.failure,
        "in doubt": health.doubt,
        "stale": health.stale,
        f"{health.set_aside:,} set aside": health.set_aside,
        "running": health.running,
        "paused": health.paused,
    }
    success = health.last_success
    when = f"Last good run: {moments.rfc3339(success)}." if success else "No good run yet."
    cause = " ".join((health.failure or health.doubt or "").split())
    return f"{', '.join(filter(words.get, words))}. {when} {cause}".rstrip()
