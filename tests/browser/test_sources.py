"""The explorer on tools from each kind of source."""

import pytest
from playwright.sync_api import expect

from tests.browser.lab import field, press, send
from tests.support.graphql_crm import Crm
from tests.support.sources import collection, recording


@pytest.mark.parametrize(
    ("loader", "describe", "path"),
    [
        ("from_postman", collection, "/orders"),
        ("from_har", recording, "/api/carts"),
        ("load", collection, "/orders"),
    ],
)
def test_a_collection_or_a_recording_can_be_tried(notebook, server, loader, describe, path):
    server.answer([{"id": 41}])
    kit = notebook.run(f"HttpToolkit.{loader}({describe(server.url)!r}).explore()")
    kit.get_by_role("button", name=path).click()
    send(kit)
    expect(kit.locator("td")).to_have_text(["0", "41"])
    assert server.last.target == path


def test_an_api_that_is_known_by_its_address_can_be_tried(notebook, server, screenshot):
    kit = notebook.run(f"HttpToolkit.from_base_url({server.url!r}).explore()")
    kit.locator("[name=send]").click()
    field(kit, "method").fill("PUT")
    field(kit, "path").fill("/notes/1")
    field(kit, "query").fill('{"draft": true}')
    field(kit, "body").fill('{"text": "a"}')
    send(kit)
    screenshot("base-url")
    expect(kit).not_to_contain_text("${")
    sent = [(request.method, request.target, request.json) for request in server.received]
    assert sent == [("PUT", "/notes/1?draft=true", {"text": "a"})]


def test_a_graphql_selection_is_checked_as_it_is_typed_and_paged(notebook, screenshot):
    with Crm() as crm:
        kit = notebook.run(f"HttpToolkit.from_graphql({crm.url!r}).explore()")
        kit.locator("[name=customer]").click()
        kit.locator(".hta-type").get_by_role("link", name="Company").click()
        expect(kit.locator(".hta-type")).to_contain_text("staff: Int")
        field(kit, "number").fill("1")
        field(kit, "selection").fill("nmae")
        expect(kit.locator(".hta-preview")).to_contain_text("name")
        field(kit, "selection").fill("name\ninvoices(first: 12) { nodes { number } }")
        send(kit, "More pages exist")
        screenshot("graphql")
        press(kit, "Read all pages")
        expect(kit.locator("tbody tr")).to_have_count(30)
        assert len(crm.requests) == 4  # the schema, and three pages

        kit.locator("[name=createCustomer]").click()
        field(kit, "name").fill("Bo")
        field(kit, "email").fill("no address")
        send(kit, "200 OK · failed")
