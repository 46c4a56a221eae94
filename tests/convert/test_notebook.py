import json


def notebook(*cells):
    metadata = {"language_info": {"name": "python"}}
    return json.dumps({"cells": cells, "metadata": metadata, "nbformat": 4})


def code(source, *outputs):
    return {"cell_type": "code", "source": source, "outputs": outputs}


def prose(*source):
    return {"cell_type": "markdown", "source": source}


async def test_cells_and_their_outputs(parkour, titles, origin):
    content = notebook(
        prose("# Tides\n", "Opening."),
        code("# a comment\nprint(1)", {"output_type": "stream", "text": ["0%\r100%\n", "1\n"]}),
        prose("## Plots"),
        code("plot()", {"data": {"image/png": "AAAA" * 99, "text/plain": "<Figure>"}}),
        code("df", {"data": {"text/html": "<table><tr><th>a<th>b<tr><td>1<td>2</table>"}}),
        code("1/0", {"ename": "E", "traceback": ["\x1b[0;31mZeroDivisionError\x1b[0m"]}),
    )
    url = origin.serve("/a.ipynb", content, content_type="text/plain")
    assert await titles(url) == ["Tides", "  Plots"]
    body = (await parkour.read(url)).body
    assert "```python\n# a comment\nprint(1)\n```\n\nOutput:\n```\n100%\n1\n```" in body
    assert "[picture not shown]" in body and "AAAA" not in body
    assert "| 1 | 2 |" in body and "```\nZeroDivisionError\n```" in body


async def test_a_broken_notebook_is_shown_as_it_is(parkour, origin):
    content = notebook(prose("# Tides"))[:-9]
    answer = await parkour.read(origin.serve("/a.ipynb", content, content_type="text/plain"))
    assert answer.body == content and "not a valid notebook" in answer.said("warning")


async def test_output_reads_as_a_terminal_shows_it(parkour, origin):
    pieces = ("N\bNA\bA _\bx\n", "10%\b\b\b", "20%", "\x1b[2K\x1b[Gdone\n")
    stored = {"application/json": {"port": "Søby"}, "text/plain": "<JSON object>"}
    streams = ({"name": "stdout", "text": piece} for piece in pieces)
    url = origin.serve(
        "/a.ipynb", notebook(code("run()", *streams, {"data": stored})), content_type=None
    )
    body = (await parkour.read(url)).body
    assert body.endswith('Output:\n```\nNA x\ndone\n```\n\n```json\n{"port": "Søby"}\n```')
