"""One source's journal, loaded from a workspace and saved back to it with the cases that follow from it."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, timedelta
from decimal import Decimal
from itertools import batched, islice
from typing import Self

from msgspec import structs

from sendable.domain.orders import Item, sum_entries
from sendable.domain.progress import Progress, unwatched
from sendable.domain.records import Brought
from sendable.files.cases import CaseRow
from sendable.reconciliation import repository
from sendable.reconciliation.engine import results
from sendable.reconciliation.engine.comparison import Comparison, JournalContext
from sendable.reconciliation.engine.connection import Connection
from sendable.reconciliation.engine.journal import Journal
from sendable.reconciliation.schemas import MAX_LISTED_ROWS, OrderResult, Rules, Run, RunSummary, TransactionRow
from sendable.reconciliation.settings import load_rules
from sendable.store import items, queue
from sendable.store.cases import id_of
from sendable.store.items import StoredItem
from sendable.workflows.bring_in import Arrival, bring_in
from sendable.workflows.desk import Desk

_CHUNK_SIZE = 5000


class WorkspaceJournal:
    """Holds a DuckDB connection until it is closed. It keeps no `Desk`, so another thread can go on with it."""

    def __init__(self, desk: Desk | None, source: str, on_progress: Progress = unwatched) -> None:
        self.source = source
        self.connection = Connection(on_progress)
        self.runs: list[Run] = []
        """The runs of the source that are not undone."""
        self.undone_runs: list[Run] = []
        """Those that `undo_runs` has taken out."""
        self.version: tuple[object, ...] | None = None
        self.is_erased: Callable[[str], bool] | None = None
        self.as_of = date.today()
        self._default_rules = load_rules(desk)
        self._adopted_as_of: date | None = None
        try:
            if desk is None:
                self.journal, self.comparison = Journal(self.connection, None, None), Comparison(self.connection, None)
            else:
                self._load(desk)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def undo_runs(self, runs: Sequence[Run], kept_keys: Sequence[int] = ()) -> None:
        """Remove the files of `runs`, except those that another run has and those of `kept_keys`."""
        self.undone_runs += runs
        self.runs = [run for run in self.runs if run not in runs]
        undone_keys, live_keys = (
            {file.key for run in group for file in run.summary.journal_files} for group in (runs, self.runs)
        )
        self.journal.remove_files(undone_keys - live_keys - set(kept_keys))

    def compare(self, new_run: RunSummary | None = None, focus: RunSummary | None = None) -> None:
        """Compare every order by the last run's rules. Report on the unsaved `new_run`, or the saved `focus`."""
        summaries = [*(run.summary for run in self.runs), *filter(None, [new_run])]
        last_run = summaries[-1] if summaries else None
        # Going back to an earlier day's files makes nothing less overdue.
        self.as_of = max((summary.as_of for summary in summaries), default=self._adopted_as_of or date.today())
        rules = last_run.rules if last_run and last_run.number else self._default_rules
        reported_run = new_run or focus
        context = JournalContext(summaries, rules, self.as_of)
        run_files = reported_run.journal_files if reported_run else []
        self.comparison.compare_orders(context, self.journal.find_uniform_currency(), run_files)
        self.comparison.update_items(last_run.number if last_run else 0, [run.number for run in self.undone_runs])
        results.create_run_results(self.connection)

    def describe_orders(self, order_id_query: str, order_by: str = "order_id") -> Iterator[OrderResult]:
        self.comparison.describe_orders(order_id_query)
        return results.iter_order_results(self.connection, order_by)

    def list_order_rows(self, order_id: str) -> list[TransactionRow]:
        self.comparison.describe_orders(self.select_orders([order_id]))
        return list(islice(results.iter_described_rows(self.connection), MAX_LISTED_ROWS))

    def select_orders(self, order_ids: Sequence[str]) -> str:
        """Return a query for `order_ids`, which holds until the next call."""
        self.connection.create_order_id_table("chosen_orders", order_ids)
        return "SELECT order_id FROM chosen_orders"

    def delete_expired_orders(self, desk: Desk, rules: Rules, run_key: int) -> None:
        """Delete the orders that match, never became a case, and are past `rules.retention_days`."""
        cutoff = self.as_of - timedelta(min(rules.retention_days, self.as_of.toordinal() - 1))
        if not self.journal.has_history or not self.journal.select_expired_orders(cutoff, run_key):
            return
        case_orders = self.select_orders(repository.list_stored_order_ids(desk.workspace, self.source, cases_only=True))
        self.connection.execute(
            f"DELETE FROM expired_orders WHERE order_id IN ({case_orders}) "
            "OR order_id IN (SELECT order_id FROM results WHERE cause IS NOT NULL)"
        )
        self.comparison.describe_orders("SELECT order_id FROM expired_orders")
        self.journal.delete_expired_orders("described", cutoff)
        self.connection.execute("DELETE FROM items WHERE order_id IN (SELECT order_id FROM expired_orders)")

    def update_cases(self, desk: Desk, user_id: str, promoted_query: str | None = None) -> Brought:
        """Bring the cases in step with the items. Those of `promoted_query` become cases even if they are waiting."""
        stored_orders = self.select_orders(repository.list_stored_order_ids(desk.workspace, self.source))
        is_promoted = f"order_id IN ({promoted_query})" if promoted_query else "false"
        self.connection.execute(
            f"""
            CREATE OR REPLACE TABLE updated_orders AS
            SELECT order_id, {is_promoted} AND closed_as IS NULL AS is_promoted FROM items
            WHERE is_promoted OR (
                (is_changed OR hash(order_id) IN (FROM run_hashes))
                AND ((closed_as IS NULL AND NOT is_waiting) OR order_id IN ({stored_orders}))
            )
            """
        )
        summary = Brought()
        rows = self.connection.fetch_all("FROM updated_orders")
        if not rows:
            return summary
        promoted_ids = {order_id for order_id, is_promoted_order in rows if is_promoted_order}
        described_results = list(self.describe_orders("SELECT order_id FROM updated_orders"))
        entries = results.fetch_entries(self.connection)
        for chunk in batched(described_results, _CHUNK_SIZE, strict=False):
            self.connection.report_progress()
            new_items = [(result, results.build_item(result, entries, self.as_of)) for result in chunk]
            self._save_items(desk, user_id, new_items, promoted_ids, summary)
        # These orders have no rows left.
        removed_ids = {order_id for order_id, _ in rows} - {result.order_id for result in described_results}
        stored_items = items.with_ids(desk.workspace, [id_of(self.source, order_id) for order_id in removed_ids])
        self._add_states(desk, user_id, [self._withdraw(stored.item) for stored in stored_items.values()])
        return summary

    def close_by_hand(self, desk: Desk, user_id: str, order_id_query: str, reason: str) -> int:
        self.connection.execute(
            f"""
            CREATE OR REPLACE TABLE closed_orders AS
            SELECT order_id FROM items WHERE closed_as IS NULL AND order_id IN ({order_id_query});
            UPDATE items SET closed_as = 'by_hand', closed_on = DATE '{self.as_of}'
                WHERE order_id IN (FROM closed_orders)
            """
        )
        closed_results = list(self.describe_orders("FROM closed_orders"))
        entries = results.fetch_entries(self.connection)
        self._add_states(
            desk, user_id, [results.build_item(result, entries, self.as_of) for result in closed_results], reason
        )
        return len(closed_results)

    def save(self, desk: Desk) -> None:
        """Write the journal, inside the caller's transaction."""
        workspace, source = desk.workspace, self.source
        if self.journal.is_changed:
            repository.save_journal_part(workspace, source, "transactions", self.journal.dump_transactions())
        if self.journal.is_expired_changed:
            repository.save_journal_part(workspace, source, "expired", self.journal.dump_expired())
        open_count = self.comparison.count_open_items()
        repository.save_journal_part(workspace, source, "items", self.comparison.dump_items(), open_count)
        repository.mark_items_adopted(workspace, source)
        repository.delete_kept_ledgers(workspace, source)

    def _load(self, desk: Desk) -> None:
        workspace, source = desk.workspace, self.source
        self.version = repository.get_version(workspace)
        self.runs = [run for run in repository.list_runs(workspace, source) if not run.is_undone]
        transactions, expired, stored_items = (
            repository.load_journal_part(workspace, source, part) for part in ("transactions", "expired", "items")
        )
        self.journal = Journal(self.connection, transactions, expired)
        self.comparison = Comparison(self.connection, stored_items)
        if erased_ids := repository.list_erased_case_ids(workspace):
            self.is_erased = lambda order_id: id_of(source, order_id) in erased_ids
        for case_ids in batched(repository.list_unadopted_case_ids(workspace, source), 10 * _CHUNK_SIZE, strict=False):
            adopted_items = [stored.item for stored in items.with_ids(workspace, case_ids).values()]
            self._adopted_as_of = max(self._adopted_as_of or date.min, *(item.as_of for item in adopted_items))
            adopted_items = [item for item in adopted_items if item.closed_as != "withdrawn"]
            self.journal.adopt_items(adopted_items)
            self.comparison.adopt_items(adopted_items)
        for as_of, body in repository.iter_kept_ledgers(workspace, source):
            self.journal.adopt_ledger(body, as_of, desk.policy.default_currency, self.is_erased)

    def _save_items(
        self,
        desk: Desk,
        user_id: str,
        new_items: Sequence[tuple[OrderResult, Item]],
        promoted_ids: set[str],
        summary: Brought,
    ) -> None:
        stored_items = items.with_ids(desk.workspace, [id_of(self.source, item.key) for _, item in new_items])
        states, arrivals = [], {}
        for result, item in new_items:
            case_id = id_of(self.source, item.key)
            stored = stored_items.get(case_id)
            is_case = bool(stored and stored.status)
            if stored and self._is_withdrawn(desk, stored, result):
                states.append(self._withdraw(stored.item))
                continue
            if not stored or structs.replace(item, as_of=stored.item.as_of) != stored.item:
                states.append(item)
            if item.closed_as or (result.is_waiting and not is_case and item.key not in promoted_ids):
                continue
            # New facts put a case back in the queue, which a new product name or transaction id doesn't justify.
            if stored and is_case and _summarize_item(item) == _summarize_item(stored.item):
                summary.unchanged += 1
            else:
                arrivals[case_id] = Arrival(CaseRow(0, item.key, self.source, "", _select_case_facts(result), []), {})
        self._add_states(desk, user_id, states)
        imported = bring_in(desk, arrivals)
        summary.added += imported.added
        summary.updated += imported.updated
        summary.unchanged += imported.unchanged

    def _is_withdrawn(self, desk: Desk, stored: StoredItem, result: OrderResult) -> bool:
        """Return whether an undone run made this case, of an order that now matches or waits."""
        if result.closed_as or not (self.undone_runs and result.is_waiting and stored.status):
            return result.closed_as == "withdrawn"
        first_record_id = min(run.record_id for run in self.undone_runs)
        return not repository.was_open_case_before(desk.workspace, stored.case_id, first_record_id)

    def _withdraw(self, item: Item) -> Item:
        return structs.replace(item, closed_as="withdrawn", as_of=self.as_of)

    def _add_states(self, desk: Desk, user_id: str, new_items: Sequence[Item], note: str = "") -> None:
        items.add_states(desk.workspace, self.source, new_items, user_id, note)
        for case_id in items.among_cases(desk.workspace, [id_of(self.source, item.key) for item in new_items]):
            queue.refresh(desk.workspace, case_id)


def _summarize_item(item: Item) -> tuple[str, Decimal, Decimal, dict[str, str]]:
    contacts = {name: value for name, value in item.details.items() if name != "lang"}
    return item.cause, sum_entries(item.ledger), sum_entries(item.gateway), contacts


def _select_case_facts(result: OrderResult) -> dict[str, str]:
    """Return the facts that a notice may state. A negative side is a refund, which has a fact of its own."""
    sides = {"ledger_amount": result.ledger_amount, "gateway_amount": result.gateway_amount}
    amounts = [amount for amount in sides.values() if amount is not None]
    # Nor is a side of zero a payment, unless the other side is there to be compared with.
    is_zero_stated = len(amounts) == 2 and min(amounts) >= 0
    omitted = {name for name, amount in sides.items() if amount is not None and amount <= 0 and not is_zero_stated}
    return {name: value for name, value in result.facts.items() if name not in omitted}
