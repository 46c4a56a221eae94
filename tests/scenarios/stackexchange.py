from support import Response
from support.forums import EXCHANGE, question, remark, reply, wrapper
from support.scenario import Scenario

ROUTES = {
    f"{EXCHANGE}/questions/10": Response(wrapper(question())),
    f"{EXCHANGE}/questions/10/answers": Response(wrapper(reply(11))),
    f"{EXCHANGE}/answers/*": Response(wrapper(reply(11))),
    f"{EXCHANGE}/posts/*": Response(wrapper(remark(5, 11))),
    f"{EXCHANGE}/questions": Response(wrapper(question())),
    f"{EXCHANGE}/search/advanced": Response(wrapper(question())),
}
EMPTY = dict.fromkeys(ROUTES, Response(wrapper()))

SCENARIOS = [
    Scenario(
        name,
        "web_fetch_incisive",
        {"url": f"https://superuser.com{path}"},
        ROUTES,
        shows,
        empty=EMPTY,
    )
    for name, path, shows in [
        ("question", "/questions/10/why", "Because of the moon"),
        ("answer", "/a/11/99", "Because of the moon"),
        ("tag", "/questions/tagged/sea", 'Why do "tides" turn?'),
        ("search", "/search?q=sea", 'Why do "tides" turn?'),
    ]
]
