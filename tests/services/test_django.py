"""Django REST framework's three paginators, described by drf-spectacular or not at all."""

import pytest

from http_tool_adapters import HttpToolkit
from tests.support.agents import Agent
from tests.support.django_shop import ORDERS, PAGE_SIZE, SCHEMA_PATH, STYLES, run_django
from tests.support.paging import Model


@pytest.fixture(scope="module")
def url(tmp_path_factory):
    with run_django(tmp_path_factory.mktemp("django")) as url:
        yield url


@pytest.fixture(scope="module")
def kit(url):
    return HttpToolkit.from_openapi(url + SCHEMA_PATH, url)


@pytest.mark.parametrize("style", STYLES)
def test_a_model_reads_every_order_once(kit, style):
    model = Model(*kit)
    first = model.call(name=f"{style}_list")
    assert (len(first.body["results"]), "More pages exist" in first.note) == (PAGE_SIZE, True)
    for reply in (model.read_on(first, 50), model.call(name=f"{style}_list", pages=50)):
        assert (reply.body["results"], reply.body["next"]) == (ORDERS, None)
        assert "More pages" not in reply.note


@pytest.mark.parametrize(
    ("style", "arguments"), [("numbered", {"page_size": 99}), ("offset", {"limit": 99})]
)
def test_a_program_reads_every_order_though_the_size_is_capped(call, url, style, arguments):
    paginate = {"auto": True, "max_pages": 50}
    kit = HttpToolkit.from_openapi(url + SCHEMA_PATH, url, paginate=paginate)
    result = call(kit[f"{style}_list"], arguments)
    assert (result.body["results"], result.note) == (ORDERS, None)
    one = call(kit[f"{style}_retrieve"], {"id": 7})
    assert (one.body, one.note) == (ORDERS[6], None)


@pytest.mark.parametrize("style", STYLES)
def test_no_description_is_needed(url, style):
    reply = Model(*HttpToolkit.from_base_url(url)).call({"path": f"/{style}/"}, "get", pages=50)
    assert reply.body["results"] == ORDERS


@pytest.mark.parametrize("style", STYLES)
def test_a_script_finds_the_largest(kit, style):
    code = f"max(order['cents'] for order in call('{style}_list', pages=50)['results'])"
    assert Agent(*kit, code="read").run(code)["body"] == max(order["cents"] for order in ORDERS)


def test_a_later_start_is_noted(kit):
    reply = Model(*kit).call({"page": 13}, "numbered_list", pages=50)
    assert (reply.body["results"], "Earlier pages" in reply.note) == (ORDERS[120:], True)
