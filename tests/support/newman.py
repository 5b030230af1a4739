"""Sends a collection's requests with Postman's runner and with our tools, and compares them.

Newman is given a copy in which every host is one server on loopback, and which has no scripts.
"""

import copy
import json
import os
import re
import subprocess
import sys
import warnings
from contextlib import closing
from pathlib import Path
from urllib.parse import parse_qsl, unquote, urlsplit

from http_tool_adapters import HttpToolkit
from tests.support.programs import program
from tests.support.servers import Server

VERSION = "6.2.2"
_MARK = "x-request-number"
_VARIABLE = re.compile(r"\{\{([^{}]+)\}\}")
_UPLOAD = "the file's text"
# Each client has its own, unless the collection sets them.
_CLIENT_HEADERS = {
    "user-agent", "accept", "accept-encoding", "cache-control", "postman-token", "connection",
}  # fmt: skip


def compare(collection, folder, values=None):
    """By each request's number and name: "same", "skipped: why", or what differs."""
    with closing(Server()) as server:
        (folder / "upload.txt").write_text(_UPLOAD)
        local, items = _move_to_loopback(collection, server)
        known = {each["key"]: each.get("value") for each in local["variable"] if each.get("value")}
        names = set(_VARIABLE.findall(json.dumps(local))) - known.keys()
        values = {name: f"value-of-{name}" for name in names} | (values or {})
        environment = {"name": "", "values": [{"key": k, "value": v} for k, v in values.items()]}
        _run_newman(local, environment, folder)
        theirs = {int(sent.headers[_MARK]): sent for sent in reversed(server.received)}
        with warnings.catch_warnings(action="ignore"):
            kit = HttpToolkit.from_postman(local, environment=environment)
        verdicts = {}
        for number, item in enumerate(items):
            if (name := item["name"]) in kit.skipped:
                verdict = f"skipped: {kit.skipped[name]}"
            else:
                kit[name].call(_list_examples(item["request"], kit[name]))
                verdict = _judge(item["request"], server.last, theirs.get(number))
            verdicts[f"{number} {item['title']}"] = verdict
    return verdicts


def _run_newman(collection, environment, folder):
    home = Path(sys.prefix) / "npm" / f"newman-{VERSION}"
    node = program("node", "nodejs")
    path = os.pathsep.join([str(Path(node).parent), os.environ["PATH"]])
    script = home / "node_modules/newman/bin/newman.js"
    if not script.exists():
        install = ["npm", "install", "--silent", "--no-audit", "--no-fund", "--ignore-scripts"]
        command = [*install, "--prefix", home, f"newman@{VERSION}"]
        subprocess.run(command, check=True, env=os.environ | {"PATH": path})
    (folder / "collection.json").write_text(json.dumps(collection))
    (folder / "environment.json").write_text(json.dumps(environment))
    command = [node, script, "run", "collection.json", "-e", "environment.json", "--silent"]
    # No proxy is inherited.
    subprocess.run([*command, "--ignore-redirects"], cwd=folder, env={"PATH": path}, timeout=100)


def _move_to_loopback(collection, server):
    """A copy, and its requests. Each has a name and a header that give its number."""
    local, items = copy.deepcopy(collection), []
    local["variable"] = [*(local.get("variable") or ()), {"key": "loopback", "value": server.url}]

    def visit(node):
        node.pop("event", None)
        for child in node.get("item", ()):
            visit(child)
        if "request" in node:
            written = node["request"]
            request = node["request"] = {"url": written} if isinstance(written, str) else written
            for key in ("proxy", "certificate"):
                request.pop(key, None)
            request["url"] = _replace_host(request["url"])
            request["header"] = [
                *(request.get("header") or ()),
                {"key": _MARK, "value": str(len(items))},
            ]
            body = request.get("body") or {}
            for holder in filter(None, [*(body.get("formdata") or ()), body.get("file")]):
                holder |= {"src": "upload.txt"} if "src" in holder else {}
            node["title"], node["name"] = node.get("name", ""), f"request_{len(items)}"
            items.append(node)

    visit(local)
    return local, items


