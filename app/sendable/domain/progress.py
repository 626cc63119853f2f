"""How a long job reports how far it is."""

from collections.abc import Callable

# Called with the work done and the work in all. It may raise CancelledError to stop the job.
Progress = Callable[[int, int], None]


def unwatched(done: int, total: int) -> None:
    """The progress of a job that nobody is watching."""
