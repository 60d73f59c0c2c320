from datetime import UTC, datetime
from decimal import Decimal

import pytest

from headwater.errors import HeadwaterError

from support.filtering import opened, refusal, rejection, through

CLEAN = {"type": "python", "function": "transforms.py:clean"}
IMPORTS = "import datetime, enum, uuid; from decimal import Decimal\n"


def define(folder, *lines):
    body = "".join(f"    {line}\n" for line in lines)
    (folder / "transforms.py").write_text(f"{IMPORTS}def clean(record):\n{body}")


def test_the_function_may_change_its_copy_or_drop_it(tmp_path):
    define(tmp_path, "record['tags'][0]['n'] += 1", "return record if record['id'] else None")
    shared = [{"n": 0}]
    results = opened(CLEAN, tmp_path)([{"id": n, "tags": shared} for n in range(3)])
    assert list(results) == [None, *({"id": n, "tags": [{"n": 1}]} for n in (1, 2))]
    assert shared == [{"n": 0}]


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("datetime.date(2026, 1, 2)", "2026-01-02"),
        ("datetime.datetime(2026, 1, 2)", datetime(2026, 1, 2, tzinfo=UTC)),
        ("datetime.timedelta(minutes=1)", 60.0),
        ("uuid.UUID(int=0)", "00000000-0000-0000-0000-000000000000"),
        ("({10, 9}, {1: 2})", [[9, 10], {"1": 2}]),
        ("enum.StrEnum('Color', 'red').red", "red"),
        ("float('nan')", "NaN"),
        ("Decimal('19.90')", 19.9),
        ("Decimal('0.1234567890123456789012')", Decimal("0.1234567890123456789012")),
    ],
)
def test_results_become_record_values(tmp_path, code, expected):
    define(tmp_path, f"return {{'out': {code}}}")
    assert repr(through(CLEAN, {}, tmp_path)["out"]) == repr(expected)


@pytest.mark.parametrize(
    ("line", "words"),
    [
        ("return [record]", "returned a value of type list"),
        ("return False", "returned a value of type bool"),
        ("return {'raw': [b'x']}", "type bytes, which no output can store in the field raw"),
        ("return {'a': '\\ud800'}", "half a Unicode character"),
        ("return {'a': {1: 1, '1': 2}}", "two names"),
        ("record['me'] = record; return record", "contains itself"),
        ("raise SystemExit(0)", "transforms.py:3 raised SystemExit"),
        ("record['nope']", "transforms.py:3 raised KeyError: “'nope'”"),
        ("int(record['name'])", "transforms.py:3 raised ValueError: “invalid literal"),
        ("import transforms", "from . import transforms"),
    ],
)
def test_a_failure_says_where_and_quotes_no_value(tmp_path, line, words):
    define(tmp_path, line)
    message = rejection(CLEAN, {"name": "private\n"}, tmp_path)
    assert words in message and "private" not in message


def test_the_next_run_sees_an_edit(tmp_path):
    define(tmp_path, "from . import rates", "return {'v': 1, 'rate': rates.RATE}")
    (tmp_path / "rates.py").write_text("RATE = 1")
    assert through(CLEAN, {}, tmp_path) == {"v": 1, "rate": 1}
    define(tmp_path, "from . import rates", "return {'v': 2, 'rate': rates.RATE}")
    (tmp_path / "rates.py").write_text("RATE = 20")
    assert through(CLEAN, {}, tmp_path) == {"v": 2, "rate": 20}


def test_a_file_with_a_bom_crlf_and_a_dataclass_loads(tmp_path):
    lines = ["import dataclasses as d", "@d.dataclass", "class A:", "  a: 'int' = 1"]
    lines += ["clean = lambda record: d.asdict(A())"]
    (tmp_path / "transforms.py").write_bytes("\r\n".join(lines).encode("utf-8-sig"))
    assert through(CLEAN, {}, tmp_path) == {"a": 1}


def test_checking_the_config_does_not_run_the_file(tmp_path):
    (tmp_path / "transforms.py").write_text("def clean(record): ...\n1 / 0")
    with pytest.raises(HeadwaterError, match=r"transforms\.py:2 raised ZeroDivisionError"):
        opened(CLEAN, tmp_path)


@pytest.mark.parametrize(
    ("function", "words"),
    [
        ("transforms.py", "must be a file and a function"),
        ("transform.py:clean", "Did you mean transforms.py?"),
        ("transforms.py:claen", "Did you mean clean?"),
        ("broken.py:clean", "(line 2)"),
    ],
)
def test_a_function_that_is_not_there_is_refused_before_any_run(tmp_path, function, words):
    define(tmp_path, "return record")
    (tmp_path / "broken.py").write_text("\ndef clean(:")
    assert words in refusal({"type": "python", "function": function}, tmp_path)