def _replace_host(url):
    if isinstance(url, dict) and url.get("host"):
        kept = {key: url[key] for key in ("path", "query", "variable") if key in url}
        return kept | {"host": ["{{loopback}}"]}
    text = url["raw"] if isinstance(url, dict) else url
    return "{{loopback}}/" + re.sub(r"^(\w+://)?[^/?]*/?", "", text)


def _list_examples(request, tool):
    """What Postman sends by itself, and our tools only describe."""
    url, body = request["url"], request.get("body") or {}
    named = (
        [(v["key"], v.get("value")) for v in url.get("variable") or ()]
        if isinstance(url, dict)
        else []
    )
    named = [(name, unquote(value or f":{name}")) for name, value in named]
    named += _body_examples(body)
    with warnings.catch_warnings(action="ignore"):
        declared = tool.to_dict()["parameters"]
    free = {
        key: declared[key].get("alias", key) for key in declared if "default" not in declared[key]
    }
    arguments = {}
    for name, value in named:
        key = next((key for key in free if name in (free[key], key.partition("_")[2])), None)
        if key and not _VARIABLE.search(json.dumps(value)):
            arguments[key] = value
            del free[key]
    return arguments


def _body_examples(body):
    mode, upload = body.get("mode"), {"filename": "upload.txt", "content": _UPLOAD}
    content = body.get(mode)
    if mode in ("urlencoded", "formdata"):
        fields = {}
        for field in (field for field in content if not field.get("disabled")):
            value = upload if field.get("type") == "file" else field.get("value") or ""
            fields.setdefault(field["key"], []).append(value)
        return [(name, values if values[1:] else values[0]) for name, values in fields.items()]
    if mode == "file":
        return [("body", upload)]
    text = (content or {}).get("variables") if mode == "graphql" else content
    try:
        bare = re.sub(r"(?<=[:,\[]) *(\{\{\w+\}\})", r'"\1"', text) if isinstance(text, str) else ""
        value = json.loads(bare) if bare else text
    except ValueError:
        return [("body", text), *parse_qsl(text)]
    return [*_members(value), ("body", value)]


def _members(value):
    """Objects with a variable inside are taken apart."""
    for name, member in value.items() if isinstance(value, dict) else ():
        if isinstance(member, dict) and (
            name == "variables" or _VARIABLE.search(json.dumps(member))
        ):
            yield from _members(member)
        else:
            yield name, member


def _judge(request, ours, theirs):
    if theirs is None:
        return "newman sent nothing"
    own = {header["key"].lower() for header in request["header"] if not header.get("disabled")}
    ignored = _CLIENT_HEADERS - own
    one, other = _read(ours, ignored), _read(theirs, ignored)
    differing = [
        part for part in sorted(one.keys() | other.keys()) if one.get(part) != other.get(part)
    ]
    return "; ".join(f"{p}: {one.get(p)!r}, newman {other.get(p)!r}" for p in differing) or "same"


def _read(sent, ignored):
    """What a service reads, however it is spelled. Empty headers and parameters are left out."""
    headers = {}
    for name, value in sent.header_list:
        if value and name.lower() not in {*ignored, "content-length"}:
            headers.setdefault(name.lower(), []).append(value.partition("; boundary")[0])
    media = "".join(headers.get("content-type", ()))
    if not sent.body:
        headers.pop("content-type", None)
    return {name: ", ".join(values) for name, values in headers.items()} | {
        "method": sent.method,
        "path": unquote(urlsplit(sent.target).path),
        "query": sorted((pair for pair in sent.query if pair[1]), key=lambda pair: pair[0]),
        "body": _read_body(sent, media) if sent.body else None,
    }


def _read_body(sent, media):
    if media.startswith("multipart/"):
        return sent.parts
    if "urlencoded" in media:
        return sent.form
    try:
        value = sent.json
    except ValueError:
        return sent.body
    is_graphql = isinstance(value, dict) and "query" in value
    return {"variables": {}} | value if is_graphql else value
