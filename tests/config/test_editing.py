"""Saving a pipeline changes the values that it must, and no other character."""

import json
import os
import stat
from copy import deepcopy

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st

from headwater.config import document, editing
from headwater.config.editing import edit_pipeline
from headwater.config.variables import escape
from headwater.config.yaml_edits import same
from headwater.errors import ConfigError, Conflict, UsageError

ENDPOINTS = """\
# Sample config
endpoints:
  jira: {type: jira, url: 'https://jira.example.com', auth: {type: bearer, token: "${TOKEN}"}}
  db:   {type: sqlite, path: out.db}   # ünïcode 🙂
"""
BLOCK = """\
pipelines:
    a:
        schedule: '0 * * * *'   # hourly
        input:
            endpoint: jira
            filter:
                projectKeys:
                - ENG   # engineering
                # - OLD
                - OPS   # operations
                statuses: ["Done"]  # closed

        output: {endpoint: db, table: a}

    # The second
    b:
        input: {endpoint: jira, filter: {labels: [x]}, mode: raw}
        output:
            endpoint: db
            table: b
# The end
"""
WRAPPED = """\
pipelines:
  a:
    schedule:
    input:
      endpoint: jira
      filter: {
        projectKeys: [
          ENG,  # engineering, mostly
          OPS,  # operations
        ],
        updatedFrom: 2026-01-01, labels: [], statuses: Done
      }
    output: {endpoint: db, table: a}
  b:
    input:
      filter:
        updatedFrom: >-
          2026-01-01

        labels:
      endpoint: jira
    output: {endpoint: db, table: b}"""
SHARED = """\
x-keys: &keys [ENG, OPS]
pipelines:
  a: &a
    schedule: &often "*/5 * * * *"
    input: &input
      endpoint: jira
      filter: &filter
        projectKeys: *keys
        statuses: &statuses [&done Done]
    output: {endpoint: db, table: a}
  b:
    <<: *a
    output: {endpoint: db, table: b}
  c:
    schedule: *often
    input: *input
    output: {endpoint: db, table: c}
  d:
    input:
      <<: *input
      filter: {<<: *filter, labels: *statuses, issueTypes: [*done]}
    output: {endpoint: db, table: d}
"""
NEW = {"input": {"endpoint": "jira"}, "output": {"endpoint": "db", "table": "new"}}


@pytest.fixture
def path(tmp_path):
    (tmp_path / "headwater.yaml").write_bytes((ENDPOINTS + BLOCK).encode())
    return tmp_path / "headwater.yaml"


def put(path, place, value):
    """Sets a dotted place, or with None removes it. Gives the data that the file must then hold."""
    name, *parents, last = place.split(".")
    wanted = deepcopy(document.read(path).data)
    holder = wanted["pipelines"].setdefault(name, deepcopy(NEW))
    for part in parents:
        holder[part] = holder = holder.get(part) or {}
    holder.pop(last, None) if value is None else holder.update({last: value})
    edit_pipeline(path, name, lambda _: wanted["pipelines"][name])
    return wanted


def as_json(text, **options):
    data = document.parse(text.encode(), None).data
    return json.dumps(data, **options)


