"""Walks a collection, and gives each request in one form, with what it inherits."""

import re
from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from http_tool_adapters.data.values import MAX_DEPTH, as_text
from http_tool_adapters.errors import DefinitionError
from http_tool_adapters.sources.prose import prose

_EXPORT = "export it from Postman as Collection v2.1"
_VERSION = re.compile(r"/v(\d+)\.(\d+)")
COMMENT = r"//[^\n]*+|/\*(?:[^*]++|\*(?!/))*+(?:\*/)?"


class Field(NamedTuple):
    """A header, a query parameter, a form field or a variable."""

    name: str
    value: str
    enabled: bool = True
    description: str = ""
    source: Mapping[str, Any] = {}


class Item(NamedTuple):
    """A request, or the folder that requests inherit from."""

    source: Any
    folders: tuple[str, ...] = ()
    auth: Any = None
    behavior: Mapping[str, Any] = {}  # Postman's protocolProfileBehavior
    has_script: bool = False  # one that runs before the request

    @property
    def name(self) -> str:
        name = self.source.get("name") if isinstance(self.source, Mapping) else None
        return " ".join(str(name or "").split())

    @property
    def request(self) -> Mapping[str, Any]:
        request = self.source.get("request") if isinstance(self.source, Mapping) else None
        if isinstance(request, str):
            return {"url": request}
        if not isinstance(request, Mapping):
            raise DefinitionError("is neither a request nor a folder")
        return request

    def descend(self, child: Any) -> "Item":
        if not isinstance(child, Mapping):
            return self._replace(source=child)
        request, behavior = child.get("request"), child.get("protocolProfileBehavior")
        auth = (request.get("auth") if isinstance(request, Mapping) else None) or child.get("auth")
        inherits = not auth or (isinstance(auth, Mapping) and auth.get("type") in (None, "inherit"))
        return Item(
            child,
            self.folders,
            self.auth if inherits else auth,
            {**self.behavior, **behavior} if isinstance(behavior, Mapping) else self.behavior,
            self.has_script or any(map(_runs_before, _list(child.get("event")))),
        )


def open_collection(data: Mapping[str, Any]) -> Mapping[str, Any]:
    """The collection itself, which Postman's API wraps, if it is of a version that we read."""
    root: Mapping[str, Any] = data if "item" in data else data.get("collection", data)
    if "item" not in root and "requests" in root:
        raise DefinitionError(f"is a Postman collection of version 1; {_EXPORT}")
    info = root.get("info")
    version = _VERSION.search(str(info.get("schema"))) if isinstance(info, Mapping) else None
    if version and version.groups() not in (("2", "0"), ("2", "1")):
        number = ".".join(version.groups())
        raise DefinitionError(f"is a Postman collection of version {number}; {_EXPORT}")
    if not isinstance(root.get("item"), list):
        raise DefinitionError("is a Postman collection without a list of requests under item")
    return root


def list_requests(root: Mapping[str, Any]) -> Iterator[Item]:
    return _walk(Item(None).descend(root))


def _walk(folder: Item) -> Iterator[Item]:
    if len(folder.folders) > MAX_DEPTH:
        raise DefinitionError(f"has folders more than {MAX_DEPTH} levels deep")
    for child in folder.source["item"]:
        item = folder.descend(child)
        if isinstance(child, Mapping) and isinstance(child.get("item"), list):
            yield from _walk(item._replace(folders=(*item.folders, item.name)))
        else:
            yield item


def read_fields(entries: Any) -> list[Field]:
    """Postman writes a list of keys and values. People also write a mapping."""
    if isinstance(entries, Mapping):
        entries = [{"key": key, "value": value} for key, value in entries.items()]
    fields = (
        Field(
            as_text(entry.get("key") or entry.get("id")),
            as_text(entry.get("value")),
            not entry.get("disabled") and entry.get("enabled") is not False,
            read_description(entry),
            entry,
        )
        for entry in _list(entries)
        if isinstance(entry, Mapping)
    )
    return [field for field in fields if field.name]


def read_headers(request: Mapping[str, Any]) -> list[Field]:
    written = request.get("header")
    if isinstance(written, str):
        lines = (line.partition(":") for line in written.splitlines())
        written = [{"key": n, "value": v, "disabled": n.startswith("//")} for n, _, v in lines]
    fields = (f._replace(name=f.name.strip(), value=f.value.strip()) for f in read_fields(written))
    return [field for field in fields if field.enabled and field.name]


def split_fields(text: str) -> list[Field]:
    """The fields of a query or a form, still percent-encoded."""
    pairs = (piece.partition("=") for piece in text.split("&"))
    return [Field(name, value) for name, _, value in pairs if name]


def read_description(holder: Mapping[str, Any]) -> str:
    written = holder.get("description")
    return prose(written.get("content") if isinstance(written, Mapping) else written)


def _runs_before(event: Any) -> bool:
    if not isinstance(event, Mapping) or event.get("listen") != "prerequest":
        return False
    script = event.get("script")
    code = script.get("exec") or script.get("src") if isinstance(script, Mapping) else script
    text = "\n".join(map(as_text, code)) if isinstance(code, list) else as_text(code)
    return not event.get("disabled") and bool(re.sub(COMMENT, "", text).strip())


def _list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []
