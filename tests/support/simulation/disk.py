"""A disk that can fill up, under a process that can die at any step.

A step is a write, a sync, a rename, a SQLite commit or a call of the sink. A crash comes just
before or just after one, and takes the power with it: bytes that were never synced are lost,
and some of the renames in folders that were never synced are undone.
"""

import builtins
import errno
import io
import itertools
import os
import sqlite3
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from headwater.sinks.sql.sink import SqlSink


class Crash(BaseException):
    pass


class Disk:
    def __init__(self, folder):
        self.folder = str(folder)
        self._synced = {}  # bytes that are safe, by inode
        self._renames = []  # that are not safe yet: the folder, both names, and what was replaced
        self._numbers = itertools.count()
        self._dead = self.was_full = False

    @contextmanager
    def failing(self, crash_at=None, full_at=None, full_for=10**6):
        """Counts the steps' edges from 0. Once dead, the process can do nothing more."""
        self._edge, self._dead = 0, False
        self._crash_at = crash_at
        self._full = range(0) if full_at is None else range(full_at, full_at + full_for)
        self.was_full = False
        real_open, real_connect, real_replace = io.open, sqlite3.connect, os.replace
        disk = self

        class Connection(sqlite3.Connection):
            def execute(self, statement, *values):
                if statement != "COMMIT":
                    return super().execute(statement, *values)
                error = sqlite3.OperationalError("database or disk is full")
                error.sqlite_errorcode = sqlite3.SQLITE_FULL
                return disk._step(super().execute, error)(statement)

        def opener(path, mode="r", *args, **options):
            file = real_open(path, mode, *args, **options)
            if "r" in mode or not self._watches(path):
                return file
            self._synced[os.fstat(file.fileno()).st_ino] = 0
            return _File(file, self._step(file.write, _no_space()))

        def sync(descriptor):
            about = os.fstat(descriptor)
            if about.st_ino in self._synced:
                self._synced[about.st_ino] = about.st_size
            self._renames = [it for it in self._renames if it[0] != about.st_ino]

        def rename(source, target):
            source, target, replaced = Path(source), Path(target), None
            if target.exists():
                replaced = Path(self.folder, f"replaced-{next(self._numbers)}")
                replaced.hardlink_to(target)
            real_replace(source, target)
            self._renames.append((target.parent.stat().st_ino, source, target, replaced))

        def when_watched(real, watched=None):
            stepping = self._step(watched or real)
            return lambda path, *rest, **options: (stepping if self._watches(path) else real)(
                path, *rest, **options
            )

        patches = [
            patch.object(io, "open", opener),
            patch.object(builtins, "open", opener),
            patch.object(os, "fsync", self._step(sync, _no_space())),
            patch.object(os, "replace", when_watched(os.replace, rename)),
            patch.object(os, "unlink", when_watched(os.unlink)),
            patch.object(
                sqlite3, "connect", lambda *a, **k: real_connect(*a, factory=Connection, **k)
            ),
            patch.object(SqlSink, "write", self._step(SqlSink.write)),
            patch.object(SqlSink, "flush", self._step(SqlSink.flush)),
        ]
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            with suppress(Crash):
                yield
        if self._dead:
            self._lose_power()

    def put(self, path, content):
        """As its owner would between runs, and for good. None removes the file."""
        self._renames = [it for it in self._renames if it[2] != path]
        path.unlink(missing_ok=True)
        if content is not None:
            path.write_bytes(content)
            self._synced.pop(path.stat().st_ino, None)

    @property
    def crashed(self):
        return self._dead

    def _watches(self, path):
        """Run history is kept on a best-effort basis, from a second thread."""
        name = str(path)
        return name.startswith(self.folder) and "/runs/" not in name and "/locks/" not in name

    def _step(self, act, when_full=None):
        def stepping(*args, **options):
            if self._pass_edge() in self._full and when_full:
                self.was_full = True
                raise when_full
            result = act(*args, **options)
            self._pass_edge()
            return result

        return stepping

    def _pass_edge(self):
        self._dead |= self._edge == self._crash_at
        if self._dead:
            raise Crash
        self._edge += 1
        return self._edge - 1

    def _lose_power(self):
        # One folder's names may reach the disk while another's do not.
        for _, source, target, replaced in reversed(self._renames):
            if (target.parent.name == "state") == bool(self._crash_at % 2) and target.exists():
                target.replace(source)
                if replaced:
                    replaced.replace(target)
        self._renames = []
        for folder, _, names in os.walk(self.folder):
            for path in (os.path.join(folder, name) for name in names):  # noqa: PTH118
                if path.endswith((".json", ".jsonl", ".tmp")) and self._watches(path):
                    about = os.stat(path)  # noqa: PTH116
                    os.truncate(path, min(about.st_size, self._synced.get(about.st_ino, 2**60)))


def _no_space():
    return OSError(errno.ENOSPC, "No space left on device")


class _File:
    def __init__(self, file, write):
        self._file, self.write = file, write

    def __getattr__(self, name):
        return getattr(self._file, name)

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self._file.close()
