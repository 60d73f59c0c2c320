"""A disk that can fill up, under a process that can die at any step.

A step is a write, a sync, a rename, a commit (see commits.py) or a call of a SQL sink. A crash
comes just before or just after one, and takes the power with it: bytes that were never synced are
lost, and some of the renames in folders that were never synced are undone.
"""

import builtins
import errno
import io
import itertools
import os
import shutil
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from unittest.mock import patch

from headwater.sinks.sql.sink import SqlSink

_WRITTEN_IN_PYTHON = (".json", ".jsonl", ".csv", ".parquet", ".tmp")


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
        real_open, real_replace = io.open, os.replace

        def opener(path, mode="r", *args, **options):
            file = real_open(path, mode, *args, **options)
            if "r" in mode or not self._watches(path):
                return file
            self.note_new_file(os.fstat(file.fileno()))
            write = self._stepping(file.write, no_space())
            if ".parquet." not in str(path):
                return _File(file, write)
            # Parquet is written in dozens of pieces, which would take most crashes.
            return _File(file, lambda data: (file.write if file.tell() > 4 else write)(data))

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
            self.note_rename(source, target, replaced)

        def when_watched(real, watched=None):
            stepping = self._stepping(watched or real)
            return lambda path, *rest, **options: (stepping if self._watches(path) else real)(
                path, *rest, **options
            )

        patches = [
            patch.object(io, "open", opener),
            patch.object(builtins, "open", opener),
            patch.object(os, "fsync", self._stepping(sync, no_space())),
            patch.object(os, "replace", when_watched(os.replace, rename)),
            patch.object(os, "unlink", when_watched(os.unlink)),
            patch.object(SqlSink, "write", self._stepping(SqlSink.write)),
            patch.object(SqlSink, "flush", self._stepping(SqlSink.flush)),
        ]
        with ExitStack() as stack:
            for each in patches:
                stack.enter_context(each)
            with suppress(Crash):
                yield
        if self._dead:
            self._lose_power()

    @contextmanager
    def step(self, when_full=None, may_go_through=False):
        """With `may_go_through`, a full disk may also fail it after it has taken effect."""
        fails = self._pass_edge() in self._full and when_full
        self.was_full |= bool(fails)
        if fails and not (may_go_through and self._full.start % 4):
            raise when_full
        yield
        self._pass_edge()
        if fails:
            raise when_full

    def note_new_file(self, about):
        self._synced[about.st_ino] = 0

    def note_rename(self, source, target, replaced=None):
        self._renames.append((target.parent.stat().st_ino, source, target, replaced))

    # What its owner does between runs, and for good

    def settle(self, path):
        """No crash takes anything from this file or folder as it is now."""
        self._renames = [it for it in self._renames if not it[2].is_relative_to(path)]
        for file in filter(Path.is_file, [path, *path.rglob("*")]):
            self._synced.pop(file.stat().st_ino, None)

    def put(self, path, content):
        """None removes the file or folder."""
        self.settle(path)
        if path.is_dir():
            shutil.rmtree(path)
        path.unlink(missing_ok=True)
        if content is not None:
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
            self.settle(path)

    def back_up(self, path):
        """Gives what restores this file or folder, or None if there is none."""
        files = {it: it.read_bytes() for it in [path, *path.rglob("*")] if it.is_file()}

        def restore():
            self.put(path, None)
            for file, content in files.items():
                self.put(file, content)

        return restore if files else None

    @property
    def crashed(self):
        return self._dead

    def _watches(self, path):
        """Run history is kept on a best-effort basis, from a second thread."""
        name = str(path)
        return name.startswith(self.folder) and "/runs/" not in name and "/locks/" not in name

    def _stepping(self, act, when_full=None):
        def stepping(*args, **options):
            with self.step(when_full):
                return act(*args, **options)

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
                if path.endswith(_WRITTEN_IN_PYTHON) and self._watches(path):
                    about = os.stat(path)  # noqa: PTH116
                    os.truncate(path, min(about.st_size, self._synced.get(about.st_ino, 2**60)))


def no_space():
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
