"""Requests judged by servers that we did not write, imported from their own descriptions."""

import base64
import datetime
import socket
import threading
import warnings
from typing import Annotated, Any, Literal

import pytest
import uvicorn
from fastapi import Body, Cookie, FastAPI, Form, Header, Query, UploadFile
from pydantic import BaseModel
from werkzeug.serving import make_server

from http_tool_adapters import Basic, Bearer, HttpToolkit

AWKWARD = 'a b&c=d#e%2F+"東京"\\'
app = FastAPI()


class Cat(BaseModel):
    kind: Literal["cat"]
    lives: int = 9


class Dog(BaseModel):
    kind: Literal["dog"]
    tricks: list[str]


class Home(BaseModel):
    id: int
    pet: Cat | Dog
    built: datetime.date
    note: str | None = "unset"
    labels: dict[str, float]
    anything: Any
    annexes: list["Home"] = []


@app.put("/homes/{id}/{name}", operation_id="everything")
def everything(
    id: int,  # noqa: A002 (it must collide with the body's)
    name: str,
    home: Home,
    tags: Annotated[list[str], Query()],
    since: Annotated[str, Query(alias="filter[since]")],
    x_trace: Annotated[str, Header()],
    session: Annotated[str, Cookie()],
    flag: bool | None = None,
):
    given = {
        "id": id,
        "name": name,
        "tags": tags,
        "filter_since": since,
        "x_trace": x_trace,
        "session": session,
        "flag": flag,
    }
    members = home.model_dump(mode="json", exclude_unset=True)
    return given | {"body_id": members.pop("id")} | members


@app.post("/form", operation_id="form")
def form(text: Annotated[str, Form()], numbers: Annotated[list[int], Form()]):
    return {"text": text, "numbers": numbers}


@app.post("/upload", operation_id="upload")
def upload(file: UploadFile, text: Annotated[str, Form()]):
    content = base64.b64encode(file.file.read()).decode()
    return {"file": {"filename": file.filename, "content_base64": content}, "text": text}


@app.post("/list", operation_id="bare_list")
def bare_list(values: Annotated[list[float], Body()]):
    return {"body": values}


@app.post("/optional", operation_id="optional")
def optional(cat: Cat | None = None):
    return cat.model_dump(exclude_unset=True) if cat else {}


@pytest.fixture(scope="module")
def fastapi_url():
    service = uvicorn.Server(uvicorn.Config(app, log_config=None, ws="none"))
    with socket.create_server(("127.0.0.1", 0)) as listener:
        thread = threading.Thread(target=service.run, args=([listener],))
        thread.start()
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        service.should_exit = True
        thread.join()


HOME = {
    "pet": {"kind": "dog", "tricks": [AWKWARD]},
    "built": "2031-04-05",
    "labels": {"a b": 1.5},
    "anything": [{"x": None}],
}
CALLS = [
    (
        "everything",
        {
            "id": 1,
            "name": AWKWARD,
            "tags": [AWKWARD, "b,c"],
            "filter_since": AWKWARD,
            "x_trace": "t 1",
            "session": "s=1",
        }
        | {
            "flag": False,
            "body_id": 2,
            "note": None,
            "annexes": [HOME | {"id": 3, "annexes": [HOME | {"id": 4}]}],
        }
        | HOME,
    ),
    ("form", {"text": AWKWARD, "numbers": [1, 2]}),
    ("upload", {"file": {"filename": "é a.bin", "content_base64": "AP8NCg=="}, "text": AWKWARD}),
    ("bare_list", {"body": [1.5, 2.0]}),
    ("optional", {}),
    ("optional", {"kind": "cat"}),
]


@pytest.mark.parametrize(("name", "arguments"), CALLS)
def test_fastapi_receives_every_argument_intact(ask, fastapi_url, name, arguments):
    kit = HttpToolkit.from_openapi(fastapi_url + "/openapi.json")
    assert ask(kit[name], arguments) == {"status": 200, "body": arguments}


@pytest.fixture(scope="module")
def httpbin_url():
    with warnings.catch_warnings(action="ignore"):
        import httpbin

    service = make_server("127.0.0.1", 0, httpbin.app)
    threading.Thread(target=service.serve_forever, args=(0.01,), daemon=True).start()
    yield f"http://127.0.0.1:{service.server_port}"
    service.shutdown()
    service.server_close()


def test_httpbin_works_from_its_own_swagger_file(httpbin_url):
    # Its file names the public httpbin as the host, so the base URL is given.
    kit = HttpToolkit.from_openapi(httpbin_url + "/spec.json", httpbin_url)
    assert (len(kit) > 70, kit.skipped) == (True, {})
    assert kit["get_status_codes"].call({"codes": 418}).status == 418
    assert kit["get_base64_value"].call({"value": "aGk="}).body == "hi"
    assert kit["get_gzip"].call().body["gzipped"] is True
    assert kit["get_redirect_n"].call({"n": 3}).url == httpbin_url + "/get"
    assert kit["get_response_headers"].call({"freeform": {"X-A": "b c"}}).headers["x-a"] == "b c"
    assert kit["get_image_png"].call().body.startswith(b"\x89PNG")
    assert kit["get_bearer"].replace(auth=Bearer("a-long-token")).call().body["token"] == "***"
    login = kit["get_basic_auth_user_passwd"].replace(auth=Basic("me", "pw"))
    assert login.call({"user": "me", "passwd": "pw"}).body["authenticated"] is True
