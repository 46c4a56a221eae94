"""`scope="read"`: a selection from everything that is still in memory."""

from __future__ import annotations

from parkour_mcp.envelope import FETCH, Front, NextCall, Reply, say
from parkour_mcp.selections import OfSeveral, Pool
from parkour_mcp.tools.fetch import views
from parkour_mcp.tools.fetch.arguments import ReadArguments
from parkour_mcp.tools.fetch.desk import Desk


async def recall(desk: Desk, given: ReadArguments) -> Reply:
    sources, selection = desk.library.held(), given.selection()
    assert isinstance(selection, OfSeveral)
    front = Front(scope=say("read"), documents=len(sources))
    if not sources:
        note = say("this server holds no document: none was read yet, or it has restarted")
        return Reply(front + Front(note=note, hint=say("give the url to look in")))
    pool = Pool(
        [views.view_of(opened, None, given.max_tokens) for opened in sources],
        address=NextCall(FETCH, scope=say("read")),
        front=front + Front(info=say("only the documents still in memory were searched")),
        max_tokens=given.max_tokens,
    )
    return await desk.answer_from_all(pool, selection, sources)
