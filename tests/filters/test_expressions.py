import subprocess
import sys
from datetime import UTC, datetime
from decimal import Decimal

import pytest

from support.filtering import opened, refusal, rejection, through

NOON = datetime(2026, 1, 1, 12, tzinfo=UTC)
BIG = 2**70 + 1
EXACT = Decimal("0.12345678901234567890123")


def condition(expression):
    return {"type": "condition", "expression": expression}


def setting(expression):
    return {"type": "set", "fields": {"out": expression}}


def test_a_condition_gives_one_result_for_each_record():
    records = [{"id": n, "total": total} for n, total in enumerate([5, 0, 0.5, -1.0, EXACT])]
    results = list(opened(condition("record.total > 0"))(records))
    assert results == [records[0], None, records[2], None, records[4]]


@pytest.mark.parametrize(
    ("expression", "record", "expected"),
    [
        ("record.a == 5.0 && record.b == 5", {"a": 5, "b": 5.0}, True),
        ("double(record.a) * 1.5", {"a": 2}, 3.0),
        ("has(record.a) ? record.a : 'none'", {}, "none"),
        ("has(record.a)", {"a": None}, True),
        ("record.a != null && record.a.b > 1", {"a": None}, False),
        ("record['a b'].c + record.d.e", {"a b": {"c": 1}, "d": {"e": 2, "f": BIG}}, 3),
        ("record.a.b + size(record.a)", {"a": {"b": 1, "c": 2}}, 3),
        ("record[record.name]", {"name": "a", "a": 7}, 7),
        ("'a' in record", {"a": 1}, True),
        ("record.a // record.b\n + 1", {"a": 1}, 2),
        ("record.items.exists(i, i.sku == 'x')", {"items": [{"sku": "x"}]}, True),
        ("[size(record.a), record.a.size(), record.size]", {"a": "né😀", "size": 9}, [3, 3, 9]),
        ("'size(' + r'size(\\'", {}, "size(size(\\"),
        ("record.a.trim().lowerAscii().split('@')[1]", {"a": " X@Y.org "}, "y.org"),
        ("math.round(record.a)", {"a": 2.5}, 3.0),
        ("string(record.a) + string(1)", {"a": True}, "true1"),
        ("timestamp(record.a)", {"a": "2026-01-01T13:00:00.000+0100"}, NOON),
        ("record.a > timestamp('2026-01-01')", {"a": NOON}, True),
        ("record.a - timestamp('2026-01-01')", {"a": NOON}, 43200.0),
        ("record.a / 0.0", {"a": 1.0}, "Infinity"),
        ("record.a", {"a": "a\0b"}, "a\0b"),
        ("record.a == record.b", {"a": BIG, "b": BIG + 1}, False),
        ("record.a < record.b && record.a > 0", {"a": BIG, "b": 10**400}, True),
        (True, {}, True),
        (None, {}, None),
        (2, {}, 2),
    ],
)
def test_what_an_expression_gives(expression, record, expected):
    assert repr(through(setting(expression), record)["out"]) == repr(expected)


@pytest.mark.parametrize("number", [BIG, -BIG, 2**64 - 1, 10**400, EXACT, Decimal("1e-400")])
def test_a_number_that_is_passed_on_keeps_every_digit(number):
    value = {"a": [number, float(min(number, 10**300))], "b": number}
    result = through(setting("has(record.v) ? record.v : null"), {"v": value})
    assert repr(result["out"]) == repr(value)


@pytest.mark.parametrize("expression", ["string(record.a)", "record.b - record.a"])
def test_a_result_that_needs_lost_digits_is_refused(expression):
    assert "past 64 bits" in rejection(setting(expression), {"a": BIG, "b": BIG + 1})


def test_set_reads_the_incoming_record_and_leaves_it_alone():
    record = {"id": 1, "a": 1, "b": 2}
    swap = {"type": "set", "fields": {"a": "record.b", "b": "record.a"}}
    assert through(swap, record) == {"id": 1, "a": 2, "b": 1}
    assert record == {"id": 1, "a": 1, "b": 2}


def test_a_map_comes_out_in_the_same_order_every_time():
    names = list("abcdefghij")
    assert list(through(setting("record.m"), {"m": dict.fromkeys(names)})["out"]) == names


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("record.nope > 1", "no field nope"),
        ("record.none > 1", "record.none != null"),
        ("record.none.name == 'x'", "null"),
        ("record.number * 1.5 > 1.0", "record.number is an int"),
        ("record.text", "gave a string"),
        ("record.none", "gave null"),
        ("{'a': true}[record.text]", "lacks the key"),
        ("[true][record.number]", "past the end"),
        ("record.number / 0 > 1", "divides by zero"),
        ("record.number * 9223372036854775807 > 1", "out of range"),
        ("duration(record.text) > duration('1s')", "duration()"),
        ("timestamp(record.text) > timestamp('2026-01-01')", "timestamp()"),
        ("bool(record.text)", "bool()"),
        ("size(record.none) > 0", "size()"),
    ],
)
def test_a_failure_says_why_and_quotes_no_value(expression, words, caplog, capfd):
    message = rejection(condition(expression), {"text": "private", "number": 98765, "none": None})
    assert words in message
    shown = message + caplog.text + "".join(capfd.readouterr())
    assert "private" not in shown and "98765" not in shown


def test_set_names_the_field_whose_value_cannot_be_stored():
    assert rejection(setting("b'x'"), {}).startswith(
        "out: The expression gave a value of type bytes"
    )


@pytest.mark.parametrize(
    ("expression", "words"),
    [
        ("record.a >", "is not valid CEL: it ends at column"),
        ("record.a = 1", "Write == for"),
        ("record.a and record.b", "Write && for"),
        ("total > 0", "Write record.total"),
        ("recrod.total > 0", "Did you mean record?"),
        ("record.a == True", "Write true"),
        ("record.l.all(x, y > 0)", "y is not a variable"),
        ("record.a.startswith('x')", "Did you mean startsWith?"),
        ("round(record.a) > 1.0", "Did you mean math.round?"),
        ("(" * 300 + "true" + ")" * 300, "is not valid CEL"),
        ("1+" * 2001 + "1 > 0", "limit of 2,000 operators"),
        ("1 in [" + "1," * 50_000 + "1]", "limit of 100,000 characters"),
    ],
    ids=lambda value: value[:30],
)
def test_a_bad_expression_is_refused_before_any_run(expression, words):
    assert words in refusal(condition(expression))


@pytest.mark.parametrize(
    "expression",
    ["1+" * 1990 + "1 > 0", "size([1]" + ".map(x,x)" * 990 + ") == 1", f"1 in {[*range(9000)]}"],
    ids=["sum", "macros", "list"],
)
def test_an_expression_just_under_the_limits_runs(expression):
    assert through(condition(expression), {"id": 1}) == {"id": 1}


@pytest.mark.parametrize("name", ["id", "_deleted_at"])
def test_set_cannot_write_the_key_or_a_mark(name):
    assert name in refusal({"type": "set", "fields": {name: "1"}})


def test_cel_is_imported_only_when_an_expression_is_checked():
    code = "import sys, headwater.filters.expressions; sys.exit('cel' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
