import pytest

from http_tool_adapters import HttpToolkit
from tests.support.graphql_crm import Crm
from tests.support.servers import Response


@pytest.fixture(scope="package")
def running():
    with Crm() as crm:
        yield crm, HttpToolkit.from_graphql(crm.url)


@pytest.fixture
def crm(running):
    running[0].reset()
    return running[0]


@pytest.fixture
def kit(running, crm):
    """Made by introspection."""
    return running[1]


@pytest.fixture
def load(crm):
    """Makes a toolkit with other options, and sends nothing."""
    sdl = str(crm.schema)
    return lambda **options: HttpToolkit.from_graphql(crm.url, **{"schema": sdl} | options)


@pytest.fixture
def scripted(server):
    """A toolkit of some SDL, whose server gives these JSON answers."""

    def make(sdl, *answers, **options):
        server.answer_in_turn(*(a if isinstance(a, Response) else Response(a) for a in answers))
        return HttpToolkit.from_graphql(server.url, schema=sdl, **options)

    return make
