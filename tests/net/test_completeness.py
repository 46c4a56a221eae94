import random
import zlib

import brotli
import pytest

PAGE = f"<p>{random.Random(1).randbytes(3000).hex(' ', 3)} end.</p>".encode()
COMPRESSED = [
    ("br", brotli.compress(PAGE)),
    ("deflate", zlib.compress(PAGE)),
    ("deflate", zlib.compress(PAGE, wbits=-zlib.MAX_WBITS)),
]


@pytest.mark.parametrize(("encoding", "body"), COMPRESSED, ids=["br", "deflate", "bare deflate"])
async def test_a_cut_compressed_body_is_an_error(parkour, origin, encoding, body):
    headers = {"Content-Encoding": encoding}
    assert (await parkour.read(origin.serve("/a", body, headers=headers))).body.endswith("end.")
    answer = await parkour.read(origin.serve("/b", body[:-200], headers=headers))
    assert "only a part" in answer.said("error")


async def test_a_part_that_was_not_asked_for_is_an_error(parkour, origin):
    def sent(length):
        headers = {"Content-Range": f"bytes 0-{length - 1}/{len(PAGE)}"}
        return parkour.read(origin.serve(f"/{length}", PAGE[:length], 206, headers))

    assert (await sent(len(PAGE))).body.endswith("end.")
    assert "only a part" in (await sent(100)).said("error")
