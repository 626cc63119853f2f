"""A `RunPlan` for several worker threads, whose one DuckDB connection allows a single caller at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from threading import Lock, Thread
from typing import TYPE_CHECKING

from sendable.domain.errors import CancelledError
from sendable.domain.progress import unwatched

if TYPE_CHECKING:
    from sendable.reconciliation.service import RunPlan


class SharedPlan:
    def __init__(self, plan: RunPlan) -> None:
        self.summary, self.warnings, self.is_repeat = plan.summary, plan.warnings, plan.is_repeat
        self._plan = plan
        self._lock = Lock()
        self._is_closed = False
        # The planning job's callback raises `CancelledError` for good if Cancel was pressed as the job ended.
        plan.journal.connection.on_progress = unwatched

    @contextmanager
    def acquire(self) -> Iterator[RunPlan]:
        """Block until the plan is free, so call it on a worker thread. Raise `CancelledError` if it is closed."""
        with self._lock:
            if self._is_closed:
                raise CancelledError
            yield self._plan

    def close(self) -> None:
        """Close the journal once the running query has ended, without blocking the caller."""
        if not self._is_closed:
            self._is_closed = True
            Thread(target=self._close_journal).start()

    def _close_journal(self) -> None:
        with self._lock:
            self._plan.journal.close()
