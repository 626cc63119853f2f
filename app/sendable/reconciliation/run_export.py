"""Exporting a run for accounting. It has amounts and ids, and no customer's name or contact details."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from sendable.domain.policy import Policy
from sendable.domain.progress import Progress, unwatched
from sendable.files.replacing import replacing
from sendable.files.write_table import Column, Sheet, check_format, write_rows
from sendable.language.formats import exact_amount
from sendable.language.translate import tr
from sendable.reconciliation import formatting
from sendable.reconciliation.engine import results
from sendable.reconciliation.engine.journal import select_in_files
from sendable.reconciliation.layouts import get_gateway_label
from sendable.reconciliation.runs import find_run
from sendable.reconciliation.schemas import OrderResult, Run, TransactionRow
from sendable.reconciliation.workspace_journal import WorkspaceJournal
from sendable.workflows.desk import Desk

type ColumnValues[T] = Sequence[tuple[Column, Callable[[T], object]]]


def export_run(desk: Desk, number: int, path: Path, on_progress: Progress = unwatched) -> int:
    """Write the run's orders as they stood after it, and return their count. A workbook has their rows too."""
    check_format(path)
    desk.require_other_file(path)
    run, is_workbook = find_run(desk, number), path.suffix.lower() == ".xlsx"
    with WorkspaceJournal(desk, run.source, on_progress) as journal, replacing(path) as temporary_path:
        journal.undo_runs([later_run for later_run in journal.runs if later_run.number > number])
        journal.compare(focus=run.summary)
        connection, files = journal.connection, run.summary.journal_files
        orders = journal.describe_orders(
            f"SELECT order_id FROM journal WHERE {select_in_files([file.key for file in files])} "
            "UNION SELECT order_id FROM results WHERE cause IS NOT NULL",
            "current_cause IS NULL, exclusion IS NOT NULL, current_cause, order_id",
        )
        earlier_ids = set(
            connection.fetch_column(
                "SELECT order_id FROM results WHERE cause IS NOT NULL EXCEPT SELECT order_id FROM run_results"
            )
        )
        order_sheet = _build_sheet(tr("Orders"), _list_order_columns(desk.policy, earlier_ids, is_workbook), orders)
        if is_workbook:
            from sendable.files.write_workbook import write_workbook

            row_sheets = (
                _build_sheet(tr("Transactions"), _list_row_columns(), results.iter_described_rows(connection)),
                _build_sheet(tr("Excluded rows"), _list_row_columns(), results.iter_excluded_rows(connection, files)),
            )
            write_workbook(temporary_path, [_build_summary_sheet(run, desk.policy), order_sheet, *row_sheets])
        else:
            write_rows(temporary_path, order_sheet.name, order_sheet.columns, order_sheet.rows)
        return int(connection.fetch_value("SELECT count(*) FROM described"))


def _build_sheet[T](name: str, columns: ColumnValues[T], records: Iterable[T]) -> Sheet:
    def iter_rows() -> Iterator[list[Any]]:
        for record in records:
            yield [get_value(record) for _, get_value in columns]

    return Sheet(name, [column for column, _ in columns], iter_rows())


def _format_money(amount: Decimal | None, currency: str) -> str | None:
    return None if amount is None else exact_amount(amount, currency)


def _build_summary_sheet(run: Run, policy: Policy) -> Sheet:
    summary = run.summary
    totals = {tr("Matched"): summary.matched}
    totals |= {formatting.get_cause_label(cause, policy): total for cause, total in summary.causes.items()}
    rows = [
        [
            label,
            total.order_count if index == 0 else None,
            currency,
            str(amount),
            str(total.difference.get(currency, 0)),
        ]
        for label, total in totals.items()
        for index, (currency, amount) in enumerate(sorted(total.amount.items()))
    ]
    columns = [
        Column("result", tr("Result")),
        Column("orders", tr("Orders"), "number"),
        Column("currency", tr("Currency")),
    ]
    columns += [Column("amount", tr("Amount"), "money"), Column("difference", tr("Difference"), "money")]
    lines = [
        (tr("Run number"), str(run.number)),
        (tr("As of"), summary.as_of.isoformat()),
        (tr("Saved by"), run.user_name),
    ]
    lines += [(tr("Source"), run.source)] if run.source else []
    lines += [
        (tr("Files") if index == 0 else "", note) for index, note in enumerate(formatting.format_run_notes(summary))
    ]
    return Sheet(tr("Summary"), columns, rows, above=lines)


def _list_order_columns(policy: Policy, earlier_ids: set[str], is_workbook: bool) -> ColumnValues[OrderResult]:
    def get_result(order: OrderResult) -> str:
        cause = order.explanation.cause
        if not is_workbook:
            return cause or ("excluded" if order.explanation.basis == "excluded" else "matched")
        if order.exclusion:
            return tr("Excluded: {reason}", reason=formatting.get_exclusion_labels()[order.exclusion])
        if order.explanation.basis == "excluded":
            return tr("None of its rows is compared.")
        return formatting.get_cause_label(cause, policy) if cause else tr("Matched")

    def select_fact(name: str) -> Callable[[OrderResult], object]:
        return lambda order: order.facts.get(name)

    def get_difference(order: OrderResult) -> str | None:
        return _format_money(order.difference, order.explanation.currency) if order.explanation.cause else None

    return [
        (Column("order_id", tr("Order id"), "id"), select_fact("order_id")),
        (Column("result", tr("Result")), get_result),
        (
            Column("is_earlier_item", tr("Open item of an earlier run"), "flag"),
            lambda order: order.order_id in earlier_ids,
        ),
        (Column("paid_on", tr("Payment date"), "date"), select_fact("paid_on")),
        (Column("currency", tr("Currency")), select_fact("currency")),
        (Column("ledger_amount", tr("Ledger"), "money"), select_fact("ledger_amount")),
        (Column("gateway_amount", tr("Settlement"), "money"), select_fact("gateway_amount")),
        (Column("difference", tr("Difference"), "money"), get_difference),
        (
            Column("gateway_name", tr("Payment gateway")),
            lambda order: get_gateway_label(order.facts.get("gateway_name", "")),
        ),
        (Column("payment_method", tr("Payment method")), select_fact("payment_method")),
        (Column("approval_number", tr("Approval number"), "id"), select_fact("approval_number")),
        (Column("gateway_txn_id", tr("Transaction id"), "id"), select_fact("gateway_txn_id")),
        (Column("evidence", tr("Why this cause"), "long"), formatting.explain_order),
    ]


def _list_row_columns() -> ColumnValues[TransactionRow]:
    return [
        (Column("order_id", tr("Order id"), "id"), lambda row: row.order_id),
        (Column("side", tr("Side")), formatting.get_side_label),
        (Column("date", tr("Date"), "date"), lambda row: row.day and row.day.isoformat()),
        (Column("kind", tr("Counts as")), formatting.get_row_label),
        (Column("currency", tr("Currency")), lambda row: row.currency),
        (Column("amount", tr("Amount"), "money"), lambda row: row.signed_amount),
        (Column("refunded", tr("Cancelled amount"), "money"), lambda row: row.refunded or None),
        (Column("fee", tr("Fee"), "money"), lambda row: row.fee or None),
        (Column("status", tr("Status in the file")), lambda row: row.status),
        (Column("reference", tr("Transaction id"), "id"), lambda row: row.reference),
        (Column("location", tr("Location"), "long"), formatting.format_location),
    ]
