from support import Response
from support.forums import (
    ARCHIVE,
    OAUTH,
    TOKEN,
    comment,
    grant,
    listing,
    more_children,
    post,
    stub,
    thread,
)
from support.scenario import Scenario

SITE = "https://www.reddit.com"
APP = {"REDDIT_CLIENT_ID": "SECRET-id", "REDDIT_CLIENT_SECRET": "SECRET-secret"}
THREAD = {f"{OAUTH}/comments/p1*": Response(thread(comment("c1"), stub("c2")))}
POSTS = Response(listing(post(), after="t3_p1"))
COPY = {
    f"{ARCHIVE}/posts/*": Response({"data": [post()["data"]]}),
    f"{ARCHIVE}/comments/tree": Response({"data": [comment("c1")]}),
    f"{ARCHIVE}/comments/search": Response({"data": [comment("c1")["data"]]}),
    f"{ARCHIVE}/short_links": Response({"data": [{"resolved_path": "/r/sea/comments/p1/x/"}]}),
}


def with_app(name, path, routes, shows, nothing=None):
    empty = nothing and {list(routes)[-1]: Response(nothing)}
    arguments = {"url": SITE + path}
    return Scenario(
        name, "web_fetch_incisive", arguments, {TOKEN: grant()} | routes, shows, APP, empty
    )


def from_archive(name, path, shows):
    empty = {route: Response({"data": []}) for route in COPY}
    return Scenario(
        f"archive-{name}", "web_fetch_incisive", {"url": SITE + path}, COPY, shows, empty=empty
    )


SCENARIOS = [
    with_app("thread", "/r/sea/comments/p1/x/", THREAD, "Twice a day", [listing(), listing()]),
    with_app("comment", "/r/sea/comments/p1/x/c1/", THREAD, "Twice a day", thread()),
    with_app(
        "more",
        "/comments/p1/?more=c2",
        THREAD | {f"{OAUTH}/api/morechildren": Response(more_children(comment("c2", "At noon.")))},
        "At noon",
        more_children(),
    ),
    with_app("subreddit", "/r/sea/", {f"{OAUTH}/r/sea/hot": POSTS}, "Tide tables", listing()),
    with_app("user", "/u/ann", {f"{OAUTH}/user/ann/": POSTS}, "Tide tables", listing()),
    with_app("search", "/search?q=x", {f"{OAUTH}/r/all/search": POSTS}, "Tide tables", listing()),
    from_archive("thread", "/r/sea/comments/p1/x/", "Twice a day"),
    from_archive("share", "/r/sea/s/AbC123", "Twice a day"),
    from_archive("user", "/u/ann", "Twice a day"),
    from_archive("search", "/r/sea/search?q=x", "Tide tables"),
]
