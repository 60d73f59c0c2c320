"""Polls any HTTP API.

source.py          A run: each table in turn, parents first
table_sync.py      One table's states: reading its lists, and confirming what they lacked
poll.py            One list, from its watermarks or its start to new watermarks
extra_reads.py     Reads that move no watermark, such as backfills and searches
age_limit.py       Whether the API hides old records from a listing that sends no time
look_ups.py        `confirmPath`
reader.py          The windows and pages of one read
tables.py          A table, its lists, and the delivery of their records
parents.py         The records whose children are read
oldest_loaded.py   How much older than `initial` a table's rows may be
stored.py          What all of these keep in state
"""

from headwater.contracts import SourceType
from headwater.net.settings import HttpEndpoint
from headwater.sources.http.settings import HttpInput
from headwater.sources.http.source import HttpSource
from headwater.sources.http.watermarks.cursors import WatermarkCursors

SOURCE = SourceType(HttpEndpoint, HttpInput, HttpSource, WatermarkCursors())
