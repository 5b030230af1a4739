"""What a user would write or export for the two servers that do not describe themselves."""

from typing import Any

from http_tool_adapters import HttpTool, HttpToolkit
from tests.support.samples import auth, collection, item, raw, url_parts


def declare_bucket(url: str) -> HttpToolkit:
    listing = {"list-type": 2, "prefix": "${prefix}", "continuation-token": "${continuation_token}"}

    one = url + "/${+key}"
    return HttpToolkit(
        [
            HttpTool(
                name="list_objects",
                description="List the files in the reports bucket.",
                url=url,
                query=listing,
                required=[],
            ),
            HttpTool(name="get_object", description="Download a file.", url=one),
            HttpTool(name="delete_object", description="Delete a file.", method="DELETE", url=one),
            HttpTool(
                name="put_object",
                description="Upload a file.",
                method="PUT",
                url=one,
                headers={"Content-Type": "application/octet-stream"},
                body="${file}",
                parameters={"file": {"type": "string", "format": "binary"}},
            ),
        ]
    )


def _request(name: str, line: str, body: object = None, **query: str) -> dict[str, Any]:
    """Query parameters are switched off, as they mostly are in a published collection."""
    method, path = line.split()
    listed = [{"key": key, "value": value, "disabled": True} for key, value in query.items()]
    url = url_parts("{{url}}", *path.split("/")[1:], query=listed)
    return item(name, url, method, **({} if body is None else {"body": raw(body)}))


_BOOK = {"id": 1, "title": "Volume 1", "genre": "play", "pages": 37}
_DOCUMENTS = "/indexes/{{index}}/documents"
_FOLDERS = {
    "Books": [
        _request("List books", f"GET {_DOCUMENTS}", limit="20", offset="0", fields="id,title"),
        _request("Get a book", f"GET {_DOCUMENTS}/:id"),
        _request("Search books", "POST /indexes/{{index}}/search", {"q": "Volume", "limit": 20}),
        _request("Add or replace books", f"POST {_DOCUMENTS}", [_BOOK]),
        _request("Update books", f"PUT {_DOCUMENTS}", [{"id": 1, "pages": 40}]),
        _request("Delete a book", f"DELETE {_DOCUMENTS}/:id"),
        _request("Delete several books", f"POST {_DOCUMENTS}/delete-batch", [1, 2]),
    ],
    "Index": [
        _request("Get the settings", "GET /indexes/{{index}}/settings"),
        _request("Get the statistics", "GET /indexes/{{index}}/stats"),
    ],
    "Tasks": [
        _request("List tasks", "GET /tasks", limit="20", statuses="failed"),
        _request("Get a task", "GET /tasks/:uid"),
    ],
}
LIBRARY_COLLECTION = collection(
    *({"name": name, "item": items} for name, items in _FOLDERS.items()),
    variables={"index": "books"},
    auth=auth("bearer", token="{{key}}"),
)
LIBRARY_COLLECTION["info"]["name"] = "Library"
