"""How messages quote a reply or a record, so that alerts can leave all such text out."""

import re

_QUOTATION = re.compile(r"“[^”]*(”|$)")
_VALUE = r"""(?:'(?:[^'\\]|\\.)*'?|"(?:[^"\\]|\\.)*"?|\S+?(?=[,:.]?(?:\s|$)))"""
_KEY = re.compile(rf"\bthe record with [^=]+={_VALUE}(?:, [^=\s]+={_VALUE})*")
_ADDRESS = re.compile(r"(https?://[^/\s?]+)\S*?(?=[,:.]?(?:\s|$))")


def quoted(text: str) -> str:
    return "“" + text.replace("”", '"') + "”"


def unquoted(message: str) -> str:
    return _QUOTATION.sub("[…]", message)


def without_quotations(message: str) -> str:
    """Keys go too, and the paths of URLs, which may hold one."""
    message = _KEY.sub("a record", unquoted(message)).replace(", from a record to a record", "")
    return _ADDRESS.sub(r"\1", message)
