import pytest

from http_tool_adapters import DefinitionError, HttpToolkit
from tests.support.agents import Agent
from tests.support.servers import Response

FILE = '''
# Not about any operation.

# A customer's orders,
# the oldest first.
query Orders(
  # Whose.
  $number: Int!
  $status: Status # Which.
  $size: Int = 30
  $after: String
) {
  customer(number: $number) {
    ...Who
    orders(first: $size, after: $after, status: $status) {
      edges { node { number } }
      pageInfo { hasNextPage endCursor }
    }
  }
} # Nor is this.
mutation Add($input: NewCustomer!) { createCustomer(input: $input) { customer { ...Who } } }
"""Two at once."""
query Both { a: customer(number: 1) { name } b: customer(number: 2) { name } }
subscription Placed { orderPlaced }
{ me }
'''
FRAGMENTS = "fragment Who on Customer { name } fragment Unused on Customer { id }"


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "crm.graphql").write_text(FILE)
    (tmp_path / "parts" / "who.GQL").write_text(FRAGMENTS)
    (tmp_path / "empty.graphql").write_text("# Nothing yet.\n")
    (tmp_path / "._crm.graphql").write_bytes(b"\0\xff")
    return tmp_path


def test_each_named_operation_is_a_tool_and_no_schema_is_fetched(crm, folder):
    kit = HttpToolkit.from_graphql(crm.url, operations=folder)
    assert not crm.requests
    assert [(tool.name, tool.safe, tool.description) for tool in kit] == [
        ("Orders", True, "A customer's orders,\nthe oldest first."),
        ("Add", False, "The mutation Add."),
        ("Both", True, "Two at once."),
    ]
    assert [*kit.skipped] == ["Placed", "unnamed_query_in_crm"]
    schema = kit["Orders"].schema
    assert (schema["required"], [*schema["properties"]]) == (
        ["number"],
        ["number", "status", "size", "after"],
    )
    assert schema["properties"]["number"] == {"type": "integer", "description": "Whose."}
    assert schema["properties"]["status"]["description"].endswith("Which.")
    assert schema["properties"]["size"]["description"] == "Default: 30."
    assert kit["Add"].call({"input": {"name": "Eve"}}).body == {"customer": {"name": "Eve"}}
    assert kit["Both"].call().body == {"a": {"name": "customer 1"}, "b": {"name": "customer 2"}}


def test_a_connection_with_a_variable_for_its_cursor_is_paged(crm, folder):
    kit = HttpToolkit.from_graphql(crm.url, operations=folder)
    assert "orders has more" in kit["Orders"].call({"number": 1}).note
    code = "len(rows('Orders', {'number': 1, 'status': 'PAID'}))"
    assert Agent(*kit, code="read").run(code)["body"] == 35


def test_a_schema_types_and_checks_them_and_adds_error_lists(load, folder):
    (folder / "wrong.graphql").write_text("query Wrong {\n mee }")
    kit = load(operations=folder)
    assert kit["Orders"].schema["properties"]["status"]["enum"] == ["OPEN", "PAID", None]
    assert "wrong.graphql: line 2: Cannot query field 'mee'" in kit.skipped["Wrong"]
    assert not kit["Add"].call({"input": {"name": "Eve", "email": "x"}}).ok


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it(crm, tmp_path, encoding):
    clean, saved = tmp_path / "a.graphql", tmp_path / "b.graphql"
    clean.write_text(FILE + FRAGMENTS)
    saved.write_text(FILE + FRAGMENTS, encoding, newline="\r\n")
    one, other = (HttpToolkit.from_graphql(crm.url, operations=path) for path in (clean, saved))
    assert [tool.to_dict() for tool in one] == [tool.to_dict() for tool in other]


def test_without_a_schema_a_document_is_still_checked(server, tmp_path):
    (tmp_path / "a.graphql").write_text("""
    query Loop { a { ...F } }  fragment F on A { a { ...F } }
    query Loose { a(id: $id) }
    mutation Grouped { shop { pay(id: 1) { errors } } }
    """)
    server.answer_in_turn(Response({"data": {"shop": {"pay": {"errors": ["late"]}}}}))
    kit = HttpToolkit.from_graphql(server.url, operations=tmp_path)
    assert "fragment 'F' within itself" in kit.skipped["Loop"]
    assert "line 3: Variable '$id' is not defined" in kit.skipped["Loose"]
    assert not kit["Grouped"].call().ok


def test_faulty_operations_name_their_cause(crm, folder):
    kit = HttpToolkit.from_graphql(crm.url, operations=folder / "crm.graphql")
    assert kit.skipped["Add"] == "crm.graphql: the fragment Who is not defined"
    (folder / "broken.graphql").write_text("query A {\n a(")
    (folder / "none").mkdir()
    for source, fault in (
        (folder, r"broken\.graphql: is not valid GraphQL \(line 2"),
        (folder / "absent.graphql", "cannot be read"),
        (folder / "none", r"has no \.graphql file"),
    ):
        with pytest.raises(DefinitionError, match=fault):
            HttpToolkit.from_graphql(crm.url, operations=source)
