"""The settings of a `files` endpoint, and of an output to it."""

import os
import re
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from headwater.settings import Endpoint, Folder, TableOutput, Text, locate

LONGEST_TABLE = 200  # bytes; file systems allow 255, and the table's notes add to the name


def _format(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _path(text: str) -> str:
    return os.path.normpath(text)


def _folder_name(name: str) -> str:
    if name.startswith(".") or re.search(r"[/\\\x00-\x1f]|^[A-Za-z]:", name):
        raise ValueError(
            "must be the name of one folder, with no slash and no dot in front. "
            "Put the folders above it in the endpoint's `path`"
        )
    if len(name.encode()) > LONGEST_TABLE:
        raise ValueError(f"must be at most {LONGEST_TABLE} bytes long")
    return name


class FilesEndpoint(Endpoint):
    path: Annotated[Folder, AfterValidator(_path)] = Field(
        description="The folder that holds a folder for each table."
    )
    format: Annotated[Literal["jsonl", "csv", "parquet"], BeforeValidator(_format)] = Field(
        "jsonl", description="How parts are written. Parquet needs the `parquet` extra."
    )


class FilesOutput(TableOutput):
    table: Annotated[Text, AfterValidator(_folder_name)] = Field(
        "", description="The folder, under the endpoint's `path`, that gets the parts."
    )

    def claim(self, endpoint: Any, folder: Path) -> str:
        # Some file systems ignore letter case, and a config should mean the same on all of them.
        return str(locate(endpoint.path, folder).resolve() / self.table.casefold())
