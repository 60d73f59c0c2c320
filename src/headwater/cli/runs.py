"""`headwater runs`"""

from typing import Annotated

import typer

from headwater.cli.common import (
    AsJson,
    ConfigFile,
    Pipelines,
    chosen,
    open_workspace,
    print_json,
    print_table,
)
from headwater.support import moments


def runs(
    context: typer.Context,
    pipelines: Pipelines = None,
    limit: Annotated[int, typer.Option("--limit", "-n", min=1, help="How many.")] = 20,
    as_json: AsJson = False,
    config: ConfigFile = None,
) -> None:
    """Show the latest runs, with their warnings and errors."""
    workspace = open_workspace(context, config)
    found = [run for name in chosen(workspace, pipelines) for run in workspace.runs(name, limit)]
    found = sorted(found, key=lambda run: run.id, reverse=True)[:limit]
    if as_json:
        print_json(found)
        return
    if not found:
        print("No runs yet.")
        return
    head = [
        "started",
        "pipeline",
        "kind",
        "status",
        "seconds",
        "written",
        "marked",
        "requests",
        "notes",
    ]
    rows = [
        [
            moments.rfc3339(run.started_at),
            run.pipeline,
            run.kind,
            run.status,
            f"{run.duration:.1f}",
            run.written,
            run.marked,
            run.requests,
            " | ".join(" ".join(note.split()) for note in [run.error, *run.warnings] if note),
        ]
        for run in found
    ]
    print_table(head, rows)
