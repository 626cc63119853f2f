"""A run, its orders and their rows, in the user's language."""

from datetime import date
from decimal import Decimal
from pathlib import Path
from typing import TYPE_CHECKING, get_args

from sendable.domain.orders import ClosedAs, Entry, Explanation, Item, Mismatch, sum_entries
from sendable.domain.policy import Policy
from sendable.language.formats import format_date, format_money
from sendable.language.translate import current_language, tr, trn
from sendable.workflows.wording import status_names

if TYPE_CHECKING:
    from sendable.reconciliation.open_items import Agreement, ItemListing
    from sendable.reconciliation.schemas import (
        Amounts,
        AmountScope,
        OrderResult,
        RowCounts,
        Run,
        RunSummary,
        Side,
        TransactionRow,
        UndoCounts,
    )

_MAX_EVIDENCE_ENTRIES = 12


def format_amount(amount: Decimal | None, currency: str) -> str:
    if amount is None:
        return "–"
    return format_money(amount, currency, current_language()) if currency else f"{amount.normalize():,f}"


def format_day(day: date) -> str:
    return format_date(day, current_language())


def get_cause_label(cause: str, policy: Policy) -> str:
    return str(policy.causes[cause].label) if cause in policy.causes else cause


def get_class_labels() -> dict[str, str]:
    """Return the label of each class that a user can give a status or type value."""
    exclusion_labels = get_exclusion_labels()
    exclusions = ("unpaid", "failed", "voided", "incomplete", "other_method", "payout", "fee", "purchase", "other")
    return {
        "payment": tr("Paid"),
        "refund": tr("A refund of this amount"),
        "cancelled": tr("Cancelled in full"),
        "partly_cancelled": tr("Partly cancelled"),
        "chargeback": tr("Chargeback"),
        "chargeback_reversal": tr("Chargeback reversal"),
        "refund_reversal": tr("Refund reversal"),
        **{name: tr("Exclude: {reason}", reason=exclusion_labels[name]) for name in exclusions},
    }


def get_amount_scope_labels() -> dict[AmountScope, str]:
    return {"order": tr("The order's total"), "row": tr("Each row's own amount")}


def get_file_side_labels() -> dict[Side, str]:
    return {"ledger": tr("Order export"), "settlement": tr("Gateway file")}


def get_exclusion_labels() -> dict[str, str]:
    return {
        "unpaid": tr("unpaid"),
        "failed": tr("failed"),
        "voided": tr("voided"),
        "incomplete": tr("not completed"),
        "other_method": tr("paid another way"),
        "payout": tr("payouts"),
        "fee": tr("fees"),
        "purchase": tr("the shop's own purchases"),
        "other": tr("adjustments"),
        "total": tr("totals"),
        "note": tr("notes"),
        "no_order": tr("no order id"),
        "erased": tr("erased customers"),
    }


def explain_result(explanation: Explanation) -> str:
    """Say why an order has its cause, or why it matches."""
    gap = format_amount(explanation.difference, explanation.currency)
    due_day = format_day(explanation.due) if explanation.due else ""
    match explanation.cause, explanation.basis:
        case None, "settled_earlier":
            return tr("Both sides show the same refund, of a payment from before the journal.")
        case None, "excluded":
            return tr("None of its rows is compared.")
        case None, _:
            return tr("Both sides agree.")
        case _, "awaiting_file":
            return tr("It was due by {due}, and its gateway's file for that day hasn't been read.", due=due_day)
        case "fee", "fee_rule":
            return tr("The gateway is short by {gap}, which fits the fee rule.", gap=gap)
        case "fee", "row_fee":
            return tr("The gateway is short by {gap}, exactly the fee in its file.", gap=gap)
        case "fee", _:
            return tr("The gateway is short by its fee of {gap}.", gap=gap)
        case "partial_cancel" | "full_cancel", "partial_refund" | "full_refund":
            return tr("Only the gateway shows {gap} as cancelled.", gap=gap)
        case "partial_cancel" | "full_cancel", _:
            return tr("Only one side shows {gap} as cancelled.", gap=gap)
        case "refund_pending", "refund_not_due":
            return tr("Only the ledger shows a cancellation so far. The gateway's refund is due by {due}.", due=due_day)
        case "refund_pending", "unstated_refund":
            return tr("The ledger shows a partial cancellation, and the gateway no refund. Check the gateway.")
        case "refund_pending", _:
            return tr(
                "Only the ledger shows {gap} as cancelled. Check at the gateway whether it was refunded.", gap=gap
            )
        case "chargeback", _:
            return tr("The gateway shows a chargeback of {gap} that is not reversed.", gap=gap)
        case "duplicate", _:
            return tr("The gateway has the payment twice, and the ledger once.")
        case "file_delay", _:
            return tr("No settlement file has it yet. It is due by {due}.", due=due_day)
        case "ledger_only", _:
            return tr("It was due by {due}, and no settlement file has it.", due=due_day)
        case _, "unpaid_order":
            return tr("The gateway has money for an order that the ledger shows as not paid.")
        case "gateway_only", "lone_refund":
            return tr("The gateway shows a refund of {gap}, and the ledger has no order with this id.", gap=gap)
        case "gateway_only", _:
            return tr("The ledger has no order with this id.")
        case _, "unclassified":
            return tr("A row has a status that is not classified, or an amount that may be the order's or its own.")
        case _, "unstated_gateway_refund":
            return tr("The gateway shows a partial cancellation, and not its amount.")
        case _ if explanation.difference is None:
            return tr("The rows are in different currencies.")
        case _:
            return tr("No fee, cancellation or repeated row comes to {gap}.", gap=gap)


