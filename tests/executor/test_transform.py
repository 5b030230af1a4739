import asyncio

import pytest

from http_tool_adapters import Bearer, BlockedError, DeadlineError, DefinitionError
from tests.support.servers import Response, until_in_time
from tests.support.ways import async_call

KEY = "key-0123456789abcdef"


def test_it_stands_between_masking_and_shaping(make, server, ask):
    server.answer({"echo": KEY, "email": "ann@example.test"})
    tool = make(
        auth=Bearer(KEY),
        response_path="kept",
        transform=lambda result, context: {"kept": [KEY in result.body["echo"], context, KEY]},
    )
    saw_key, context, masked = ask(tool, context={"user": 1})["body"]
    assert (saw_key, context) == (False, {"user": 1})
    assert KEY not in masked


def test_a_step_sees_a_body_changed_in_place_with_its_digits(make, server):
    def strip(result, context):
        del result.body["email"]
        return result.body

    server.answer(b'{"email": "a", "sum": 12345678901234567.89}')
    assert make(transform=strip).step() == 'HTTP 200\n{"sum":12345678901234567.89}'


@pytest.mark.parametrize(
    "transform", [lambda r, _: {}[r.body[0]], lambda r, _: next(iter(())), lambda r, _: object()]
)
def test_a_failure_shows_nothing(make, server, call, transform, caplog):
    server.answer_in_turn(Response(["private"], 200, {"Link": "</2>; rel=next"}), Response(0, 500))
    with pytest.raises(BlockedError, match=r"withheld.*do not repeat") as caught:
        call(make(method="POST", paginate={}, transform=transform))
    assert "private" not in str(caught.value) + caplog.text
    assert (caught.value.__cause__, caught.value.__context__) == (None, None)


def test_an_async_one_is_bounded_and_needs_an_async_call(make, server):
    async def wait(result, seconds):
        await asyncio.sleep(seconds)
        return "text"

    tool = make(transform=wait)
    with pytest.raises(DefinitionError, match="transform: is async"):
        tool.call()
    assert server.received == []
    assert async_call(tool, context=0).body == "text"

    def check(timeout):
        with pytest.raises(DeadlineError, match="transform passed the timeout"):
            async_call(tool.replace(timeout=timeout), context=60)

    until_in_time(check)


def test_it_is_checked_and_cannot_be_saved(make):
    for wrong in ("strip", lambda result: result):
        with pytest.raises(DefinitionError, match="transform: must be a function"):
            make(transform=wrong)
    with pytest.raises(DefinitionError, match="transform: cannot be saved"):
        make(transform=lambda result, context: 1).to_dict()


@pytest.mark.parametrize("status", [200, 500])
def test_a_note_on_a_later_page_quotes_nothing_that_it_could_remove(make, server, status):
    later = Response({"data": [2], "errors": ["private"]}, status)
    server.answer_in_turn(Response({"data": [1]}, headers={"Link": "</2>; rel=next"}), later)
    tool = make(paginate={"items": "data"}, transform=lambda result, _: result.body["data"])
    assert "private" not in tool.call().for_model()
