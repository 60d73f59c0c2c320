"""The settings of a `files` endpoint, and of an output to it."""

import re
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from headwater.settings import TableOutput, Text
from headwater.sinks.lake import LakeEndpoint

LONGEST_TABLE = 200  # bytes; file systems allow 255, and the table's notes add to the name


def _format(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


def _folder_name(name: str) -> str:
    if name.startswith(".") or re.search(r"[/\\\x00-\x1f]|^[A-Za-z]:", name):
        raise ValueError(
            "must be the name of one folder, with no slash and no dot in front. "
            "Put the folders above it in the endpoint's `path`"
        )
    if len(name.encode()) > LONGEST_TABLE:
        raise ValueError(f"must be at most {LONGEST_TABLE} bytes long")
    return name


class FilesEndpoint(LakeEndpoint):
    format: Annotated[Literal["jsonl", "csv", "parquet"], BeforeValidator(_format)] = Field(
        "jsonl", description="How parts are written. Parquet needs the `parquet` extra."
    )


class FilesOutput(TableOutput):
    table: Annotated[Text, AfterValidator(_folder_name)] = Field(
        "", description="The folder, under the endpoint's `path`, that gets the parts."
    )

    def claim(self, endpoint: FilesEndpoint, folder: Path) -> str:
        return endpoint.table_claim(self.table, folder)
