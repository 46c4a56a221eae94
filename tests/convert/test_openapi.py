import json
import re

import pytest
import yaml


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


API = {
    "components": {
        "schemas": {
            "Owner": {"description": "Keeps it. " * 300, "properties": {"pet": ref("Pet")}},
            "Pet": {"properties": {"owner": ref("Owner"), "tag": ref("Owner/properties/pet")}},
            "Unused": {"type": "string"},
        }
    },
    "openapi": "3.1.0",
    "paths": {
        "/pets": {
            "get": {"summary": "List them", "deprecated": True},
            "post": {
                "operationId": "addPet",
                "summary": 'Add: one "pet", ' + "at length " * 8 + "and no more",
                "requestBody": ref("Pet"),
                "responses": {"200": ref("Pet"), "404": ref("Absent"), "500": {"$ref": "b.yaml"}},
            },
        },
        "/pets/{id}": {"parameters": [{"name": "id"}], "delete": {"operationId": "dropPet"}},
    },
}
SWAGGER = json.loads(
    json.dumps({"swagger": "2.0", "paths": API["paths"]}).replace(
        "components/schemas", "definitions"
    )
)
SPELLINGS = {
    "json": json.dumps(API, indent=1),
    "min.json": json.dumps(API, separators=(",", ":")).replace(
        "#/components/", "#\\/components\\/"
    ),
    "yaml": yaml.safe_dump(API),
    "json.yaml": json.dumps(API),
}


@pytest.fixture(params=SPELLINGS)
def url(request, origin):
    return origin.serve(f"/a.{request.param}", SPELLINGS[request.param], content_type="text/plain")


def labels(answer):
    return re.findall(r"(?m)^--- (.*) ---$", answer.body)


async def test_operations_are_outlined_and_read_with_their_schemas(parkour, url):
    outline = (await parkour.outline(url)).body
    assert "  - GET /pets — List them [deprecated]\n" in outline
    assert re.search(r'- POST /pets — Add: one "pet", at .* no more \(#addPet\)\n', outline)
    for name in ("POST /pets", "post /pets", "addPet"):
        assert labels(await parkour.read(url, section=name)) == [
            "paths > POST /pets",
            "#/components/schemas/Pet",
            "#/components/schemas/Owner",
        ]
    assert "parameters of /pets/{id}" in labels(await parkour.read(url, section="dropPet"))
    assert "sections_not_found" in (await parkour.read(url, section="PUT /pets")).front
    assert "string" in (await parkour.read(url, section="/components/schemas/Unused")).body


async def test_schemas_that_stand_before_the_operation_are_continued(parkour, origin):
    url = origin.serve("/a.yaml", SPELLINGS["yaml"], content_type="text/plain")
    answer = await parkour.read(url, section=["addPet", "dropPet"], max_tokens=400)
    text = answer.body
    while "next_offset" in answer.front:
        answer = await parkour.follow(answer)
        text += answer.body
    assert text.count("Keeps") == 300 and text.count("addPet") == text.count("  Pet:") == 1


async def test_swagger_has_definitions(parkour, origin):
    described = {**SWAGGER, "definitions": {"Pet": {"type": "object"}}}
    url = origin.serve("/a.yaml", yaml.safe_dump(described), content_type="text/plain")
    assert labels(await parkour.read(url, section="addPet"))[1:] == ["#/definitions/Pet"]
