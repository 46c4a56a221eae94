"""GitHub's replies, in its shapes, about an invented repository."""

import base64

from support.origin import Response

WEB = "https://github.com/harbour/tides"
API = "https://api.github.com/repos/harbour/tides"
RAW = "https://raw.githubusercontent.com/harbour/tides"
SEARCH = "https://api.github.com/search"
GRAPHQL = "https://api.github.com/graphql"
LOG_HOST = "https://results.blob.example/9.txt?sig=SECRET"
TOKEN = "ghp_SECRET"
SHA = "3f" * 20
PATCH = "@@ -1,2 +1,2 @@\n def ebb(level):\n-    return level\n+    return level - 1.5"
FORM = """\
name: Bug report
description: Something is wrong
labels: bug, triage
body:
  - type: input
    attributes: {label: Station, description: Where it was measured}
    validations: {required: true}
  - type: checkboxes
    attributes:
      label: Checks
      options: [{label: I searched first, required: true}]
"""


def serve(origin, routes):
    for url, reply in routes.items():
        origin.handle(
            url, reply if isinstance(reply, Response) or callable(reply) else Response(reply)
        )


def api_requests(origin):
    return [url for url in origin.urls if url.startswith("https://api.github.com/")]


def text(body, **options):
    return Response(body, content_type="text/plain; charset=utf-8", **options)


def failure(status, message, **headers):
    return Response(
        {"message": message}, status, {k.replace("_", "-"): v for k, v in headers.items()}
    )


def paged(body, following):
    return Response(body, headers={"Link": f'<{following}>; rel="next"'})


def post(body, login="mara", day=1, **more):
    when = f"2026-03-{day:02}T09:30:00Z"
    return {"user": {"login": login}, "body": body, "created_at": when, **more}


def repository(**more):
    return {
        "full_name": "harbour/tides",
        "description": "Tide tables for small ports",
        "default_branch": "main",
        "stargazers_count": 1200,
        "license": {"spdx_id": "MIT", "name": "MIT License"},
        "language": None,
        **more,
    }


def issue(number=7, **more):
    return {
        **post("The gauge reads low at night."),
        "number": number,
        "title": "Gauge drifts in the cold",
        "state": "open",
        "comments": 1,
        "labels": [{"name": "good first issue"}, "bug"],
        "repository_url": API,
        **more,
    }


def changed(name="src/gauge.py", **more):
    counts = {"status": "modified", "additions": 1, "deletions": 1}
    return {"filename": name, "patch": PATCH, **counts, **more}


def remark(id, body, **more):
    place = {"path": "src/gauge.py", "line": 2, "original_line": 2, "diff_hunk": PATCH}
    return {**post(body, "ines", 3), "id": id, "pull_request_review_id": 50, **place, **more}


def pull(**more):
    branches = {
        "base": {"label": "harbour:main"},
        "head": {"label": "mara:cold", "sha": SHA, "repo": {"full_name": "mara/tides"}},
    }
    counts = {
        "review_comments": 2,
        "changed_files": 2,
        "additions": 2,
        "deletions": 2,
        "commits": 1,
    }
    return issue(8, title="Correct for the cold") | branches | counts | more


def pull_routes(**more):
    review = {"id": 50, "user": {"login": "ines"}, "body": "Nearly there now."}
    review |= {"state": "CHANGES_REQUESTED", "submitted_at": "2026-03-03T10:00:00Z"}
    answer = {
        "in_reply_to_id": 61,
        "pull_request_review_id": 51,
        **post("From the almanac.", day=4),
    }
    return {
        f"{API}/pulls/8": Response(pull(**more)),
        f"{API}/issues/8/comments": Response([post("Thanks for this.", "olu", 2, id=41)]),
        f"{API}/pulls/8/reviews": Response([review, {"id": 51, "body": "", "state": "COMMENTED"}]),
        f"{API}/pulls/8/comments": Response(
            [remark(61, "Why this number?"), remark(62, "") | answer]
        ),
        f"{API}/pulls/8/files": Response(
            [changed(), changed("NEWS", patch="@@ -0 +1 @@\n+Colder now")]
        ),
    } | check_routes()


def check(id, name, conclusion="success", **more):
    state = {"status": "completed" if conclusion else "in_progress", "conclusion": conclusion}
    url = f"{WEB}/actions/runs/5/job/{id}"
    return {"id": id, "run_id": 5, "name": name, "html_url": url, **state, **more}


def check_routes(runs=(), statuses=()):
    return {
        f"{API}/commits/{SHA}/check-runs": Response({"check_runs": list(runs)}),
        f"{API}/commits/{SHA}/status": Response({"statuses": list(statuses)}),
    }


def job_step(number, name, started, ended, conclusion="success"):
    times = {
        "started_at": f"2026-03-01T01:30:{started:02}.000-08:00",
        "completed_at": f"2026-03-01T09:30:{ended:02}Z",
    }
    return {"number": number, "name": name, "status": "completed", "conclusion": conclusion} | times


def job_log(*lines):
    """Each line is given with its second."""
    return "\ufeff" + "".join(f"2026-03-01T09:30:{at:02}.1234567Z {text}\r\n" for at, text in lines)


def job_routes(steps, log, **more):
    note = {"path": "src/gauge.py", "start_line": 2, "annotation_level": "failure"}
    return {
        f"{API}/actions/jobs/9": Response(check(9, "test", "failure", steps=steps) | more),
        f"{API}/actions/jobs/9/logs": Response(status=302, headers={"Location": LOG_HOST}),
        LOG_HOST: text(log),
        f"{API}/check-runs/9/annotations": Response([note | {"message": "Level is unset."}]),
    }


def connection(nodes, after=None, total=None):
    paging = {"hasNextPage": bool(after), "endCursor": after}
    return {"totalCount": total or len(nodes), "pageInfo": paging, "nodes": nodes}


def said(id, body, **more):
    return {"id": f"DC_{id}", "databaseId": id, "author": {"login": "olu"}, "body": body, **more}


def discussion(comments, **more):
    head = {"number": 4, "title": "Which datum?", "author": None, "body": "Chart or mean?"}
    return {"data": {"repository": {"discussion": head | {"comments": comments} | more}}}


def commit(message="Subtract the datum\n\nIt was left in.", **more):
    author = {"name": "Mara Quay", "date": "2026-03-01T09:30:00Z"}
    return {"sha": SHA, "commit": {"message": message, "author": author}, "author": {}, **more}


def comparison(**more):
    counts = {"status": "ahead", "ahead_by": 1, "total_commits": 1}
    return {**counts, "commits": [commit()], "files": [changed()], **more}


def release(tag="v2.0", **more):
    notes = "## Fixed\n\nNeap tides are right.\n\n## Removed\n\nThe old datum."
    return {"tag_name": tag, "name": None, "body": notes, **more}


def entry(path, type="file", body=None, **more):
    found = {"name": path.rpartition("/")[2], "path": path, "type": type, "sha": SHA}
    if type == "file":
        found |= {"size": len(body or "12345"), "download_url": f"{RAW}/main/{path}"}
    if body is not None:
        found |= {"encoding": "base64", "content": base64.encodebytes(body.encode()).decode()}
    return found | more


def hits(*items, total=None, **more):
    return {"total_count": len(items) if total is None else total, "items": list(items), **more}


def code_hit():
    matches = [{"property": "content", "fragment": "def ebb(level): pass"}]
    return {"path": "src/gauge.py", "repository": repository(), "text_matches": matches}
