"""The orders that haven't matched: their age, how they closed, and what a user may do with one."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import batched
from typing import TYPE_CHECKING

from sendable.domain.errors import BadInputError
from sendable.domain.progress import Progress, unwatched
from sendable.domain.records import Status
from sendable.language.text import clean
from sendable.language.translate import tr
from sendable.reconciliation import repository
from sendable.reconciliation.schemas import MATCHES_SEARCH_SQL, OrderResult, TransactionRow
from sendable.store import items
from sendable.store.cases import id_of
from sendable.workflows.deciding import given_reason
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.reconciliation.workspace_journal import WorkspaceJournal

_CHUNK_SIZE = 2000


@dataclass(frozen=True, slots=True)
class ItemListing:
    source: str
    result: OrderResult
    as_of: date
    """The day up to which the source's items have aged. Nothing is known of later ones."""
    case_status: Status | None
    closing_note: str

    @property
    def age(self) -> int:
        """The days from the order's first transaction to its closing, or to `as_of`."""
        return max(0, ((self.result.closed_on or self.as_of) - (self.result.since or self.as_of)).days)


@dataclass(frozen=True, slots=True)
class Agreement:
    """How often reviewers let the cause stand. They saw it first, so this is no measure of accuracy."""

    upheld_count: int
    review_count: int

    @property
    def rate(self) -> float:
        return self.upheld_count / self.review_count

    @property
    def interval(self) -> tuple[float, float]:
        # numpy is slow to load, and reconciling needs none.
        from sendable.stats.intervals import wilson

        return wilson(self.upheld_count, self.review_count)


def compute_agreement(desk: Desk) -> Agreement | None:
    agreement = Agreement(*repository.count_upheld_causes(desk.workspace))
    return agreement if agreement.review_count else None


def count_open_items(desk: Desk) -> int:
    open_count = 0
    for source in repository.list_sources(desk.workspace):
        if (source_count := repository.get_open_count(desk.workspace, source)) is None:
            with _compare_journal(desk, source) as journal:
                source_count = journal.comparison.count_open_items()
        open_count += source_count
    return open_count


def iter_items(
    desk: Desk, *, closed: bool = False, search_text: str = "", limit: int | None = None
) -> Iterator[ItemListing]:
    """Yield each source's open items, oldest first, or its closed ones, latest first. `limit` is for each source."""
    order_by = "closed_on DESC, order_id" if closed else "since, order_id"
    for source in repository.list_sources(desk.workspace):
        with _compare_journal(desk, source) as journal:
            journal.connection.execute(
                f"""
                CREATE TABLE listed_orders AS SELECT order_id FROM items
                WHERE (closed_as IS NOT NULL) = {closed} AND closed_as IS DISTINCT FROM 'withdrawn' AND order_id IN (
                    SELECT order_id FROM journal WHERE {MATCHES_SEARCH_SQL}
                ) ORDER BY {order_by} LIMIT ?
                """,
                clean(search_text),
                limit,
            )
            for chunk in batched(journal.describe_orders("FROM listed_orders", order_by), _CHUNK_SIZE, strict=False):
                case_ids = [id_of(source, result.order_id) for result in chunk]
                stored_items = items.with_ids(desk.workspace, case_ids)
                for case_id, result in zip(case_ids, chunk, strict=True):
                    stored = stored_items.get(case_id)
                    is_case = stored and stored.item.closed_as != "withdrawn"
                    status = stored.status if stored and is_case else None
                    yield ItemListing(source, result, journal.as_of, status, stored.note if stored else "")


def list_order_rows(desk: Desk, source: str, order_id: str) -> list[TransactionRow]:
    with _compare_journal(desk, source) as journal:
        return journal.list_order_rows(order_id)


def create_cases(desk: Desk, orders: Sequence[tuple[str, str]], on_progress: Progress = unwatched) -> int:
    """Make cases of open items, given as source and order id. Return how many were none yet."""
    added_count = 0
    with desk.transaction() as user:
        for journal, order_ids in _iter_journals(desk, orders, on_progress):
            journal.connection.execute(f"CREATE TABLE promoted_orders AS {journal.select_orders(order_ids)}")
            added_count += journal.update_cases(desk, user.id, "FROM promoted_orders").added
    return added_count


def close_items(desk: Desk, orders: Sequence[tuple[str, str]], reason: str, on_progress: Progress = unwatched) -> int:
    """Close open items that no file will close, given as source and order id. Their cases stay as they are."""
    reason, closed_count = given_reason(reason), 0
    with desk.transaction() as user:
        for journal, order_ids in _iter_journals(desk, orders, on_progress):
            journal.update_cases(desk, user.id)
            closed_count += journal.close_by_hand(desk, user.id, journal.select_orders(order_ids), reason)
    return closed_count


def _compare_journal(desk: Desk, source: str, on_progress: Progress = unwatched) -> WorkspaceJournal:
    # It loads DuckDB, which the stored count and the agreement don't need.
    from sendable.reconciliation.workspace_journal import WorkspaceJournal

    journal = WorkspaceJournal(desk, source, on_progress)
    journal.compare()
    return journal


def _iter_journals(
    desk: Desk, orders: Sequence[tuple[str, str]], on_progress: Progress
) -> Iterator[tuple[WorkspaceJournal, list[str]]]:
    """Yield the journal of each source in `orders` with its order ids, and save it afterwards."""
    order_ids = defaultdict(list)
    for source, order_id in orders:
        order_ids[clean(source)].append(clean(order_id))
    for source, source_ids in order_ids.items():
        with _compare_journal(desk, source, on_progress) as journal:
            sql = f"{journal.select_orders(source_ids)} EXCEPT SELECT order_id FROM items WHERE closed_as IS NULL"
            if unknown_id := journal.connection.fetch_value(sql):
                raise BadInputError(tr("There is no open item “{id}”.", id=unknown_id))
            yield journal, source_ids
            journal.save(desk)