@pytest.mark.parametrize(
    ("layout", "place", "value", "old", "new"),
    [
        (BLOCK, "a.schedule", "5 * * * *", "'0 *", "'5 *"),
        (BLOCK, "a.schedule", None, "        schedule: '0 * * * *'   # hourly\n", ""),
        (BLOCK, "a.enabled", False, "table: a}\n", "table: a}\n\n        enabled: false\n"),
        (BLOCK, "a.input.mode", "raw", "# closed\n", "# closed\n            mode: raw\n"),
        (BLOCK, "a.input.filter.statuses", ["Done", "Open"], '"Done"', '"Done", "Open"'),
        (
            BLOCK,
            "a.input.filter.projectKeys",
            ["ENG", "OPS", "NO"],
            "# operations\n",
            '# operations\n                - "NO"\n',
        ),
        (BLOCK, "a.input.filter.projectKeys", ["ENG"], " " * 16 + "- OPS   # operations\n", ""),
        (BLOCK, "a.input.filter.projectKeys", ["OPS"], " " * 16 + "- ENG   # engineering\n", ""),
        (BLOCK, "b.input.filter", None, "filter: {labels: [x]}, ", ""),
        (BLOCK, "b.input.mode", None, ", mode: raw", ""),
        (
            BLOCK,
            "new.output.table",
            "new",
            "# The end",
            "\n    new:\n        input:\n            endpoint: jira\n        output:\n"
            "            endpoint: db\n            table: new\n# The end",
        ),
        (WRAPPED, "a.schedule", "@daily", "schedule:", 'schedule: "@daily"'),
        (
            WRAPPED,
            "a.input.filter.projectKeys",
            ["ENG", "OPS", "WEB"],
            "# operations\n",
            "# operations\n          WEB,\n",
        ),
        (SHARED, "b.enabled", False, "table: b}\n", "table: b}\n    enabled: false\n"),
        (SHARED, "c.input.mode", "raw", "input: *input", "input: {<<: *input, mode: raw}"),
    ],
    ids=lambda value: "" if "\n" in str(value) else None,
)
def test_only_the_edited_characters_change(path, layout, place, value, old, new):
    path.write_bytes((ENDPOINTS + layout).encode())
    put(path, place, value)
    assert path.read_bytes().decode() == ENDPOINTS + layout.replace(old, new)


TRICKY = [
    "NO",
    "007",
    "1.10",
    "null",
    "~",
    "true",
    "2026-01-01",
    "a: b",
    "a #b",
    "*x",
    "- x",
    "1e3",
]
TRICKY += [
    "two\nlines",
    " pad ",
    "it's",
    'say "x"',
    "\\",
    "${HOME}",
    "<<",
    "\x85\u2028\0",
    "🙂",
    "]",
]
TEXTS = st.lists(
    st.sampled_from([*TRICKY, "ENG", "OPS", "Done"]) | st.text(min_size=1, max_size=5), max_size=4
).map(lambda texts: list(map(escape, texts)))
FILTERS = st.dictionaries(st.sampled_from(["projectKeys", "statuses", "labels"]), TEXTS)
EDITS = st.one_of(
    st.tuples(st.just("input.filter"), st.none() | FILTERS),
    st.tuples(st.sampled_from(["input.filter.projectKeys", "input.filter.statuses"]), TEXTS),
    st.tuples(st.just("input.filter.updatedFrom"), st.sampled_from([None, "2026-02-02"])),
    st.tuples(st.just("input.mode"), st.sampled_from([None, "raw", "cdm"])),
    st.tuples(st.just("schedule"), st.sampled_from([None, "1 * * * *"])),
)
LAYOUTS = [ENDPOINTS + layout for layout in (BLOCK, WRAPPED, SHARED)]
LAYOUTS += [as_json(LAYOUTS[0]), as_json(LAYOUTS[0], indent=2), LAYOUTS[1].replace("\n", "\r\n")]


@settings(max_examples=60)
@given(
    st.sampled_from(LAYOUTS),
    st.lists(st.tuples(st.sampled_from(["a", "b", "c", "new"]), EDITS), min_size=1, max_size=3),
)
def test_any_edit_of_any_layout_reads_back_and_spares_the_rest(tmp_path_factory, text, edits):
    path = tmp_path_factory.mktemp("edit") / "headwater.yaml"
    path.write_bytes(text.encode())
    for name, (place, value) in edits:
        name = name if name in document.read(path).data["pipelines"] else "new"
        wanted = put(path, f"{name}.{place}", value)
        assert same(document.read(path).data, wanted)
    saved = path.read_bytes().decode()
    if text.startswith("{"):
        assert same(json.loads(saved), wanted)
    else:
        assert saved.splitlines()[:4] == ENDPOINTS.splitlines()
    assert saved.count("\r\n") == ("\r\n" in text) * saved.count("\n")


