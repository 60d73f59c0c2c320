"""`headwater init`"""

import json
import shlex
from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from headwater.cli.common import ConfigFile, config_path, start_logging
from headwater.errors import HeadwaterError, UsageError


class Kind(StrEnum):
    http = "http"
    jira = "jira"


def init(
    context: typer.Context,
    kind: Annotated[
        Kind,
        typer.Argument(
            case_sensitive=False, help="`http`, or `jira`, which asks for a site and tests it."
        ),
    ] = Kind.http,
    url: Annotated[
        str | None,
        typer.Argument(help="With `http`: a list in an API. Without one, a starter is written."),
    ] = None,
    header: Annotated[
        list[str] | None,
        typer.Option("--header", "-H", help='To send, as "Name: value". Can be repeated.'),
    ] = None,
    name: Annotated[
        str | None,
        typer.Option(help="Of the pipeline and its table.", show_default="the path's last part"),
    ] = None,
    config: ConfigFile = None,
) -> None:
    """Write a config, and its JSON Schema for editors."""
    from headwater.config.schema import json_schema

    path = config_path(context, config)
    if url is not None and kind is Kind.jira:
        raise UsageError("`init jira` asks for the site's address. Leave the URL out.")
    if url is None and (header or name):
        raise UsageError("--header and --name need a URL: headwater init http URL")
    if (existed := path.exists()) and url is None:
        raise UsageError(f"{path} exists already. Name a new file with -c FILE.")
    start_logging()
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        if url is not None:
            from headwater.cli.init_http import set_up

            name = set_up(path.absolute(), url, header or [], name)
            then = f"To fill the table {name} in out.db: headwater run" + f" {name}" * existed
        elif kind is Kind.jira:
            from headwater.cli.init_jira import interview

            path.write_text(interview(path.absolute()), encoding="utf-8")
            then = "Next: headwater run"
        else:
            path.write_bytes(Path(__file__).with_name("starter.yaml").read_bytes())
            then = "Put your API in it, then: headwater run --dry-run"
        if not existed:
            schema = json.dumps(json_schema(), indent=2) + "\n"
            path.with_name("headwater.schema.json").write_text(schema)
    except OSError as error:
        raise HeadwaterError(f"{error.filename} cannot be written: {error.strerror}.") from None
    option = f" -c {shlex.quote(str(path))}" if path != Path("headwater.yaml") else ""
    print(f"{'Added to' if existed else 'Wrote'} {path}. {then}{option}")
