import pytest

from http_tool_adapters import HttpToolkit
from tests.support.samples import collection


@pytest.fixture
def load(server):
    """The toolkit of a collection whose `{{base}}` is `server`."""

    def load(*items, own=None, auth_of_all=None, **options):
        source = collection(*items, variables={"base": server.url} | (own or {}), auth=auth_of_all)
        return HttpToolkit.from_postman(source, **options)

    return load


@pytest.fixture
def one(load):
    def one(*items, **options):
        kit = load(*items, **options)
        assert kit.skipped == {}
        [tool] = kit
        return tool

    return one