def explain_order(result: OrderResult) -> str:
    return explain_result(result.explanation)


def explain_closing(closed_as: ClosedAs | None, closed_on: date, note: str = "") -> str:
    match closed_as:
        case "settled":
            return tr("A settlement file caught up on {day}.", day=format_day(closed_on))
        case "recorded":
            return tr("The ledger came to agree on {day}.", day=format_day(closed_on))
        case "corrected":
            return tr("A corrected settlement file agreed on {day}.", day=format_day(closed_on))
        case "withdrawn":
            return tr("The run that found this mismatch was undone.")
        case _:
            return tr("Closed by hand: {reason}", reason=note)


def format_evidence(item: Item) -> list[tuple[str, str]]:
    """Return titled lines: why a case has its cause, and the entries that show it."""
    if item.is_resolved:
        title = tr("Run undone") if item.closed_as == "withdrawn" else tr("Resolved")
        lines = [(title, explain_closing(item.closed_as, item.as_of))]
    else:
        currencies = {entry.currency for entry in item.ledger + item.gateway}
        explained_entries = {
            "chargeback": [entry for entry in item.gateway if entry.is_chargeback],
            "lone_refund": [entry for entry in item.gateway if entry.amount < 0],
        }
        if item.basis in explained_entries:
            gap = sum_entries(explained_entries[item.basis])
        else:
            gap = sum_entries(item.gateway) - sum_entries(item.ledger)
        difference = abs(gap) if len(currencies) == 1 else None
        explanation = Explanation(
            item.cause, item.basis, min(currencies, default=""), difference, item.due or item.as_of
        )
        lines = [(tr("Why this cause"), explain_result(explanation))]
    for title, entries in ((tr("Ledger"), item.ledger), (tr("Settlement"), item.gateway)):
        lines += [
            (" · ".join(filter(None, [title, entry.day])), _format_entry(entry))
            for entry in entries[:_MAX_EVIDENCE_ENTRIES]
        ]
        if len(entries) > _MAX_EVIDENCE_ENTRIES:
            lines.append((title, tr("and {n:,} more", n=len(entries) - _MAX_EVIDENCE_ENTRIES)))
    return lines


def get_total_headers() -> list[str]:
    return [tr("Result"), tr("Orders"), tr("Amount"), tr("Difference")]


def format_totals(summary: RunSummary, policy: Policy) -> dict[Mismatch | None, list[str]]:
    """Return each result's label, order count, amount and difference, by cause. None is for the matched orders."""
    totals = {None: summary.matched} | {
        cause: summary.causes[cause] for cause in get_args(Mismatch) if cause in summary.causes
    }
    return {
        cause: [
            get_cause_label(cause, policy) if cause else tr("Matched"),
            f"{total.order_count:,}",
            _format_amounts(total.amount),
            _format_amounts(total.difference),
        ]
        for cause, total in totals.items()
    }


def format_run_notes(summary: RunSummary) -> list[str]:
    """Say where each file's rows went, and what became of earlier days' items."""
    lines = list(map(_format_row_counts, summary.row_counts))
    if summary.closed_count or summary.overdue_count:
        counts = {"closed": summary.closed_count, "overdue": summary.overdue_count}
        lines.append(tr("Of the earlier open items: {closed:,} closed · {overdue:,} now overdue", **counts))
    return lines


def get_run_headers() -> list[str]:
    return [tr("Run number"), tr("As of"), tr("Source"), tr("Matched"), tr("Mismatches"), tr("Saved by"), tr("Files")]


def format_run(run: Run) -> list[str]:
    summary = run.summary
    return [
        *(str(run.number), summary.as_of.isoformat(), run.source or "–", f"{summary.matched.order_count:,}"),
        f"{sum(total.order_count for total in summary.causes.values()):,}",
        *(run.user_name, ", ".join(counts.file_name for counts in summary.row_counts)),
    ]


def format_undo_summary(run_number: int, counts: UndoCounts) -> str:
    text = trn(
        "Run {run} is undone. {n} case is withdrawn, and its reviews are kept.",
        "Run {run} is undone. {n} cases are withdrawn, and their reviews are kept.",
        counts.withdrawn_count,
        run=run_number,
    )
    if counts.added_count:
        text += " " + trn(
            "{n} order matched only with its files, and is now a case.",
            "{n} orders matched only with its files, and are now cases.",
            counts.added_count,
        )
    return text


def format_export_summary(order_count: int, path: Path) -> str:
    return trn("Exported {n} order to {file}", "Exported {n} orders to {file}", order_count, file=path)


