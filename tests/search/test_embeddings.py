"""Search by meaning, with a small function in place of a model."""

import pickle
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from langchain_core.embeddings import Embeddings
from llama_index.core.embeddings import BaseEmbedding

from http_tool_adapters import DefinitionError, HttpTool, HttpToolkit

TOPICS = ["refund money", "forecast umbrella", "invoice bill"]
QUERY = "give a buyer their money back"


def embed(texts):
    return [[sum(word in text.lower() for word in t.split()) for t in TOPICS] for text in texts]


class Counting:
    def __init__(self):
        self.batches, self.threads, self.is_down = [], set(), False

    def __call__(self, texts):
        if self.is_down:
            raise ConnectionError("key sk-123 was refused")
        self.batches.append(texts)
        self.threads.add(threading.current_thread())
        return embed(texts)


class ForLangChain(Embeddings):
    def embed_documents(self, texts):
        assert QUERY not in texts
        return embed(texts)

    def embed_query(self, text):
        return embed([text])[0]


class ForLlamaIndex(BaseEmbedding):
    def _get_text_embedding(self, text):
        assert text != QUERY
        return embed([text])[0]

    def _get_query_embedding(self, query):
        return embed([query])[0]

    async def _aget_query_embedding(self, query):
        return self._get_query_embedding(query)


def tools_of(**descriptions):
    return HttpToolkit(
        HttpTool(name=name, description=about, url=f"http://a.test/{name}")
        for name, about in descriptions.items()
    )


@pytest.fixture
def kit():
    return tools_of(weather="The forecast", repay="Refund a charge", send="Send an invoice")


def names(tools):
    return [tool.name for tool in tools]


@pytest.mark.parametrize("model", [embed, ForLangChain(), ForLlamaIndex()])
def test_each_kind_of_model_finds_what_words_do_not(kit, model):
    assert names(kit.with_search(embeddings=model).search(QUERY)) == ["repay"]
    assert kit.search(QUERY) == []


def test_words_and_exact_names_still_count(kit):
    both = (kit + tools_of(undo="Refund a deposit", bill="Nothing")).with_search(embeddings=embed)
    assert names(both.search("money back on a deposit"))[0] == "undo"
    assert names(both.search("bill"))[0] == "bill"
    assert names(both.search("charge")) == ["repay"]
    assert both.search("zebra") == []


def test_every_way_to_search_goes_by_meaning(kit):
    kit = kit.with_search(embeddings=embed)
    find = kit.for_agent(searchable=True)["find_operations"]
    lines = find.call({"query": f"{QUERY}, zebra"}).body
    assert [line.partition("(")[0] for line in lines] == ["repay", "zebra: no match"]
    assert kit.searchable()["find_operations"].call({"query": QUERY}).body[0]["name"] == "repay"
    assert kit.to_llamaindex_retriever().retrieve(QUERY)[0].metadata.name == "repay"
    assert kit.to_langchain_retriever().retrieve(QUERY, kit.to_langchain())[0].tool.name == "repay"


def test_toolkits_made_from_it_keep_the_model_and_its_vectors(kit):
    model = Counting()
    kit = kit.with_search(embeddings=model)
    kit.search(QUERY)
    derived = [
        kit.prefixed("shop"),
        kit.filter(include=["repay"]),
        kit.replace(timeout=3),
        kit.amend("repay", safe=False),
        HttpToolkit([]) + kit,
    ]
    assert all(each.search(QUERY)[0].name.endswith("repay") for each in derived)
    assert model.batches[1:] == [[QUERY]] * 6
    assert kit.with_search(embeddings=None).search(QUERY) == []


def test_it_can_be_pickled_after_a_search(kit):
    kit = kit.with_search(embeddings=embed)
    expected = names(kit.search(QUERY))
    assert names(pickle.loads(pickle.dumps(kit)).search(QUERY)) == expected == ["repay"]


def test_tools_are_embedded_once_in_batches_and_only_when_needed(kit):
    model = Counting()
    kit = (kit + tools_of(**{f"t{n}": "A tool" for n in range(147)})).with_search(embeddings=model)
    kit.for_agent()
    assert (names(kit.search("repay", 1)), model.batches) == (["repay"], [])
    with ThreadPoolExecutor(4) as threads:
        assert {found[0].name for found in threads.map(kit.search, [QUERY] * 4)} == {"repay"}
    assert list(map(len, model.batches)) == [64, 64, 22, 1, 1, 1, 1]


async def test_the_model_never_runs_on_the_event_loop(kit):
    model = Counting()
    kit = kit.with_search(embeddings=model)
    await kit.for_agent(searchable=True)["find_operations"].acall({"query": QUERY})
    await kit.searchable()["find_operations"].acall({"query": QUERY})
    await kit.to_llamaindex_retriever().aretrieve(QUERY)
    assert len(model.batches) == 4
    assert threading.current_thread() not in model.threads


def test_while_the_model_fails_search_goes_by_words(kit, caplog):
    model = Counting()
    kit, model.is_down = kit.with_search(embeddings=model), True
    assert names(kit.search("refund a charge")) == ["repay"]
    assert [record.levelname for record in caplog.records] == ["WARNING"]
    assert "ConnectionError" in caplog.text
    assert "sk-123" not in caplog.text
    model.is_down = False
    assert names(kit.search(QUERY)) == ["repay"]


@pytest.mark.parametrize(
    "model",
    [
        lambda texts: None,
        lambda texts: [[1.0]],
        lambda texts: [[float("nan")]] * len(texts),
        lambda texts: [[1.0] * len(text) for text in texts],
        lambda texts: texts,
    ],
)
def test_what_is_no_list_of_vectors_is_a_failure_too(kit, model, caplog):
    assert names(kit.with_search(embeddings=model).search("refund a charge")) == ["repay"]
    assert "search goes by words" in caplog.text


async def embed_later(texts):
    return embed(texts)


@pytest.mark.parametrize("model", ["all-MiniLM-L6-v2", ForLangChain, embed_later])
def test_what_is_no_model_is_refused_at_once(kit, model):
    with pytest.raises(DefinitionError, match="embeddings: "):
        kit.with_search(embeddings=model)
