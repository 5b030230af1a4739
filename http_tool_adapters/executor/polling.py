"""Waits for a job that a service has accepted.

From then on nothing raises: an error would make a model submit the job again.
"""

from functools import partial
from typing import Any, NamedTuple

from http_tool_adapters.data.paths.json_path import JsonPath, NothingFoundError
from http_tool_adapters.data.values import as_text, clip
from http_tool_adapters.definition.poll_option import Polling
from http_tool_adapters.effects import Flow, Sleep, compute
from http_tool_adapters.errors import DeadlineError, HttpToolError
from http_tool_adapters.executor.redirects import follow
from http_tool_adapters.executor.retries import Sender, retry_after
from http_tool_adapters.request.hop import REDIRECTS, Hop, hop_to
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.events import read_response
from http_tool_adapters.response.masking import masked_answer
from http_tool_adapters.response.shaping import excerpt

# In seconds, so that `Retry-After: 0` makes no busy loop.
_MIN_WAIT = 0.1
_TRY_LATER = (429, 503)
_TOO_LATE = "not done within the timeout"


class Job(NamedTuple):
    """A job's latest answer, not yet masked, and the request that got it."""

    hop: Hop
    answer: Answer
    is_running: bool = False

    def find(self, path: JsonPath | None) -> Any:
        try:
            return path.find(self.answer.body, {}) if path else None
        except NothingFoundError:
            return None

    def is_done(self, polling: Polling) -> bool:
        state = self.find(polling.status)
        return not isinstance(state, bytes | None) and as_text(state) in polling.done

    def location(self, polling: Polling) -> str | None:
        found = self.find(polling.url) if polling.url else self.answer.headers.get("location")
        return found if found and isinstance(found, str) else None

    def left_running(self, why: str, where: str = "") -> "Job":
        check = f"get {where} later" if where else "check on it later"
        note = f"{why}; the job goes on, so do not submit it again; {check}"
        return Job(self.hop, self.answer.noting(note), is_running=True)


def wait_for_job(
    sender: Sender, polling: Polling, hop: Hop, answer: Answer
) -> Flow[tuple[Hop, Answer, bool]]:
    """The job's result, or its last state with a note; and whether to read further pages of it."""
    if not _is_accepted(polling, Job(hop, answer)):
        return hop, answer, True
    hop, answer, is_running = yield from _poll(sender, polling, Job(hop, answer))
    paging = hop.plan.definition.paging
    if paging and paging.argument and not is_running:
        # That argument is part of the request that submits the job.
        return hop, answer.noting("no further pages of the job's result were read"), False
    return hop, answer, not is_running


def _poll(sender: Sender, polling: Polling, first: Job) -> Flow[Job]:
    job, target, latest = first, None, first.answer
    while True:
        try:
            target = _target(polling, job, target)
        except HttpToolError as error:
            return job.left_running(str(error))
        if target is None:
            return job.left_running("the answer gives no address to poll")
        where = clip(sender.redactor.conceal_url(target.url), 2000)
        if not target.same_origin:
            return job.left_running("not polled, as it is at another origin", where)
        wait = _wait(polling, latest)
        if not sender.deadline.allows(wait):
            return job.left_running(_TOO_LATE, where)
        yield Sleep(wait)
        try:
            response, hop = yield from follow(sender, target)
        except HttpToolError as error:
            why = _TOO_LATE if isinstance(error, DeadlineError) else f"a poll failed ({error})"
            return job.left_running(why, where)
        latest = yield from compute(partial(read_response, response), response.is_large)
        if _is_result(polling, Job(hop, latest), was_redirected=hop.url != target.url):
            return Job(hop, latest)
        if latest.ok:
            job = Job(hop, latest)
        elif latest.status not in _TRY_LATER or retry_after(latest.headers) is None:
            return job.left_running(f"a poll failed ({_failure(sender, hop, latest)})", where)


def _is_accepted(polling: Polling, first: Job) -> bool:
    if not first.answer.ok or first.is_done(polling):
        return False
    if first.answer.status == 202:
        return True
    if polling.status is None:
        return False
    # What a plain read gives may have a status of its own, and be no job.
    was_submitted = first.hop.method != "GET" or not first.hop.plan.safe
    has_state = first.find(polling.status) is not None
    return bool(first.location(polling)) or (has_state and (was_submitted or first.hop.saw_other))


def _target(polling: Polling, job: Job, earlier: Hop | None) -> Hop | None:
    """The next poll. Only a 202 moves it: the address in any other state may be the result's."""
    hop, location = job.hop, job.location(polling)
    if location and (earlier is None or job.answer.status == 202):
        return hop_to(hop, location)._replace(method="GET", keeps_body=False, saw_other=False)
    if earlier is None and hop.method == "GET" and hop.is_safe:
        return hop._replace(saw_other=False)
    return earlier


def _wait(polling: Polling, answer: Answer) -> float:
    asked = retry_after(answer.headers)
    return polling.every if asked is None else max(asked, min(polling.every, _MIN_WAIT))


def _is_result(polling: Polling, job: Job, was_redirected: bool) -> bool:
    answer = job.answer
    if job.is_done(polling) or answer.status in REDIRECTS:
        return True
    if not answer.ok or answer.status == 202:
        return False
    if polling.status is None or job.hop.saw_other:
        return True
    # A state may lack its status until the end, but a file or a list is no state.
    is_state = not was_redirected and (isinstance(answer.body, dict) or answer.body == "")
    return not is_state and job.find(polling.status) is None


def _failure(sender: Sender, hop: Hop, answer: Answer) -> str:
    if hop.plan.definition.transform:  # which must see whatever is shown of a body
        return f"status {answer.status}"
    return f"status {answer.status}: {excerpt(masked_answer(answer, sender.redactor.secrets).body)}"