def get_order_headers() -> list[str]:
    return [tr("Order id"), tr("Customer"), tr("Ledger"), tr("Settlement"), tr("Why this cause")]


def format_order(result: OrderResult) -> list[str]:
    amounts = (
        format_amount(amount, result.explanation.currency) for amount in (result.ledger_amount, result.gateway_amount)
    )
    return [result.order_id, result.facts.get("customer_name", ""), *amounts, explain_order(result)]


def get_row_headers() -> list[str]:
    return [
        tr("Side"),
        tr("Date"),
        tr("Counts as"),
        tr("Amount"),
        tr("Status in the file"),
        tr("Transaction id"),
        tr("Location"),
    ]


def format_row(row: TransactionRow) -> list[str]:
    amount = "" if row.kind == "item" else format_amount(row.signed_amount, row.currency)
    if row.refunded:
        amount = tr("{amount}, {refund} refunded", amount=amount, refund=format_amount(row.refunded, row.currency))
    day = row.day.isoformat() if row.day else ""
    return [
        get_side_label(row),
        day,
        get_row_label(row),
        amount,
        row.status or "",
        row.reference or "",
        format_location(row),
    ]


def get_side_label(row: TransactionRow) -> str:
    # The review screen imports this module, and needs no layouts.
    from sendable.reconciliation.layouts import get_gateway_label

    return tr("Ledger") if row.is_ledger else get_gateway_label(row.gateway) if row.gateway else tr("Settlement")


def get_row_label(row: TransactionRow) -> str:
    if not row.is_current:
        return tr("Superseded by a later row")
    if row.exclusion:
        return tr("Excluded: {reason}", reason=get_exclusion_labels()[row.exclusion])
    return {
        "payment": tr("Payment"),
        "reduced_payment": tr("Payment after cancellations"),
        "disputed_payment": tr("Disputed payment"),
        "payment_reversal": tr("Payment reversal"),
        "refund": tr("Refund"),
        "refund_reversal": tr("Refund reversal"),
        "cancellation": tr("Cancelled in full"),
        "partial_cancellation": tr("Partly cancelled"),
        "chargeback": tr("Chargeback"),
        "chargeback_reversal": tr("Chargeback reversal"),
        "item": tr("Item row, counted with its order"),
        "carried": tr("Totals that matched earlier"),
    }.get(row.kind) or tr("Not classified")


def format_location(row: TransactionRow) -> str:
    name = " · ".join(filter(None, [row.file_name, row.origin]))
    return tr("{file}, row {row}", file=name, row=row.row_number) if row.row_number else name


def get_item_headers() -> list[str]:
    return [tr("Order id"), tr("Customer"), tr("Cause"), tr("Difference"), tr("Age"), tr("Case"), tr("Where it stands")]


def format_item(listing: ItemListing, policy: Policy) -> list[str]:
    result = listing.result
    return [
        " · ".join(filter(None, [result.order_id, listing.source])),
        result.facts.get("customer_name", ""),
        get_cause_label(result.facts["cause"], policy),
        format_amount(result.difference, result.explanation.currency),
        trn("{n} day", "{n} days", listing.age),
        status_names()[listing.case_status] if listing.case_status else "–",
        explain_closing(result.closed_as, result.closed_on, listing.closing_note)
        if result.closed_on
        else explain_order(result),
    ]


def format_agreement(agreement: Agreement | None) -> str:
    if agreement is None:
        return tr("Agreement with the causes shows here after the first review.")
    low, high = agreement.interval
    return trn(
        "Agreement {rate:.0%}: the cause stood in {stood:,} of {n} review (95% interval {low:.0%}–{high:.0%}).",
        "Agreement {rate:.0%}: the cause stood in {stood:,} of {n} reviews (95% interval {low:.0%}–{high:.0%}).",
        agreement.review_count,
        rate=agreement.rate,
        stood=agreement.upheld_count,
        low=low,
        high=high,
    )


def _format_row_counts(counts: RowCounts) -> str:
    text = trn(
        "{file}: {n} row · {matched:,} matched · {mismatched:,} mismatched",
        "{file}: {n} rows · {matched:,} matched · {mismatched:,} mismatched",
        counts.row_count,
        file=counts.file_name,
        matched=counts.matched_count,
        mismatched=counts.mismatched_count,
    )
    labels = get_exclusion_labels()
    excluded = ", ".join(
        f"{labels[exclusion]} {row_count:,}" for exclusion, row_count in counts.excluded_counts.items()
    )
    return tr("{rows} · excluded: {excluded}", rows=text, excluded=excluded) if excluded else text


def _format_amounts(amounts: Amounts) -> str:
    return " · ".join(format_amount(amount, currency) for currency, amount in sorted(amounts.items()))


def _format_entry(entry: Entry) -> str:
    amount = format_amount(entry.amount, entry.currency)
    if entry.is_chargeback:
        return tr("{amount} (chargeback)", amount=amount)
    return (
        tr("{amount} (fee {fee})", amount=amount, fee=format_amount(entry.fee, entry.currency)) if entry.fee else amount
    )
