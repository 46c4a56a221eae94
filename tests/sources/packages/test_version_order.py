from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from packaging.version import Version

from parkour_mcp.sources.packages.names import Ecosystem
from parkour_mcp.sources.packages.versions import order

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=150)
PEP_440 = st.from_regex(
    r"(1!)?1(\.(0|2|10)){0,2}((a|b|rc)[012])?(\.post[01])?(\.dev[01])?", fullmatch=True
)


@pytest.mark.parametrize(
    ("ecosystem", "ascending"),
    [
        ("npm", "1.0.0-2 1.0.0-alpha 1.0.0-alpha.2 1.0.0-alpha.11 1.0.0-next 1.0.0 1.2.0 1.10.0"),
        ("go", "v0.0.0-20200101-ab v0.0.0-20210101-aa v0.1.0 v2.0.0+incompatible v10.0.0"),
        ("maven", "1.0-alpha-1 1.0-M2 1.0-RC1 1.0-SNAPSHOT 1.0.Final 1.0-sp1 1.0-jre 1.0.1 1.10"),
        ("rubygems", "1.0.0.beta2 1.0.0.beta10 1.0.0.pre 1.0.0.rc1 1.0.0 1.0.0.1"),
        ("nuget", "1.0.0-alpha 1.0.0-Beta 1.0.0 1.0.0.1"),
    ],
)
def test_each_ecosystem_has_its_order(ecosystem, ascending):
    keys = [order(Ecosystem(ecosystem), version) for version in ascending.split()]
    assert all(a < b for a, b in pairwise(keys))


@seeded
@given(PEP_440, PEP_440)
def test_pypi_agrees_with_the_reference_implementation(a, b):
    assert (order(Ecosystem.PYPI, a) < order(Ecosystem.PYPI, b)) == (Version(a) < Version(b))


@seeded
@given(st.sampled_from(Ecosystem), st.text(), st.text("019.-+!va²\n"))
def test_any_two_texts_can_be_compared(ecosystem, a, b):
    first, second = order(ecosystem, a), order(ecosystem, b)
    assert first <= second or second < first
