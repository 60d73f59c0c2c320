"""The settings of an output that records which pipeline each table belongs to."""

from pydantic import Field

from headwater.settings import TableOutput


class OwnedOutput(TableOutput):
    adopt: bool = Field(
        False,
        description="Take over a table with rows that this pipeline did not write. Runs overwrite "
        "them, and mark those that the source lacks.",
    )
