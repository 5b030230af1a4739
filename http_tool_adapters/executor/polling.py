"""Waits for a job that a service has accepted.

From then on nothing raises: an error would make a model submit the job again.
"""

from functools import partial
from typing import NamedTuple

from http_tool_adapters.data.media import media_type
from http_tool_adapters.data.values import clip
from http_tool_adapters.definition.poll_option import AddressTemplate, Polling
from http_tool_adapters.effects import Flow, Sleep, compute
from http_tool_adapters.errors import DeadlineError, HttpToolError, NetworkError
from http_tool_adapters.executor.redirects import follow
from http_tool_adapters.executor.retries import Sender, retry_after
from http_tool_adapters.request.hop import REDIRECTS, Hop, hop_to
from http_tool_adapters.response.answer import Answer
from http_tool_adapters.response.decoding import decode_response
from http_tool_adapters.response.jobs import (
    describe_interruption,
    find_address,
    find_value,
    has_done_status,
    has_final_state,
)
from http_tool_adapters.response.masking import mask_answer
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

    def leave_running(self, why: str, where: str = "") -> "Job":
        check = f"get {where} later" if where else "check on it later"
        note = f"{why}; the job goes on, so do not submit it again; {check}"
        return Job(self.hop, self.answer.noting(note), is_running=True)


def wait_for_job(
    sender: Sender, polling: Polling, hop: Hop, answer: Answer
) -> Flow[tuple[Hop, Answer, bool]]:
    """Gives the job's result, or its last state with a note, and whether to read its pages."""
    if not _is_accepted(polling, Job(hop, answer)):
        return hop, answer, True
    hop, answer, is_running = yield from _poll(sender, polling, Job(hop, answer))
    paging = hop.plan.definition.paging
    if paging and paging.argument and not paging.guess and not is_running:
        # That argument is part of the request that submits the job.
        return hop, answer.noting("no further pages of the job's result were read"), False
    return hop, answer, not is_running


def _poll(sender: Sender, polling: Polling, job: Job) -> Flow[Job]:
    target, latest = None, job.answer
    _, gives_states = find_address(polling, job.answer)
    while True:
        try:
            target = _choose_target(polling, job, target)
        except HttpToolError as error:
            return job.leave_running(str(error))
        where = clip(sender.redactor.conceal_url(target.url), 2000)
        if not target.same_origin:
            return job.leave_running("not polled, as it is at another origin", where)
        wait = _choose_wait(polling, latest)
        if not sender.deadline.allows(wait):
            return job.leave_running(_TOO_LATE, where)
        yield Sleep(wait)
        try:
            response, hop = yield from follow(sender, target)
        except HttpToolError as error:
            why = _TOO_LATE if isinstance(error, DeadlineError) else f"a poll failed ({error})"
            return job.leave_running(why, where)
        wanted = hop.plan.definition.shaping.format
        decode = partial(decode_response, response, hop.url.path, wanted)
        latest = yield from compute(decode, response.is_large)
        expects_state = latest.ok and latest.status != 202 and (gives_states or polling.status)
        if expects_state and (stray := describe_interruption(latest, hop.saw_other)):
            return job.leave_running(f"a poll got {stray}", where)
        if _is_result(polling, Job(hop, latest), gives_states, hop.url != target.url):
            is_sure = not expects_state or hop.saw_other or has_done_status(polling, latest)
            return Job(hop, latest if is_sure else _note_doubt(latest))
        if latest.ok:
            # An answer without the state, such as {"message": "back soon"}, does not replace one.
            had, has = (find_value(a, polling.status) is not None for a in (job.answer, latest))
            job = Job(hop, latest) if has or not had or latest.status == 202 else job
        elif latest.status not in _TRY_LATER or retry_after(latest.headers) is None:
            return job.leave_running(
                f"a poll failed ({_describe_failure(sender, hop, latest)})", where
            )


def _is_accepted(polling: Polling, first: Job) -> bool:
    hop, answer, _ = first
    if not answer.ok or has_done_status(polling, answer):
        return False
    if answer.status == 202:
        return True
    address, gives_states = find_address(polling, answer)
    # What a plain read gives may have a status or an ID of its own, and be no job.
    was_submitted = hop.method != "GET" or not hop.plan.safe
    if polling.status is None:
        return bool(address) and gives_states and (was_submitted or polling.url is None)
    has_state = find_value(answer, polling.status) is not None
    return bool(address) or (has_state and (was_submitted or hop.saw_other))


def _choose_target(polling: Polling, job: Job, earlier: Hop | None) -> Hop:
    """Chooses where to poll. Only a 202 moves that: any other may name the result's address."""
    hop, (address, _) = job.hop, find_address(polling, job.answer)
    may_move = job.answer.status == 202 and not isinstance(polling.url, AddressTemplate)
    if address and (earlier is None or may_move):
        return hop_to(hop, address)._replace(method="GET", keeps_body=False, saw_other=False)
    if earlier is None and not (hop.method == "GET" and hop.is_safe):
        raise NetworkError("the answer gives no address to poll")
    return earlier or hop._replace(saw_other=False)


def _choose_wait(polling: Polling, answer: Answer) -> float:
    asked = retry_after(answer.headers)
    return polling.every if asked is None else max(asked, min(polling.every, _MIN_WAIT))


def _is_result(polling: Polling, job: Job, gives_states: bool, was_redirected: bool) -> bool:
    answer = job.answer
    if has_done_status(polling, answer) or answer.status in REDIRECTS:
        return True
    if not answer.ok or answer.status == 202:
        return False
    if job.hop.saw_other or not (polling.status or gives_states):
        return True
    # A state may lack its status until the end, but a file or a list is no state.
    if was_redirected or not (isinstance(answer.body, dict) or answer.body in ("", None)):
        return find_value(answer, polling.status) is None
    return polling.status is None and has_final_state(answer.body or {})


def _note_doubt(result: Answer) -> Answer:
    """Notes that plain text may be a proxy's word of an outage, and not the job's result."""
    media = media_type(result.headers.get("content-type", ""))
    if not isinstance(result.body, str) or not (result.is_json or media in ("text/plain", "")):
        return result
    return result.noting("this text gives no state; if it is not the result, the job goes on")


def _describe_failure(sender: Sender, hop: Hop, answer: Answer) -> str:
    if hop.plan.definition.transform:  # which must see whatever is shown of a body
        return f"status {answer.status}"
    return f"status {answer.status}: {excerpt(mask_answer(answer, sender.redactor.secrets).body)}"
