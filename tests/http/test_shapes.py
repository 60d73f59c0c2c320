"""Records are found in whatever shape an API gives them."""

import pytest

from headwater.demo.server import Response

A, B = {"id": 1, "name": "Zoë"}, {"id": 2, "name": None}
LINES = {"format": "jsonl", "dataField": None}
CSV = {"format": "csv", "dataField": None}


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        ({"data": {"next": A, "total": B}}, {"dataField": "data.*"}),
        ({"a": A, "b": B}, {"dataField": "*"}),
        ({"data": {"edges": [{"node": A}, {"node": B}]}}, {"dataField": "data.edges.*.node"}),
        (
            {"groups": [{"items": [A]}, {"items": []}, {"items": [B]}]},
            {"dataField": "groups.*.items"},
        ),
        (
            {"groups": [{"items": [A, B]}, {}]},
            {"dataField": "groups.*.items", "absentIsEmpty": True},
        ),
        ({"names": ["id", "name"], "data": [[1, "Zoë"], [2, None]]}, {"columnsField": "names"}),
        (
            {"columns": [{"name": "id"}, {"name": "name"}], "data": [[1, "Zoë"], [2, None]]},
            {"columnsField": "columns"},
        ),
        ('\ufeff{"id": 1, "name": "Zoë"}\r\n\r\n{"id": 2, "name": null}'.encode(), LINES),
    ],
)
def test_a_list(sim, api, body, settings):
    api.serve(body, **settings)
    sim.run()
    assert sim.lines("t") == [A, B]


def test_a_single_record_with_fields_that_look_like_paging(sim, api):
    api.serve({"data": A | {"total": 9}, "has_more": True}, single=True)
    assert sim.run().written == 1


@pytest.mark.parametrize(("codec", "declared"), [("utf-8-sig", ""), ("cp1252", "; charset=cp1252")])
def test_csv_as_it_is_really_sent(sim, api, codec, declared):
    text = f'id, name\r\n007,"Zoë, ""Z""\r\nline"\r\n\r\n2,\r\n3\r\n4,{"x" * 200_000}'
    api.serve(Response(text.encode(codec), headers={"Content-Type": f"text/csv{declared}"}), **CSV)
    assert sim.run().set_aside == 1
    assert sim.lines("t")[:2] == [
        {"id": "007", "name": 'Zoë, "Z"\r\nline'},
        {"id": "2", "name": None},
    ]


@pytest.mark.parametrize(
    ("body", "settings"),
    [
        ({"count": 0}, {"absentIsEmpty": True}),
        ({"data": []}, {"dataField": "data.*"}),
        ({"data": None}, {"dataField": "data.*", "nullIsEmpty": True}),
        (b"", LINES),
        (b"id,name\n", CSV),
    ],
)
def test_no_records(sim, api, body, settings):
    api.serve(body, **settings)
    assert sim.run().read == 0


@pytest.mark.parametrize(
    ("body", "settings", "said"),
    [
        ({"count": 0}, {}, "absentIsEmpty: true"),
        ({"datas": [A]}, {"absentIsEmpty": True}, "Did you mean datas?"),
        ({"edges": [{"node": A}]}, {"dataField": "edges.*.nod"}, "without dataField"),
        ({"data": A}, {}, "single: true"),
        ({"data": [A]}, {"single": True}, "remove `single`"),
        ({"data": [[1]]}, {"columnsField": "names"}, "without columnsField"),
        ({"names": ["id", "id"], "data": [[1, 2]]}, {"columnsField": "names"}, "two columns"),
        (b'{"id": 1}\n{"id": 2, "na', LINES, "not with JSON"),
        (b'{"id": 1}\n{"error": "Timed out"}', LINES, "Timed out"),
        (b'{"error": "Timed out"}', CSV, "Timed out"),
        (b"<html>Sign in</html>", CSV, "not with CSV"),
        (b'id,name\n1,"cut sh', CSV, "not with CSV"),
        (b"id;name\n1;a", CSV, "key column id"),
    ],
)
def test_a_reply_of_another_shape_is_no_empty_one(sim, api, body, settings, said):
    api.serve(body, **settings)
    assert said in sim.failure()
    assert not sim.lines("t")
