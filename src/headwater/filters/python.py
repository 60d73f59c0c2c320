"""The `python` filter: a function in a file of the user's."""

import symtable
import sys
import traceback
import zlib
from collections.abc import Callable, Mapping
from pathlib import Path
from types import CoroutineType, ModuleType
from typing import Any

from pydantic import Field, ValidationInfo, field_validator

from headwater.contracts import Context, FilterType, Record
from headwater.errors import HeadwaterError, did_you_mean
from headwater.filters.results import Unstorable, one_by_one, storable
from headwater.settings import FilterSettings, Text
from headwater.support.quotations import quoted, without_values
from headwater.support.values import copied


class PythonSettings(FilterSettings):
    function: Text = Field(
        description="A file and a function in it, such as `transforms.py:clean`. "
        "The function takes a record, and returns a record or None to drop it."
    )

    @field_validator("function")
    @classmethod
    def _is_defined(cls, function: str, info: ValidationInfo) -> str:
        file, name = _parts(function)
        if not file or not name.isidentifier():
            raise ValueError("must be a file and a function in it, such as transforms.py:clean")
        if info.context:
            _check_definition(info.context.folder / file, file, name)
        return f"{file}:{name}"


def _parts(function: str) -> tuple[str, str]:
    file, _, name = function.rpartition(":")
    return file.strip(), name.strip()


def _check_definition(path: Path, file: str, name: str) -> None:
    """Reads the file without running it: checking a config should have no effects."""
    try:
        source = path.read_bytes()
        table = symtable.symtable(source, file, "exec")  # type: ignore[arg-type]
    except OSError as error:
        near = did_you_mean(path.name, (other.name for other in path.parent.glob("*.py")))
        raise ValueError(f"names {file}, which cannot be read: {error.strerror}.{near}") from None
    except SyntaxError as error:
        raise ValueError(
            f"names {file}, which is not valid Python: {error.msg} (line {error.lineno})"
        ) from None
    defined = [s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()]
    if name not in defined and b"import *" not in source:
        raise ValueError(
            f"names {name}, which {file} does not define.{did_you_mean(name, defined)}"
        )


class PythonFilter:
    def __init__(self, settings: PythonSettings, context: Context) -> None:
        self._file, self._name = _parts(settings.function)
        self._path = (context.folder / self._file).resolve()
        try:
            module = _load(self._path, context.pipeline)
        except (Exception, SystemExit) as error:
            raise self._failure(error, {}) from error
        function = getattr(module, self._name, None)
        if not callable(function):
            raise HeadwaterError(f"{self._name} in {self._file} is not a function.", public=True)
        self._function: Callable[[Record], Any] = function

    def __call__(self, record: Record) -> Record | None:
        try:
            result = self._function(copied(record))
        except (Exception, SystemExit) as error:
            raise self._failure(error, record) from error
        return None if result is None else self._checked(result)

    def _checked(self, result: Any) -> Record:
        if isinstance(result, CoroutineType):
            result.close()
            raise HeadwaterError(f"{self._name} is async. Make it a plain function.", public=True)
        if not isinstance(result, Mapping):
            raise HeadwaterError(
                f"{self._name} returned a value of type {type(result).__name__}. "
                "Return the record as a dict, or None to drop it.",
                public=True,
            )
        try:
            record: Record = storable(result)
        except Unstorable as error:
            field = next((name for name in result if not _is_storable(result[name])), None)
            where = "" if field is None else f" in the field {field}"
            message = f"{self._name} returned {error}{where}. Convert it."
            raise HeadwaterError(message, public=True) from None
        return record

    def _failure(self, error: BaseException, record: Record) -> HeadwaterError:
        frames = traceback.extract_tb(error.__traceback__)
        lines = [frame.lineno for frame in frames if frame.filename == str(self._path)]
        place = f"{self._file}:{lines[-1]}" if lines else self._file
        said = str(error) and quoted(without_values(str(error), record)[:500])
        missing = error.name if isinstance(error, ModuleNotFoundError) else None
        if missing and (self._path.parent / f"{missing}.py").exists():
            said += f". For a file beside this one, write: from . import {missing}"
        public = f"{place} raised {type(error).__name__}"
        return HeadwaterError(f"{public}: {said}" if said else public, public=public)


def _load(path: Path, pipeline: str) -> ModuleType:
    """Runs the file afresh, with no cached bytecode, so that each run sees the latest edit."""
    name = f"_headwater_filter_{zlib.crc32(f'{pipeline}:{path}'.encode()):08x}"
    for stale in [loaded for loaded in sys.modules.copy() if loaded.startswith(f"{name}.")]:
        del sys.modules[stale]
    module = ModuleType(name)
    # As a package it can import its neighbours, and they shadow nothing for other pipelines.
    module.__file__, module.__package__, module.__path__ = str(path), name, [str(path.parent)]
    sys.modules[name] = module  # dataclasses and pickle look a class's module up
    exec(compile(path.read_bytes(), path, "exec", dont_inherit=True), module.__dict__)
    return module


def _is_storable(value: Any) -> bool:
    try:
        storable(value, depth=1)
    except Unstorable:
        return False
    return True


PYTHON = FilterType(
    PythonSettings,
    lambda settings, context: one_by_one(PythonFilter(settings, context), context),
    edits=False,
)
