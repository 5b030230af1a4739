"""The smallest source of each kind."""

from graphql import build_schema, graphql_sync

from tests.support.servers import Response
from tests.support.specs import parameter, spec

SDL = '# A schema\n"""The root."""\ntype Query {\n  hello: String\n}\n'


def answer_graphql(request):
    if request.method != "POST":
        return Response({}, 405)
    result = graphql_sync(build_schema(SDL), request.json["query"], {"hello": "world"})
    return Response(result.formatted)


def small_spec(url):
    paths = {
        "/books": {"get": {"operationId": "list_books", "parameters": [parameter("shop")]}},
        "/indexes/{id}/search": {"post": {"operationId": "search", "tags": ["Search"]}},
    }
    return spec(paths) | {"servers": [{"url": url}]}


def collection(*urls):
    schema = "https://schema.getpostman.com/json/collection/v2.1.0/collection.json"
    requests = [
        {"name": "orders", "request": {"method": "GET", "url": f"{u}/orders"}} for u in urls
    ]
    return {"info": {"name": "Orders", "schema": schema}, "item": requests}


def recording(url):
    request = {"method": "GET", "url": f"{url}/api/carts", "headers": [], "queryString": []}
    response = {
        "status": 200,
        "headers": [],
        "content": {"mimeType": "application/json", "text": "[]"},
    }
    return {"log": {"version": "1.2", "entries": [{"request": request, "response": response}]}}
