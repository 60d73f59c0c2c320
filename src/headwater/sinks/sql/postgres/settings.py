"""The settings of an output to PostgreSQL."""

from pathlib import Path

from headwater.net.postgres import NAME_BYTES, PostgresEndpoint
from headwater.sinks.quoting import digest, tagged
from headwater.sinks.sql.settings import SqlOutput


class PostgresOutput(SqlOutput):
    @property
    def stored_name(self) -> str:
        """PostgreSQL would cut a long name short, which can make two names one."""
        fits = len(self.table.encode()) <= NAME_BYTES
        return self.table if fits else tagged(self.table, digest(self.table), NAME_BYTES)

    def claim(self, endpoint: PostgresEndpoint, folder: Path) -> str:
        return f"{endpoint.describe()}/{endpoint.schema_name}.{self.stored_name}"
