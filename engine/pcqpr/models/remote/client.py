"""Calls that wait their turn, outlast a server's faults, and learn which parameters it refuses."""

import asyncio
import math
import os
import random
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from pcqpr.core.errors import InputError, ModelError, QuotaError
from pcqpr.core.events import Usage
from pcqpr.models.base import Message
from pcqpr.models.remote.call import Answer, Completion, call
from pcqpr.models.remote.endpoint import Endpoint
from pcqpr.models.remote.failures import SYSTEM_ROLE, Failure, diagnose
from pcqpr.models.remote.limits import Refusal, read_allowances
from pcqpr.models.remote.messages import for_server
from pcqpr.models.remote.pacing import Pacer, Ticket, pacer_for
from pcqpr.models.remote.runtime import load_litellm
from pcqpr.models.remote.thinking import Thinking, level_name
from pcqpr.models.waiting import Wait, announce

BACKOFF = (0.5, 1.0, 2.0)
"""Seconds before each retry."""
MAX_WAIT = 150.0
"""Seconds that a limit may last. One that lasts longer is taken for a spent quota."""
TIMEOUT = 60.0
"""Seconds of silence that make a stall."""
TIMEOUTS_TO_LOAD = 5
"""How many such spans a server of one's own may take to load its model, or to write unseen."""
SLOW_AFTER = 10.0
"""Seconds of silence after which the wait is announced."""
LAST_ANSWERS = 5.0
"""Seconds that a failure waits for the conversation's other calls, so that they are counted."""
MAX_CUT_STREAMS = 2
"""After so many in a row, the server is taken not to stream."""
CHARS_PER_TOKEN = 4
FRAMING_TOKENS = 64
"""Allowed for roles and wrappers. A call that is a few tokens short of its room is refused."""
_NO_TIMEOUT = 86_400
_EXTRAS = {"n", "logprobs", "seed", "stream_options", "reasoning_effort", "chat_template_kwargs"}


def _timeout() -> float:
    text = os.environ.get("PCQPR_TIMEOUT") or TIMEOUT
    try:
        if 0 < float(text) < math.inf:
            return float(text)
    except ValueError:
        pass
    raise InputError(f"PCQPR_TIMEOUT must be a number of seconds above 0, not {text!r}")


@dataclass
class Bill:
    """What a batch has spent so far, and whose it is."""

    rank: int
    spent: list[Usage] = field(default_factory=list)


@dataclass(frozen=True)
class Order:
    """One call, as it would be made to a server that refuses nothing."""

    messages: Sequence[Message]
    fixed: int
    parameters: dict[str, Any]
    on_text: Callable[[int, Completion], None]
    bill: Bill


