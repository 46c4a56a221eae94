import re

import pytest


@pytest.fixture
def titles(parkour):
    """A URL's outline: each title, indented by two spaces for each level."""

    async def outline(url):
        answer = await parkour.outline(url)
        return ["".join(each) for each in re.findall(r"(?m)^( *)- (.*) \(#", answer.body)]

    return outline
