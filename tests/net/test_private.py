import pytest


@pytest.mark.parametrize("host", ["10.1.2.3", "[::1]:8080", "wiki", "docs.corp", "a.localhost"])
async def test_a_private_address_is_not_offered_to_the_archive(parkour, host):
    answer = await parkour.read(f"http://{host}/plans/layoffs")
    assert "404" in answer.said("error") and "archive.org" not in answer.text


async def test_nor_is_the_public_address_that_a_private_host_redirects_to(parkour, origin):
    signed = "https://files.example.org/plans?signature=1"
    await parkour.read(origin.serve("http://wiki/plans", status=302, headers={"Location": signed}))
    assert "archive.org" not in (await parkour.read(signed)).text
    assert "archive.org" in (await parkour.read("https://files.example.org/other")).text
