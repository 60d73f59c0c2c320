"""The `headwater` command."""

import io
import sys
from pathlib import Path
from typing import Annotated

import typer

from headwater.cli import (
    demo,
    init,
    plan,
    rejects,
    run,
    runs,
    serve,
    state,
    status,
    transfer,
    validate,
    verify,
    worker,
)
from headwater.cli.common import explained, say_error
from headwater.errors import HeadwaterError

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,  # they would show local variables, secrets among them
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command()(run.run)
app.command()(validate.validate)
app.command()(plan.plan)
app.command()(verify.verify)
app.command()(status.status)
app.command()(runs.runs)
app.add_typer(rejects.app, name="rejects")
state.app.command()(transfer.export)
state.app.command("import")(transfer.import_)
app.add_typer(state.app, name="state")
app.command()(init.init)
app.command()(demo.demo)
app.command()(serve.serve)
app.command()(worker.worker)


def _version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"headwater {version('headwater')}")
        raise typer.Exit


@app.callback()
def options(
    context: typer.Context,
    config: Annotated[
        Path,
        typer.Option("--config", "-c", envvar="HEADWATER_CONFIG", help="The config file."),
    ] = Path("headwater.yaml"),
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version.")
    ] = False,
) -> None:
    """Polls Jira and any HTTP API into a database, files or another API, and remembers where it
    stopped."""
    context.obj = config


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")  # records are printed, whatever the locale
    try:
        app(prog_name="headwater")
    except HeadwaterError as error:
        say_error(explained(error))
        sys.exit(error.exit_status)
