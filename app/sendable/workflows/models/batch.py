"""Asking models many things at once. Every request passes here, and one that goes outside is checked and logged.

It all runs on one thread, so work may use the desk, as long as no transaction stays open across an `await`.
"""

import asyncio
from collections import Counter
from collections.abc import Awaitable, Callable, Sequence
from contextlib import AsyncExitStack
from typing import Any, Literal

from msgspec import Struct

from sendable.domain.errors import RefusedError
from sendable.domain.models import BAD_REPLIES, USUAL_SAMPLING, Completion, ModelError, Question, Sampling, ServerError
from sendable.domain.progress import Progress, unwatched
from sendable.domain.records import Outgoing
from sendable.language.translate import tr
from sendable.models.connection import Connection
from sendable.store import cases, outside
from sendable.workflows import leaving
from sendable.workflows.desk import Desk
from sendable.workflows.models.lines import Line

# Which warning the user has accepted for this batch. `values` is for texts that aren't cases, such as a set's rows.
Consent = Literal["none", "placeholders", "values"]

_WATCH_SECONDS = 0.05
_MOST_FAILURES_IN_A_ROW = 5


class Request(Struct, frozen=True, kw_only=True):
    prompt: str
    holds_values: bool
    """False only for a text made of the policy's words, placeholders, and what a model wrote from those alone."""
    case_id: str | None = None
    kind: Literal["prompt", "request", "sealed"] = "request"
    """For the outside log: `prompt` quotes no draft, and `sealed` is about a held-out case."""
    sampling: Sampling = USUAL_SAMPLING
    schema: dict[str, Any] | None = None


class Batch:
    def __init__(self, desk: Desk, consent: Consent, closing: AsyncExitStack) -> None:
        self.desk = desk
        self._consent, self._closing = consent, closing
        self._connections: dict[Line, Connection] = {}
        self._failures: Counter[Line] = Counter()

    async def ask(self, line: Line, request: Request) -> Completion:
        """Return a whole reply, or raise ModelError. A ServerError should be left to stop the batch."""
        if line not in self._connections:
            self._connections[line] = await self._closing.enter_async_context(Connection(line.server))
        if line.outside:
            self._let_out(line, request)
        try:
            reply = await self._connections[line].ask(
                Question(request.prompt, line.sampling(request.sampling), request.schema)
            )
        except ModelError as error:
            self._failures[line] = 0 if error.kind in BAD_REPLIES else self._failures[line] + 1
            if self._failures[line] >= _MOST_FAILURES_IN_A_ROW:
                raise ServerError(f"{line.name}: {error}") from None
            raise
        self._failures[line] = 0
        return reply

    def _let_out(self, line: Line, request: Request) -> None:
        workspace = self.desk.workspace
        if self._consent == "none":
            raise RefusedError(tr("{model} is outside, and its warning was not accepted.", model=line.name))
        if request.holds_values and (self._consent != "values" or request.case_id):
            raise RefusedError(tr("{model} is outside, so it gets placeholders only.", model=line.name))
        with self.desk.transaction() as person:
            if request.holds_values:
                leaving.require_values_allowed(self.desk)
            outgoing = Outgoing(request.kind, request.prompt, request.holds_values)
            case_id = request.case_id or cases.no_case(workspace)
            outside.log_copy(workspace, case_id, person.id, outgoing, f"{line.name} · {line.model.url}")


def run_batch[Item, Result](
    desk: Desk,
    items: Sequence[Item],
    work: Callable[[Batch, Item], Awaitable[Result]],
    *,
    consent: Consent = "none",
    parallel: int = 1,
    progress: Progress = unwatched,
) -> list[Result]:
    """Do the work for each item, starting them in order, and return the results in that order.

    After an error nothing new is started, and what is under way may finish. Cancelling stops that too, at its
    `await`. So work that must survive either stores its own result.
    """
    results: dict[int, Result] = {}
    waiting = iter(enumerate(items))
    errors: list[Exception] = []

    async def keep_working(batch: Batch) -> None:
        while not errors and (turn := next(waiting, None)):
            try:
                results[turn[0]] = await work(batch, turn[1])
            except Exception as error:
                errors.append(error)
            # Work that asked nothing would otherwise never let Cancel be seen.
            await asyncio.sleep(0)

    async def watch() -> None:
        async with AsyncExitStack() as closing:
            batch = Batch(desk, consent, closing)
            workers = {asyncio.create_task(keep_working(batch)) for _ in range(parallel)}
            try:
                while workers:
                    progress(len(results), len(items))
                    _, workers = await asyncio.wait(workers, timeout=_WATCH_SECONDS)
            finally:
                for worker in workers:
                    worker.cancel()
                await asyncio.gather(*workers, return_exceptions=True)

    asyncio.run(watch())
    if errors:
        raise errors[0]
    return [results[at] for at in range(len(items))]
