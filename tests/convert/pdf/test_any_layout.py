"""However a page is laid out, its words are all in the text and its regions lie there."""

import random

import pytest
from support.files import rule, text
from support.pdfs import converted

PIECES = ("4.2", "1,144", "•", "$", "±", "(1)", "Table 1:", "Figure 2.", "......", "-", "and", "1.")


def scattered(chance):
    """A page, and the words that only it has."""
    step, pitch = chance.choice((14, 40, 90)), chance.choice((7, 12, 20))
    places = [(72 + step * x, 200 + pitch * y) for y in range(8) for x in range(5)]
    drawn, words = [], []
    for number, (x, y) in enumerate(chance.sample(places, chance.randint(1, len(places)))):
        words.append(f"w{number}x" if chance.random() < 0.5 else "")
        content = words[-1] or " ".join(chance.choices(PIECES, k=chance.randint(1, 2)))
        font, size = (
            chance.choice(("roman", "roman", "bold", "mono")),
            chance.choice((6, 10, 10, 14)),
        )
        drawn.append((y, x, text(content, y + chance.choice((0, 0, 0, 3)), x, size, font)))
    if chance.random() < 0.6:
        drawn.sort()
    page = "".join(each for *_, each in drawn)
    for _ in range(chance.choice((0, 3, 12, 25))):
        x, y = chance.choice(places)
        left, top = chance.choice((70, 70, x)), chance.choice((190, 190, y))
        across = rule(left, y + 3, 70 + 5 * step, y + 3)
        page += chance.choice((across, across, rule(x - 2, top, x - 2, 200 + 8 * pitch)))
    return page, list(filter(None, words))


def check(seed):
    page, words = scattered(random.Random(seed))
    document = converted([page])
    assert [word for word in words if word not in document.text] == []
    assert all(0 <= each.start <= each.end <= len(document.text) for each in document.regions)


@pytest.mark.parametrize("batch", range(4))
def test_no_word_is_lost(batch):
    for seed in range(25 * batch, 25 * batch + 25):
        check(seed)
