"""Reddit's things as Documents."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from parkour_mcp.document import Document
from parkour_mcp.document.thread import Comment, Gap, Thread
from parkour_mcp.envelope import FETCH, Front, NextCall, link, say
from parkour_mcp.sources.common.posts import PostRow, counted, posts_page
from parkour_mcp.sources.reddit.things import (
    UNKNOWN,
    CommentTree,
    PostList,
    RedditItem,
    Thing,
    of_kind,
)
from parkour_mcp.sources.reddit.urls import DEEPER, SITE, RedditThread


def thread(wanted: RedditThread, tree: CommentTree, gaps: Sequence[Gap]) -> Document:
    post = tree.post
    comments = [_comment(item, item.body, post) for item in of_kind("t1", tree.things)]
    front = tree.front
    if not tree.is_whole:
        whole = NextCall(FETCH, url=link(RedditThread(wanted.post, sort=wanted.sort).url))
        front += Front(see_also=say("this is a part of the thread; from the top: {}", whole))
    if not wanted.more:  # whoever asks for more has seen the post
        comments.insert(0, _opening(post))
    facts = [
        ("Subreddit", post.subreddit and f"r/{post.subreddit}"),
        ("Link", _target(post)),
        ("Flair", post.link_flair_text),
        ("Comments", post.num_comments and max(post.num_comments, len(comments) - 1)),
    ]
    return Thread(post.title, comments, facts, gaps).document(front)


def gap(wanted: RedditThread, stub: RedditItem) -> Gap:
    more = stub.children[0] if stub.children else DEEPER
    url = replace(wanted, comment=stub.parent or "", more=more).url
    least = 0 if stub.count == UNKNOWN else max(stub.count, len(stub.children), 1)
    return Gap(least, url, stub.parent, exact=stub.count > 0)


def listing(page: PostList) -> Document:
    rows = [_row(thing) for thing in page.things if thing.kind in ("t1", "t3")]
    empty = say("check the name, or search for other words")
    return posts_page(page.title, rows, page.front, empty=empty, next_url=page.next_url)


def _opening(post: RedditItem) -> Comment:
    blocks = [post.selftext, *_pictures(post)]
    for original in post.crosspost_parent_list[:1]:
        place = f"r/{original.subreddit}, by {original.author}: {RedditThread(original.id).url}"
        blocks += [f"Crossposted from {place}", original.selftext, *_pictures(original)]
    comment = _comment(post, "\n\n".join(filter(None, blocks)), None)
    return replace(comment, labels=["post", *comment.labels])


def _comment(item: RedditItem, body: str, post: RedditItem | None) -> Comment:
    by_poster = post is not None and item.author == post.author != "[deleted]"
    return Comment(
        item.id,
        item.author,
        body,
        item.created_utc,
        None if item.score_hidden else item.score,
        item.parent,
        labels=[*(["OP"] if by_poster else []), *_labels(item)],
        aliases=[f"t1_{item.id}", f"thing_t1_{item.id}"] if post else [f"t3_{item.id}"],
    )


def _labels(item: RedditItem) -> list[str]:
    marks = {
        "moderator": item.distinguished == "moderator",
        "admin": item.distinguished == "admin",
        "pinned": item.stickied,
        "locked": item.locked,
        "NSFW": item.over_18,
        "edited": item.edited,
        "since edited on Reddit": item.changes.is_edited,
        "since deleted on Reddit": item.changes.was_deleted_later,
    }
    return [label for label, applies in marks.items() if applies]


def _pictures(post: RedditItem) -> list[str]:
    found = ((item, post.media_metadata.get(item.media_id)) for item in post.gallery_data.items)
    return [
        f"![{item.caption or 'image'}]({media.s.u or media.s.gif})"
        for item, media in found
        if media and (media.s.u or media.s.gif)
    ]


def _target(post: RedditItem) -> str:
    if post.is_self:
        return ""
    return SITE + post.url if post.url.startswith("/") else post.url


def _row(thing: Thing) -> PostRow:
    item = thing.data
    details = [item.subreddit and f"r/{item.subreddit}", *_labels(item)]
    score = None if item.score_hidden else item.score
    if thing.kind == "t3":
        details.insert(0, counted(item.num_comments, "comment"))
        title, url = item.title, RedditThread(item.id).url
    else:
        title = f"Comment on: {item.link_title}" if item.link_title else "Comment"
        url = RedditThread(item.link_id.removeprefix("t3_"), item.id).url if item.link_id else ""
    return PostRow(
        item.id, title, url, item.author, item.created_utc, score, details, _target(item), item.body
    )
