"""Finds sources, filters and sinks by name, and imports only those that are used."""

from collections.abc import Iterator, Mapping
from importlib.metadata import EntryPoints, entry_points
from typing import Generic, TypeVar

from headwater.contracts import FilterType, SinkType, SourceType
from headwater.errors import UsageError

T = TypeVar("T")


class PluginGroup(Mapping[str, T], Generic[T]):
    def __init__(self, points: EntryPoints, kind: type[T]) -> None:
        self._points = {point.name: point for point in points}
        self._kind = kind

    def __getitem__(self, name: str) -> T:
        point = self._points[name]
        try:
            plugin = point.load()
        except (ImportError, AttributeError) as error:
            raise UsageError(f"The plugin {point.value} cannot be loaded: {error}") from error
        if not isinstance(plugin, self._kind):
            raise UsageError(f"The plugin {point.value} must be a {self._kind.__name__}.")
        return plugin

    def __contains__(self, name: object) -> bool:
        return name in self._points

    def __iter__(self) -> Iterator[str]:
        return iter(sorted(self._points))

    def __len__(self) -> int:
        return len(self._points)


class Plugins:
    def __init__(self) -> None:
        installed = entry_points()
        self.sources = PluginGroup(installed.select(group="headwater.sources"), SourceType)
        self.filters = PluginGroup(installed.select(group="headwater.filters"), FilterType)
        self.sinks = PluginGroup(installed.select(group="headwater.sinks"), SinkType)
