import json

import pytest


@pytest.fixture
def shelf(parkour):
    """`await shelf("score", "10.1/x 8")`. A query that is no string is sent as JSON."""

    def call(action, query="", **arguments):
        query = query if isinstance(query, str) else json.dumps(query)
        return parkour.call("research_shelf", action=action, query=query, **arguments)

    return call
