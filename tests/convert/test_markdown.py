import pytest

from parkour_mcp.convert.markdown import from_markdown
from parkour_mcp.document import Role

BASE = "https://example.org/docs/guide.md"


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("# A #\n\nB\n===\n\nC\n-\n\n#no\n\n## C#", ["A", "B", "C", "C#"]),
        ("````\n```\n# in\n```\n````\n# out", ["out"]),
        ("- ```sh\n  # in\n  ```\n# out", ["out"]),
        ("1. step\n\n   ```\n   # never closed\n\n# out", ["out"]),
        ("text\n\n    # code\n\n<!--\n# comment\n-->\n<pre>\n# raw\n</pre>", []),
        ("- item\n---\n\n> quote\n---\n\n| a |\n---\n\n$$\nx\n=\ny\n$$", []),
        ("---\nJust a title\n---\n\ntext", ["Just a title"]),
        ('<h1 align="center">\n  <img src="l.png"> Tides\n</h1>', ["Tides"]),
        ("# **The** [`a_b*`](u) of snake_case_name ![ci](b.svg)", ["The a_b* of snake_case_name"]),
    ],
)
def test_headings(source, expected):
    assert [heading.title for heading in from_markdown(source).headings] == expected


def test_slugs_are_githubs():
    document = from_markdown("# Q & A\n## Use `x.y()`\n## Größe\n## Größe\n## Own {#mine}\n")
    anchors = [section.anchor for section in document.sections]
    assert anchors == ["q--a", "use-xy", "größe", "größe-1", "mine"]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ('[a](b.md "t")', '[a](https://example.org/docs/b.md "t")'),
        ("[![a](../i.png)](/x)", "[![a](https://example.org/i.png)](https://example.org/x)"),
        ("[r]: b.md", "[r]: https://example.org/docs/b.md"),
        ('<img src="i.png">', '<img src="https://example.org/docs/i.png">'),
        ("- a\n    - [b](c)", "- a\n    - [b](https://example.org/docs/c)"),
        ("[a](#here) [b](mailto:x@example.org)\n\n[^1]: note", None),
        ("`[a](b)` ``x\n` [a](b)``", None),
        ("```\n[a](b)\n```\n\n    [a](b)\n\n> ```\n> [a](b)\n> ```", None),
    ],
)
def test_relative_links_become_absolute_outside_code(source, expected):
    assert from_markdown(source, BASE).text == (expected or source)


async def test_front_matter_gives_the_title_and_is_kept_on_request(parkour, origin):
    page = '---\ntitle: "Tides: a guide"\ntags: [sea]\n---\n\nSee [this](x.md).\n\n## Use\n\nText.'
    url = origin.serve("/docs/a", page, content_type="text/markdown")
    answer = await parkour.read(url)
    assert answer.body.startswith(f"# Tides: a guide\n\nSee [this]({origin.base}/docs/x.md).")
    assert "tags" not in answer.body and "full_page=true" in answer.said("info")
    assert "tags: [sea]" in (await parkour.read(url, full_page=True)).body
    assert (await parkour.read(url, section="Use")).body.endswith("## Use\n\nText.")


async def test_llms_txt_is_markdown(titles, origin):
    index = "# Tides\n\n> About.\n\n## Docs\n\n- [Start](/start.md): first\n"
    url = origin.serve("/llms.txt", index, content_type="text/plain")
    assert await titles(url) == ["Tides", "  Docs"]


@pytest.mark.parametrize(
    "prose", ["\nWarning: it is cracked.\n\n", "Warning: it is cracked.\nNobody may climb it.\n"]
)
def test_prose_between_two_rules_is_no_front_matter(prose):
    assert prose in from_markdown(f"---\n{prose}---\n\n# Loft\n").text


@pytest.mark.parametrize(("name", "indent"), [("a.mdx", " "), ("a.md", "")])
async def test_headings_inside_components_count(titles, origin, name, indent):
    page = f"<Tab>\n    # Fill\n    So:\n    ```\n    # no\n    ```\n    # Light\n{indent}</Tab>\n"
    assert await titles(origin.serve(f"/{name}", page, content_type=None)) == ["Fill", "Light"]


@pytest.mark.parametrize(
    ("role", "source"),
    [
        (Role.TABLE, "a | b\n--- | :-:\n1 | 2"),
        (Role.CODE, "```\n| a |\n|---|\n[a](b)\n```"),
        (Role.CODE, "~~~\n# no\n~~~"),
        (Role.LIST, "- a\nlazy\n- b"),
        (Role.NOTE, "::: {.callout-tip}\n## Mind\n\nThe step.\n:::"),
        (Role.NOTE, "<Warning>\n\n## Mind\n\n</Warning>"),
        (Role.NOTE, "> [!NOTE]\n> Mind."),
        (Role.NOTE, "[^1]: One.\n\n    Two."),
    ],
)
def test_regions(role, source):
    document = from_markdown(f"# Top\n\n{source}\n\nAfter.")
    found = [(each.role, document.text[each.start : each.end]) for each in document.regions]
    assert found == [(role, source)] and len(document.headings) == 1
