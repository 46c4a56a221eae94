import contextlib
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from parkour_mcp.errors import Unreadable
from parkour_mcp.sources.common.nested import MAX_NESTING, loads, loads_without_recursion

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text('a"\\[é\n', max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("a:", max_size=2), inner, max_size=3)
    ),
    max_leaves=10,
)


def outcome(parse, text):
    with contextlib.suppress(ValueError):
        return [parse(text)]
    return "refused"


@seeded
@given(VALUES, st.sampled_from([None, 1]))
def test_any_value_is_read_back(value, indent):
    assert loads_without_recursion(json.dumps(value, indent=indent)) == value


@seeded
@given(st.lists(st.sampled_from([*'[]{},: 1"', '"a"', '"a":', "null"]), max_size=9).map("".join))
def test_it_refuses_what_the_standard_parser_refuses(text):
    assert outcome(loads_without_recursion, text) == outcome(json.loads, text)


def test_endless_nesting_is_refused():
    with pytest.raises(Unreadable, match="nested"):
        loads("[" * (MAX_NESTING + 1))
