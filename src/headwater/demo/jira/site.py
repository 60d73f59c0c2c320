"""A site, and all that can happen on it.

`age` backdates a change by so many seconds. `indexed=False` keeps it from search until `reindex`.
"""

from headwater.demo.jira.notes import Notes
from headwater.demo.jira.planning import Planning


class Site(Notes, Planning):
    def rename(self, kind: str, old: str, new: str) -> None:
        """Renames a status, type, priority, resolution or security level, and leaves `updated`
        and the changelog alone."""
        with self.lock:
            if kind == "status":
                for status in self.statuses.pop(old):
                    status.name = new
                    self.statuses.setdefault(new, []).append(status)
                return
            ids = self.names[kind]
            ids[new] = ids.pop(old)
            for issue in self._versions():
                if getattr(issue, kind) == old:
                    setattr(issue, kind, new)
            self.index.changed()

    def rename_project(self, old: str, new: str) -> None:
        with self.lock:
            super().rename_project(old, new)
            self.index.changed()
