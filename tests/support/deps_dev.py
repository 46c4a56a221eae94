"""Small replies in the shapes of the deps.dev API."""

API = "https://api.deps.dev/v3"
TIDE = f"{API}/systems/npm/packages/tide"


def release(version, name="tide", **fields):
    key = {"system": "NPM", "name": name, "version": version}
    usual = {"publishedAt": "2025-03-04T05:06:07Z", "licenses": ["MIT"], "advisoryKeys": []}
    return {"versionKey": key, **usual, **fields}


def package(*releases, name="tide"):
    return {"packageKey": {"system": "NPM", "name": name}, "versions": list(releases)}


def advisory(name, score=7.5):
    return {
        "advisoryKey": {"id": name},
        "url": f"https://osv.dev/vulnerability/{name}",
        "title": "Flood in the parser",
        "aliases": ["CVE-2025-1"] if score else [],
        "cvss3Score": score,
        "cvss3Vector": "CVSS:3.1/AV:N" if score else "",
    }


def graph(*edges, **fields):
    """Each edge is (from, to, requirement) among tide, moon and orbit."""
    nodes = [release("1.0.0"), release("2.1.0", "moon"), release("3.0.0", "orbit")]
    listed = [dict(zip(("fromNode", "toNode", "requirement"), e, strict=True)) for e in edges]
    return {"nodes": nodes, "edges": listed, **fields}


def project(**fields):
    checks = [
        {"name": "Packaging", "score": -1, "reason": "no workflow found"},
        {"name": "Maintained", "score": 10, "reason": "many commits"},
        {"name": "Fuzzing", "score": 0, "reason": "not fuzzed"},
    ]
    card = {"date": "2026-02-09T00:00:00Z", "overallScore": 6.5, "checks": checks}
    key = {"id": "github.com/sea/tide"}
    return {"projectKey": key, "description": "Tide tables", "scorecard": card, **fields}
