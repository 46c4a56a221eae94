import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.convert.xmltree import MAX_DEPTH, parse_xml
from parkour_mcp.errors import BadReply

PIECES = ["<a>", "</a>", "<m:b c='&d;'/>", "&e;", "&#0;", "<!DOCTYPE a SYSTEM 'x'>", "é", "<?xml "]


def test_prefixes_go_and_named_characters_stay():
    root = parse_xml(b'\n<!DOCTYPE a SYSTEM "a.dtd"><m:a x:href="u">1&ndash;2 &odd;</m:a>')
    assert (root.tag, root.attrib, root.text) == ("a", {"href": "u"}, "1–2 &odd;")


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ('<!DOCTYPE a [<!ENTITY e "x">]><a>&e;</a>'.encode("utf-16"), "entities"),
        (b"<a>" * (MAX_DEPTH + 1), "deeper"),
        (b'<?xml version="1.0" encoding="odd"?><a/>', "malformed"),
        (b"", "malformed"),
    ],
)
def test_refusals_name_their_cause(body, cause):
    with pytest.raises(BadReply) as refusal:
        parse_xml(body)
    assert cause in str(refusal.value.cause)


@settings(derandomize=True, deadline=None, database=None, max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=6))
def test_anything_gives_a_tree_or_a_refusal(pieces):
    try:
        assert parse_xml("".join(pieces).encode()).tag in ("a", "b")
    except BadReply as error:
        assert "malformed" in str(error.cause)