class Client:
    """Use it on litellm's loop only."""

    def __init__(self, endpoint: Endpoint) -> None:
        self.endpoint = endpoint
        self.refused: set[str] = set() if endpoint.takes_n else {"n"}
        self.thinking = Thinking(endpoint)
        self._timeout = _timeout()
        self._cut_streams = 0

    @property
    def _pacer(self) -> Pacer:
        return pacer_for(self.endpoint.server)

    async def complete(self, order: Order) -> tuple[list[Completion], Usage]:
        """The server's choices, or a `ModelError`. It can do without any of the parameters."""
        dropped: set[str] = set()
        unstreamed: set[str] = set()
        pauses, stalled = iter(BACKOFF), False
        while True:
            sent, outcome = await self._attempt(order, dropped | unstreamed)
            if not isinstance(outcome, Failure):
                self.refused |= dropped  # only now is it known that they were the trouble
                self._cut_streams = 0 if "stream" in sent else self._cut_streams + bool(unstreamed)
                if self._cut_streams >= MAX_CUT_STREAMS:
                    self.refused.add("stream")
                return outcome
            if outcome.refusal:
                continue
            if blamed := _blamed(outcome, sent):
                dropped |= blamed
                continue
            pause = next(pauses, None)
            hopeful = outcome.kind in ("passing", "cut") or (
                outcome.kind == "stall" and not stalled
            )
            if pause is None or not hopeful:
                raise ModelError(outcome.message)
            stalled |= outcome.kind == "stall"
            if outcome.kind == "cut":  # some servers and proxies cannot stream at all
                unstreamed |= {"stream"} & sent.keys()
            # Jitter keeps a batch that failed together from returning together.
            await asyncio.sleep(pause * random.uniform(0.5, 1))

    async def settle(self, bill: Bill) -> None:
        """Give the calls that the same conversation has under way a moment to end."""
        with suppress(TimeoutError):
            async with asyncio.timeout(LAST_ANSWERS):
                while own := [t for t in self._pacer.under_way if t.rank == bill.rank]:
                    await own[0].over.wait()

    async def _attempt(
        self, order: Order, dropped: set[str]
    ) -> tuple[dict[str, Any], tuple[list[Completion], Usage] | Failure]:
        """The parameters that were sent, and what came of it."""
        read = _tokens_in(sum(len(message.content) for message in order.messages))
        longest = order.parameters["max_tokens"] * order.parameters.get("n", 1)
        pacer = self._pacer
        ticket = await pacer.enter(read + longest + FRAMING_TOKENS, order.bill.rank)
        try:
            refused = self.refused | dropped  # as it is now, after the wait
            sent = _without(order.parameters | self.thinking.parameters(refused), refused)
            messages = for_server(
                order.messages,
                system_role=SYSTEM_ROLE not in refused,
                cached=order.fixed * (self.endpoint.marks_cache and "cache_control" not in refused),
            )
            try:
                answer = await self._call(order, messages, sent, ticket)
            except Exception as error:  # litellm lets errors of every kind through
                failure = diagnose(error, self.endpoint)
                if failure.refusal:
                    self._slow_down(ticket, failure.refusal, failure.message)
                return sent | _features_of(messages), failure
            pacer.answered(ticket, read_allowances(answer.headers))
            usage = self._usage(read, answer)
            order.bill.spent.append(usage)
            return sent, (answer.choices, usage)
        finally:
            pacer.leave(ticket)

    def _slow_down(self, ticket: Ticket, refusal: Refusal, message: str) -> None:
        """Leave the wait to the pacer, unless there is no end to it in sight."""
        pacer = self._pacer
        pacer.refused(ticket, refusal)
        now = asyncio.get_running_loop().time()
        lasted = now - (pacer.refusing_since or now)
        if refusal.cause == "loading":
            if lasted <= TIMEOUTS_TO_LOAD * self._timeout:
                return
            error = ModelError(f"{message}; if it is only slow, raise PCQPR_TIMEOUT")
        elif refusal.cause == "quota" or max(lasted, refusal.wait or 0) > MAX_WAIT:
            long = refusal.wait and refusal.wait > MAX_WAIT
            error = QuotaError(f"{message}; try again in {refusal.wait:.0f} s" if long else message)
        else:
            return
        pacer.turn_away(error)
        raise error from None

    async def _call(
        self, order: Order, messages: list[dict[str, Any]], sent: dict[str, Any], ticket: Ticket
    ) -> Answer:
        """One exchange, which ends in a `TimeoutError` if the server stalls."""
        pacer, loop = self._pacer, asyncio.get_running_loop()
        wrote_at: float | None = None

        def on_chunk(index: int, draft: Completion) -> None:
            nonlocal wrote_at
            wrote_at = loop.time()
            pacer.progressed()
            order.on_text(index, draft)

        arguments = self.endpoint.arguments() | sent
        arguments |= {
            "messages": messages,
            "drop_params": True,
            "max_retries": 0,  # the OpenAI client's own retries would multiply ours
            "timeout": _NO_TIMEOUT,
            # litellm first calls this just before it sends, on any thread.
            "logger_fn": lambda details: loop.call_soon_threadsafe(pacer.departed, ticket),
        }
        # A server that has been idle may have to load the model. Unstreamed, work is unseen.
        unseen = not sent.get("stream") or ticket.at - pacer.last_progress > self._timeout
        first_silence = self._timeout * (
            TIMEOUTS_TO_LOAD if self.endpoint.own_server and unseen else 1
        )
        exchange = asyncio.create_task(call(arguments, order.parameters["max_tokens"], on_chunk))
        try:
            while not exchange.done():
                # Until its own words come, a call may be queued behind our others.
                silent = loop.time() - (wrote_at or max(ticket.at, pacer.last_progress))
                left = (self._timeout if wrote_at else first_silence) - silent
                if left <= 0:
                    raise TimeoutError
                slow = Wait(pacer.server, "it may be loading the model, or busy")
                announce(ticket, slow if silent >= SLOW_AFTER and not wrote_at else None)
                await asyncio.wait([exchange], timeout=min(left, self._timeout, 1.0))
            return exchange.result()
        finally:
            announce(ticket, None)
            exchange.cancel()

    def _usage(self, read: int, answer: Answer) -> Usage:
        counted = answer.usage
        if not (counted and counted.prompt_tokens):
            wrote = _tokens_in(sum(draft.length for draft in answer.choices))
            counted = load_litellm().Usage(read, wrote, read + wrote)
        return Usage(
            1, counted.prompt_tokens, counted.completion_tokens, self.endpoint.cost(counted)
        )


def _tokens_in(characters: int) -> int:
    return math.ceil(characters / CHARS_PER_TOKEN)


def _features_of(messages: list[dict[str, Any]]) -> dict[str, Any]:
    """What a server may refuse in the messages, named as if it were a parameter."""
    features = {
        SYSTEM_ROLE: messages[0]["role"] == "system",
        "cache_control": any(isinstance(message["content"], list) for message in messages),
    }
    return {name: True for name, present in features.items() if present}


def _blamed(failure: Failure, sent: dict[str, Any]) -> set[str]:
    """What to leave out next. If the server names nothing, that is the extras, then the role."""
    blamed = failure.blamed(sent)
    if "temperature" in blamed:  # as in "temperature must be 1 when thinking is on"
        blamed.discard("reasoning_effort")
    if not blamed and failure.kind == "refused":
        blamed = _EXTRAS & sent.keys() or {SYSTEM_ROLE} & sent.keys()
    return {level_name(sent[name]) if name == "reasoning_effort" else name for name in blamed}


def _without(parameters: dict[str, Any], refused: set[str]) -> dict[str, Any]:
    kept = dict(parameters)
    if "max_tokens" in refused:
        kept["max_completion_tokens"] = kept["max_tokens"]
    if "stream" in refused:
        kept.pop("stream_options", None)
    return {name: value for name, value in kept.items() if name not in refused}
