"""Replies in the shapes of Reddit, its archive, Hacker News and Stack Exchange."""

import re

from support.origin import Response

TIME = 1_700_000_000  # 2023-11-14 22:13 UTC

TOKEN = "https://www.reddit.com/api/v1/access_token"
OAUTH = "https://oauth.reddit.com"
ARCHIVE = "https://arctic-shift.photon-reddit.com/api"
ALGOLIA = "https://hn.algolia.com/api/v1"
FIREBASE = "https://hacker-news.firebaseio.com/v0"
EXCHANGE = "https://api.stackexchange.com/2.3"


def headers(answer):
    """The ids of the comments whose text an answer shows, in order."""
    return re.findall(r"(?m)^#{2,6} (\w+) — ", answer.body)


def gap_urls(answer):
    return re.findall(r"(?m)^\[\S+ further \w+ not loaded: (\S+)\]$", answer.body)


async def crawl(parkour, url):
    """The ids of all comments that are reached by following every gap."""
    found, waiting, seen = [], [url], set()
    while waiting:
        url = waiting.pop()
        assert url not in seen
        seen.add(url)
        answer = await parkour.read(url, max_tokens=10**6)
        assert not answer.is_error, answer
        found += headers(answer)
        waiting += gap_urls(answer)
    return found


def grant(token="SECRET-token", expires_in=3600):
    return Response({"access_token": token, "token_type": "bearer", "expires_in": expires_in})


def post(id="p1", **fields):
    data = {"id": id, "title": "Tide tables", "author": "ann", "selftext": "When do they turn?"}
    data |= {"is_self": True, "subreddit": "sea", "score": 40, "created_utc": float(TIME)}
    return {"kind": "t3", "data": data | {"link_flair_text": None} | fields}


def comment(id, body="Twice a day.", replies=(), parent="t3_p1", **fields):
    for reply in replies:
        reply["data"]["parent_id"] = f"t1_{id}"
    data = {"id": id, "author": f"by_{id}", "body": body, "score": 7, "created_utc": TIME + 60}
    data |= {"parent_id": parent, "link_id": "t3_p1", "edited": False}
    return {"kind": "t1", "data": data | {"replies": listing(*replies) if replies else ""} | fields}


def stub(*ids, count=None, parent="t3_p1"):
    data = {"id": ids[0] if ids else "_", "children": ids, "parent_id": parent}
    return {"kind": "more", "data": data | {"count": len(ids) if count is None else count}}


def listing(*things, after=None):
    return {"kind": "Listing", "data": {"after": after, "children": things}}


def thread(*comments, **fields):
    return [listing(post(**fields)), listing(*comments)]


def more_children(*things):
    return {"json": {"errors": [], "data": {"things": things}}}


def hn(id, text="Twice a day.", children=(), **fields):
    """A node of Algolia's tree, where unused keys are null."""
    node = {"id": id, "author": f"by_{id}", "text": text, "type": "comment", "story_id": 1}
    node |= {"created_at_i": TIME, "points": None, "title": None, "url": None, "parent_id": None}
    return node | {"children": list(children)} | fields


def hn_story(*children):
    fields = {"title": "Tide tables", "url": "https://sea.example/", "points": 40}
    return hn(1, None, children, type="story", **fields)


def live(id, parent=None, **fields):
    """An item as Firebase has it."""
    story = {"type": "story", "title": "Tide tables", "score": 40}
    reply = {"type": "comment", "parent": parent, "text": "Twice a day."}
    return {"id": id, "by": f"by_{id}", "time": TIME} | (reply if parent else story) | fields


def wrapper(*items, **fields):
    return {"items": items, "has_more": False, "quota_max": 300, "quota_remaining": 250} | fields


def _exchanged(name, user, body, score):
    owner = {"display_name": name, "user_id": user}
    return {"owner": owner, "body": body, "score": score, "creation_date": TIME}


def question(id=10, **fields):
    own = {"question_id": id, "title": "Why do &quot;tides&quot; turn?", "tags": ["sea", "moon"]}
    return _exchanged("Ann O&#39;Neil", 1, "<p>I wonder why.</p>", 4) | own | fields


def reply(id, score=1, **fields):
    own = {"answer_id": id, "question_id": 10, "is_accepted": False}
    return _exchanged("Bo", 2, "<p>Because of the moon.</p>", score) | own | fields


def remark(id, post_id, **fields):
    own = {"comment_id": id, "post_id": post_id}
    return _exchanged("Cy", 3, "And the <em>sun</em> too.", 0) | own | fields
