from parkour_mcp.convert.formats import convert
from parkour_mcp.document import Builder, Payload, Role
from parkour_mcp.document.indexed import Indexed

PAGE = b"""<h1>Tides</h1><p id="why">See <a href="/moon">the moon</a>.</p><pre>| x |</pre>
<h2>Heights</h2><table><tr><th>Day<th>Metres<tr><td>Monday<td>4.1</table><ul><li>One<li>Two</ul>"""


def parts(document):
    return {(each.role, document.text[each.start : each.end]) for each in document.regions}


def test_embedding_loses_no_region_anchor_or_name():
    page = convert(Payload(PAGE, "https://example.org/", "text/html"))
    data = convert(Payload(b'{"ports": {"Brest": 41}}', "https://example.org/a.json"))
    assert {role for role, _ in parts(page)} >= {Role.CODE, Role.TABLE, Role.LIST, Role.LINK}
    builder = Builder("Both")
    builder.embed(page)
    builder.embed(data)
    both = Indexed(builder.build())
    assert parts(both.document) >= parts(page)
    for name, text in {"#why": "See", "Heights": "## Heights", "/ports/Brest": "41"}.items():
        assert text in both.document.text[both.span_of(name).start :][:20]
