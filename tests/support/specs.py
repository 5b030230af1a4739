"""Short ways to write the parts of an OpenAPI description."""

TEXT, INTEGER = {"type": "string"}, {"type": "integer"}
FORM = "application/x-www-form-urlencoded"


def ref(name):
    return {"$ref": f"#/components/schemas/{name}"}


def members(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


def array(items):
    return {"type": "array", "items": items}


def body(schema, media="application/json", required=True, **more):
    return {"requestBody": {"required": required, "content": {media: {"schema": schema} | more}}}


def parameter(name, place="query", schema=TEXT, **more):
    return {"name": name, "in": place, "schema": schema} | more


def spec(paths, version="3.0.3", **schemas):
    return {"openapi": version, "paths": paths, "components": {"schemas": schemas}}
