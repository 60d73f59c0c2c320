"""Validators that stop a filter's settings from changing a key field."""

from typing import Annotated

from pydantic import AfterValidator, ValidationInfo

from headwater.contracts import DELETED_AT, DELETED_REASON
from headwater.settings import Text


def key_of(info: ValidationInfo) -> tuple[str, ...]:
    return info.context.key if info.context else ()


def _check_name(name: str, info: ValidationInfo) -> str:
    if name in key_of(info):
        raise ValueError(f"would change {name}, a key field, which filters cannot do")
    if name in (DELETED_AT, DELETED_REASON):
        raise ValueError(f"would write {name}, which marks deleted records. Choose another name")
    return name


def _check_path(path: str, info: ValidationInfo) -> str:
    for name in key_of(info):
        if path == name or path.startswith(f"{name}."):
            _check_name(name, info)
    return path


WrittenName = Annotated[Text, AfterValidator(_check_name)]
ChangedPath = Annotated[Text, AfterValidator(_check_path)]
