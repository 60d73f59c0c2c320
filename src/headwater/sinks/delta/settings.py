"""The settings of a `delta` endpoint, and of an output to it."""

from pathlib import Path

from pydantic import Field, field_validator

from headwater.sinks.lake import LakeEndpoint, folder_name
from headwater.sinks.owned import OwnedOutput

_LONGEST_TABLE = 255  # bytes, as in file systems


class DeltaEndpoint(LakeEndpoint):
    vacuum: bool = Field(
        True,
        description="Delete data files that no version has used for the table's "
        "`delta.deletedFileRetentionDuration`, if it has one. New tables get 30 days.",
    )

    def identity(self) -> dict[str, object]:
        return {name: value for name, value in super().identity().items() if name != "vacuum"}


class DeltaOutput(OwnedOutput):
    @field_validator("table")
    @classmethod
    def _is_a_folder(cls, name: str) -> str:
        return folder_name(name, _LONGEST_TABLE, {"%-escape": r"%[0-9a-fA-F]{2}"})

    def claim(self, endpoint: DeltaEndpoint, folder: Path) -> str:
        return endpoint.table_claim(self.table, folder)
