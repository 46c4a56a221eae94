import random

from parkour_mcp.document import Span
from parkour_mcp.document.ruler import Ruler
from parkour_mcp.envelope.tokens import tokens


def test_a_ruler_agrees_with_counting_from_the_top():
    draw = random.Random(3)
    lines = ["潮x" * draw.choice([0, 0, 1, 20, 2047, 5000]) + "\n" for _ in range(200)]
    text, start = "".join(lines), 0
    ruler = Ruler(text)
    for number, line in enumerate(lines, 1):
        assert ruler.line_start(number) == start
        assert ruler.line_at(start) == ruler.line_at(start + len(line) - 1) == number
        exact = tokens(text[start:])
        assert abs(ruler.tokens_in(Span(start, len(text))) - exact) <= 1 + exact // 1000
        start += len(line)
    assert ruler.line_start(201) == ruler.line_start(10**9) == len(text)
