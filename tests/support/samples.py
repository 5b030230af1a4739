"""Builds small Postman collections and HAR recordings."""

import json

SCHEMA = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json"


def collection(*items, variables=None, **more):
    listed = [{"key": key, "value": value} for key, value in (variables or {}).items()]
    return {
        "info": {"name": "Shop", "schema": SCHEMA},
        "item": list(items),
        "variable": listed,
    } | more


def item(name, url, method="GET", headers=None, **request):
    listed = [{"key": key, "value": value} for key, value in (headers or {}).items()]
    return {"name": name, "request": {"method": method, "url": url, "header": listed} | request}


def url_parts(host, *path, query=(), **path_values):
    return {
        "host": [host],
        "path": list(path),
        "query": list(query),
        "variable": [{"key": key, "value": value} for key, value in path_values.items()],
    }


def raw(body, language="json"):
    text = body if isinstance(body, str) else json.dumps(body)
    return {"mode": "raw", "raw": text, "options": {"raw": {"language": language}}}


def auth(kind, **settings):
    return {"type": kind, kind: [{"key": key, "value": value} for key, value in settings.items()]}


def environment(secret=(), **values):
    listed = [
        {"key": key, "value": value, "type": "secret" if key in secret else "default"}
        for key, value in values.items()
    ]
    return {"name": "Test", "values": listed}


def recording(*entries):
    return {"log": {"version": "1.2", "creator": {"name": "tests"}, "entries": list(entries)}}


def entry(url, method="GET", body=None, answer=None, headers=None, kind="fetch", media=None):
    """`body` is JSON data, or its Content-Type and text."""
    request = {"method": method, "url": url, "headers": []}
    if body is not None:
        label, text = body if isinstance(body, tuple) else ("application/json", json.dumps(body))
        request["postData"] = {"mimeType": label, "text": text}
    request["headers"] = [{"name": name, "value": value} for name, value in (headers or {}).items()]
    content = {"mimeType": media or "application/json", "text": json.dumps(answer)}
    response = {"status": 200, "headers": [], "content": content}
    return {"request": request, "response": response} | ({"_resourceType": kind} if kind else {})