def test_text_is_text_to_other_yaml_readers_too(path):
    put(path, "b.input.filter.labels", list(map(escape, TRICKY)))
    older = yaml.safe_load(path.read_bytes())  # by YAML 1.1
    assert older["pipelines"]["b"]["input"]["filter"]["labels"] == list(map(escape, TRICKY))


@pytest.mark.parametrize(
    ("place", "value"),
    [("input.filter.statuses", ["Open"]), ("input.filter", None), ("schedule", "1 * * * *")],
)
@pytest.mark.parametrize("name", "abcd")
def test_pipelines_that_share_an_anchor_keep_their_values(path, name, place, value):
    path.write_bytes((ENDPOINTS + SHARED).encode())
    wanted = put(path, f"{name}.{place}", value)
    assert same(document.read(path).data, wanted)


def test_comments_outlast_a_block_that_is_emptied(path):
    path.write_bytes((ENDPOINTS + BLOCK.replace("filter:\n", "filter:  # why\n")).encode())
    put(path, "a.input.filter", {})
    assert "filter: {}  # why\n                # - OLD\n\n" in path.read_bytes().decode()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
def test_the_byte_order_mark_and_line_ends_stay(path, encoding):
    text = "\ufeff" + ENDPOINTS.partition("\n")[2] + BLOCK
    path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
    put(path, "b.enabled", False)
    text = text.replace("table: b\n", "table: b\n        enabled: false\n")
    assert path.read_bytes() == text.replace("\n", "\r\n").encode(encoding)


@pytest.mark.parametrize("section", ["", "pipelines:\n", "pipelines: {}  # none yet\n"])
def test_the_first_pipeline_can_be_added(path, section):
    path.write_bytes((ENDPOINTS + section).encode())
    edit_pipeline(path, "new", lambda _: NEW)
    assert document.read(path).data["pipelines"] == {"new": NEW}


def test_a_link_stays_a_link_and_the_mode_stays(path, tmp_path):
    (tmp_path / "site").mkdir()
    link = tmp_path / "site" / "linked.yaml"
    link.symlink_to(path)
    path.chmod(0o640)
    put(link, "a.enabled", False)
    assert link.is_symlink() and "enabled: false" in path.read_text()
    assert stat.S_IMODE(path.stat().st_mode) == 0o640
    assert not list(tmp_path.glob("*.tmp"))


def test_a_read_only_file_is_not_replaced(path, monkeypatch):
    monkeypatch.setattr(os, "access", lambda *_: False)  # root may write whatever the mode
    with pytest.raises(UsageError, match="read-only"):
        put(path, "a.enabled", False)


def test_an_edit_made_during_the_save_is_not_overwritten(path):
    def define(_):
        path.write_text("# someone else's")
        return NEW

    with pytest.raises(Conflict):
        edit_pipeline(path, "new", define)
    assert path.read_text() == "# someone else's"


def test_an_invalid_result_is_not_saved(path):
    with pytest.raises(ConfigError, match="five-field cron"):
        put(path, "a.schedule", "often")
    assert path.read_bytes().decode() == ENDPOINTS + BLOCK


@pytest.mark.parametrize("fault", [("table: b", "table: c"), ("{type", "type")])
def test_a_rewrite_that_goes_wrong_is_not_saved(path, monkeypatch, fault):
    rewrite = editing.rewrite
    monkeypatch.setattr(editing, "rewrite", lambda *args: rewrite(*args).replace(*fault))
    with pytest.raises(UsageError, match="edit the file itself"):
        put(path, "a.enabled", False)
    assert path.read_bytes().decode() == ENDPOINTS + BLOCK
