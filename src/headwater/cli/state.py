"""`headwater state …`"""

from typing import Annotated
from urllib.parse import quote, unquote

import typer

from headwater.cli.common import (
    AsJson,
    ConfigFile,
    Pipelines,
    chosen,
    for_each,
    open_workspace,
    print_json,
    print_table,
)
from headwater.contracts import Cursor
from headwater.errors import UsageError
from headwater.support import moments

LISTED = 20  # parents' watermarks

app = typer.Typer(no_args_is_help=True, help="Show and edit what pipelines remember.")

Pipeline = Annotated[str, typer.Argument(help="Its name.", show_default=False)]
Project = Annotated[str | None, typer.Option("--project", help="A Jira project's key.")]
Parent = Annotated[
    str | None,
    typer.Option("--parent", help="A record that has children, by table and key: projects/2."),
]


@app.command()
def show(
    context: typer.Context,
    pipelines: Pipelines = None,
    parent: Parent = None,
    as_json: AsJson = False,
    config: ConfigFile = None,
) -> None:
    """List watermarks and cursors."""
    workspace = open_workspace(context, config)

    def one(name: str) -> None:
        cursors = workspace.state.cursors(name)
        if parent:
            typed, colon, table = parent.strip().partition(":")
            start = "/".join(quote(unquote(part), safe="") for part in typed.split("/"))
            start += colon + table
            cursors = [it for it in cursors if it.key.startswith(f"{start}:")]
        if as_json:
            print_json({"pipeline": name, "cursors": cursors})
        elif not cursors:
            print(f"{name}: no cursors" + (f" for {parent}" if parent else ""))
        elif cursors[0].records is None:
            _print_watermarks(name, cursors)
        else:
            print(name)
            rows = [[c.key, c.value or "none yet", c.records, c.pending] for c in cursors]
            print_table([cursors[0].dimension, "cursor", "delivered", "to fetch"], rows, "  ")

    for_each(chosen(workspace, pipelines), one)


def _print_watermarks(name: str, cursors: list[Cursor]) -> None:
    own = [it for it in cursors if it.dimension != "parent"]
    print(f"{name}: {', '.join(f'{it.key} {it.value}' for it in own)}".rstrip())
    rows = [[*it.key.split(":"), it.value] for it in cursors if it.dimension == "parent"]
    if rows:
        print_table(["parent", "table", "watermark", "value"], rows[:LISTED], "  ")
    if len(rows) > LISTED:
        print(f"  And {len(rows) - LISTED:,} more. Name one with --parent, or use --json.")


@app.command("set")
def set_(
    context: typer.Context,
    pipeline: Pipeline,
    timestamp: Annotated[
        str | None, typer.Option("--timestamp", help="A date or a timestamp; with no offset, UTC.")
    ] = None,
    id: Annotated[str | None, typer.Option("--id", help="The last ID.")] = None,
    project: Project = None,
    parent: Parent = None,
    config: ConfigFile = None,
) -> None:
    """Move a watermark or a project's cursor. After a rewind, that span is delivered again."""
    if not (timestamp or id) or (project and (id or parent or not timestamp)):
        raise UsageError("Give --timestamp, --id or both. With --project, give --timestamp alone.")
    workspace = open_workspace(context, config)
    if id and timestamp:  # or the ID would have moved by the time that this is refused
        try:
            moments.parse(timestamp)
        except ValueError as error:
            raise UsageError(f"{error}.") from None
    start = f"{parent}:" if parent else ""
    for key, value in [("lastID", id), (project or "lastTimestamp", timestamp)]:
        if value:
            workspace.state.set(pipeline, start + key, value)
    show(context, [pipeline], parent and parent.partition(":")[0], config=config)


@app.command()
def reset(
    context: typer.Context,
    pipeline: Pipeline,
    project: Project = None,
    parent: Parent = None,
    config: ConfigFile = None,
) -> None:
    """Forget a pipeline's state, or one project's or parent's. No rows are removed."""
    if project is not None and parent is not None:
        raise UsageError("Give --project or --parent, not both.")
    open_workspace(context, config).state.reset(pipeline, project if parent is None else parent)
    what = f"the children of {parent}" if parent else project or "everything"
    print(f"{pipeline}: the next run loads {what} from the start.")


@app.command()
def keep(context: typer.Context, pipeline: Pipeline, config: ConfigFile = None) -> None:
    """Go on from the present state after a config change that would reload."""
    open_workspace(context, config).state.keep(pipeline)
    print(f"{pipeline}: the next run goes on from where the last one stopped.")


@app.command()
def prune(
    context: typer.Context,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Only list them.")] = False,
    config: ConfigFile = None,
) -> None:
    """Remove the state and history of pipelines that are no longer in the config."""
    state = open_workspace(context, config).state
    names = state.orphans() if dry_run else state.prune()
    verb = "Would remove" if dry_run else "Removed"
    print(f"{verb} the state of {', '.join(names)}." if names else "There is nothing to remove.")
