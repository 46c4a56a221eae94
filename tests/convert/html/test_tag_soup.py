from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.convert.html import page
from parkour_mcp.document import Payload

TAGS = "div p a ul li h1 h2 main nav footer aside table tr td pre span figure button dl dt noscript"
ATTRIBUTES = [
    *("", "hidden", 'href="#x"', 'href="/a?utm_id=1"', 'id="x"', 'class="toc"', 'class="post"'),
    *('class="author"', 'class="related"', 'role="tablist"', 'role="tabpanel"', 'hidden id="S:1"'),
]
PIECES = st.one_of(
    st.builds("<{} {}>".format, st.sampled_from(TAGS.split()), st.sampled_from(ATTRIBUTES)),
    st.builds("</{}>".format, st.sampled_from(TAGS.split())),
    st.sampled_from(["$5", "\xa0", "word", "A sentence of words. " * 20, '<img alt="A bee">']),
)


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(st.lists(PIECES, min_size=10, max_size=60), st.sampled_from([1, 12]))
def test_main_content_never_has_more_than_the_full_page(pieces, repeats):
    html = ("".join(pieces) * repeats).encode()
    main, full = (
        page.convert(Payload(html, "https://example.org/", "text/html", full_page)).text
        for full_page in (False, True)
    )
    assert main.count("sentence") <= full.count("sentence")
