"""Polls any HTTP API. round.py is the way in."""

from headwater.contracts import SourceType
from headwater.net.settings import HttpEndpoint
from headwater.sources.http.settings import HttpInput
from headwater.sources.http.source import HttpSource
from headwater.sources.http.watermarks.cursors import WatermarkCursors

SOURCE = SourceType(HttpEndpoint, HttpInput, HttpSource, WatermarkCursors())
