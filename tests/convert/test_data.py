import json

import pytest

from parkour_mcp.convert.data import from_data
from parkour_mcp.document import Format, Role

PORTS = {
    "meta": {"a/b": 1, "m~n": 2, "": 3, "50%25": 4, "with space": ']}\\"'},
    "ports": [{"name": f"Port {n}", "level": n, "note": "deep water " * 4} for n in range(150)],
}
JSON = "application/json"


@pytest.mark.parametrize("indent", [None, 2])
async def test_json_has_its_keys_as_an_outline(parkour, titles, origin, indent):
    url = origin.serve("/a", json.dumps(PORTS, indent=indent), content_type=JSON)
    assert (await titles(url))[:3] == ["meta", "ports", "  0: Port 0"]
    assert "any JSON Pointer" in (await parkour.outline(url)).said("info")
    assert "ports" in (await parkour.read(url, search='"Port 77"')).body.split("\n")[0]


async def test_a_pointer_gives_exactly_its_value(parkour, origin):
    url = origin.serve("/a", json.dumps(PORTS), content_type=JSON)
    expected = {
        "/meta/a~1b": 1,
        "/meta/m~0n": 2,
        "/meta/": 3,
        "/meta/50%25": 4,
        "#/meta/with%20space": ']}\\"',
        "/ports/149": PORTS["ports"][149],
    }
    for pointer, value in expected.items():
        answer = await parkour.read(url, section=pointer)
        assert json.loads(answer.body.rpartition("\n")[2]) == value
    for pointer in ("/ports/150", "/ports/01", "/meta/a~1b/c"):
        assert "sections_not_found" in (await parkour.read(url, section=pointer)).front


async def test_minified_json_continues_with_nothing_lost(parkour, origin):
    source = json.dumps(PORTS, separators=(",", ":"))
    answer = await parkour.read(origin.serve("/a", source, content_type=JSON), max_tokens=1200)
    pieces = [answer.body]
    while "next_offset" in answer.front:
        answer = await parkour.follow(answer)
        pieces.append(answer.body)
    assert "".join(piece.partition("\n")[0] for piece in pieces) == source
    assert min(map(len, pieces[:-1])) > 1000


@pytest.mark.parametrize(
    ("content_type", "source"),
    [
        (JSON, '{"big": 12345678901234567890.10, "big": NaN, "cut": [1, '),
        (JSON, "[" * 3000 + "]" * 3000),
        ("application/xml", '<!DOCTYPE a [<!ENTITY b "&c;&c;"><!ENTITY c "x">]>\n<a>&b;</a>'),
        ("application/yaml", "a: &a [x, x]\nb: &b [*a, *a]  # kept\nc: !!python/none ''"),
        ("text/csv", 'port,note\n"Brest","a, ""b""\nc"\n007,*x*'),
    ],
    ids=["invalid", "deep", "entities", "aliases", "quoted"],
)
async def test_data_is_never_interpreted(parkour, origin, content_type, source):
    answer = await parkour.read(origin.serve("/a", source, content_type=content_type))
    assert answer.body == source


async def test_large_xml_and_yaml_have_outlines(parkour, titles, origin):
    long = "word " * 250
    xml = f'<r><!-- <no> --><a id="x">{long}</a><a><![CDATA[</a>]]><b/>tail</a></r>'
    url = origin.serve("/a.xml", xml, content_type="text/xml")
    assert await titles(url) == ["a: x", "a[2]"]
    assert "tail</a>" in (await parkour.read(url, section="/a[2]")).body
    yaml = f"# c\njobs:\n  build:\n    run: |\n      no: {long}\n  test: 1\n'on':\n- push\n"
    url = origin.serve("/a.yml", yaml, content_type="text/plain")
    assert await titles(url) == ["jobs", "  build", "    run", "  test", "on"]
    assert (await parkour.read(url, section="jobs > test")).body.endswith("\n  test: 1")


async def test_a_hit_in_csv_is_labelled_with_the_columns(parkour, origin):
    rows = "".join(f"harbour{n},{n}\n" for n in range(500))
    url = origin.serve("/a.csv", f"port,level\n{rows}", content_type="text/csv")
    body = (await parkour.read(url, search="harbour400")).body
    assert "(port,level" in body and "\nharbour400,400\n" in body


@pytest.mark.parametrize(
    ("above", "header"),
    [
        ("Written by GaugeLog 4.2, beta\n", "port,low,high"),
        ("Levels,,\n,,\n\n", "port,low,high"),
        ("# port, low water, and high\n# in cm\n", "port,low,high"),
        ("sep=;\n", "port;low;high"),
        ('"Levels\nof 2024"\n', "port\tlow\thigh"),
        ("Levels\n", "# port,low,high"),
        ("", ",low,high"),
        ("", "#,low,high"),
    ],
)
def test_the_table_of_a_csv_file_starts_at_its_header(above, header):
    separator = header[-5]
    rows = "".join(f"p{n}{separator}{n}{',5' * (separator != ',')}{separator}9\n" for n in range(9))
    document = from_data(f"{above}{header}\n{rows}", Format.CSV)
    (table,) = document.regions.of(Role.TABLE)
    assert document.text[table.start : table.end + 1] == f"{header}\n{rows}"


def test_decimal_commas_and_a_sparse_last_column_do_not_hide_the_separator():
    rows = "a;1,5;\nb;2,5;dry\nc;3,5;\n"
    assert from_data(f"port;low;note\n{rows}", Format.CSV).headings[0].title == "port;low;note"


async def test_a_row_that_is_found_comes_with_its_header(parkour, origin):
    rows = "".join(f"harbour{n},{n}\n" for n in range(500))
    url = origin.serve("/a.csv", f"Levels\nport,level\n{rows}", content_type="text/csv")
    assert "\nport,level\nL403: harbour400" in (await parkour.read(url, find="harbour400")).body


async def test_words_that_json_spells_with_escapes_are_found(parkour, origin):
    source = json.dumps({"text": 'Herr Müller\ntrinkt "北京" 😀', "lone": "\ud800"})
    url = origin.serve("/a", source, content_type=JSON)
    for word in ("Müller", "trinkt", "北京"):
        assert source in (await parkour.read(url, search=word)).body
    assert (await parkour.read(url, find='MÜLLER trinkt "北京" 😀')).front["total_matches"] == 1
