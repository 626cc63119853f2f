"""Why an order's two sides differ. The first rule that fits decides."""

from datetime import date

from sendable.language.formats import minor_digits
from sendable.reconciliation.business_calendar import BusinessCalendar
from sendable.reconciliation.engine.connection import MONEY_TYPE, Connection
from sendable.reconciliation.mapping import CONTACT_MEANINGS
from sendable.reconciliation.schemas import Rules

# Each rule's name, its cause, and its condition on the columns of `sides.py`. `gap` is how much more the gateway has
# than the ledger. The cause is None for an order that matches.
_RULES: tuple[tuple[str, str | None, str], ...] = (
    ("chargeback", "chargeback", "disputed > 0"),
    ("unclassified", "unexplained", "is_unclassified"),
    ("excluded", None, "NOT has_ledger AND NOT has_gateway"),
    ("currencies", "unexplained", "has_several_currencies"),
    ("unstated_gateway_refund", "unexplained", "has_unstated_gateway_refund AND gateway_refunded = 0"),
    ("lone_refund", "gateway_only", "NOT has_ledger_row AND gateway_amount <= 0"),
    ("no_order", "gateway_only", "NOT has_ledger_row"),
    (
        "unstated_refund",
        "refund_pending",
        "gap = 0 AND has_unstated_ledger_refund AND gateway_paid > 0 AND gateway_refunded = 0",
    ),
    ("equal", None, "gap = 0"),
    ("unpaid_order", "unexplained", "NOT has_ledger"),
    (
        "settled_earlier",
        None,
        """gateway_paid = 0 AND gateway_refunded > 0 AND (gateway_refunded = ledger_refunded
            OR has_unstated_ledger_refund)
        AND coalesce(paid_on < $journal_start, true) AND was_open IS NOT TRUE""",
    ),
    ("no_payment", "ledger_only", "gateway_paid <= 0 AND ledger_paid > 0"),
    (
        "ledger_refund",
        "refund_pending",
        """gap > 0 AND (gap = ledger_refunded - gateway_refunded
        OR (gap = ledger_refunded AND (ledger_amount = 0 OR NOT list_contains(refunds, gap))))""",
    ),
    ("full_refund", "full_cancel", "is_gateway_refund AND gateway_amount = 0"),
    ("partial_refund", "partial_cancel", "is_gateway_refund AND gateway_amount > 0"),
    ("paid_twice", "duplicate", "gap > 0 AND is_paid_twice AND gateway_paid IN (2 * ledger_paid, 2 * ledger_amount)"),
    ("row_fee", "fee", "gap < 0 AND (-gap = list_sum(fees) OR list_contains(fees, -gap))"),
    # Where a net amount has no fee to add back, it is the fee rule that makes the sides match.
    ("net_of_fee_rule", None, "fits_fee_rule AND is_net_of_fees AND list_max(fees) = 0"),
    ("fee_rule", "fee", "fits_fee_rule"),
    ("no_rule", "unexplained", "true"),
)
_FACT_COLUMNS = ("gateway", "gateway_txn_id", "approval_number", "product", "payment_method", *CONTACT_MEANINGS)


def create_results(
    connection: Connection, table: str, sides_queries: list[str], rules: Rules, journal_start: date
) -> None:
    """Create `table`, with a row for each order of `sides_queries`.

    It needs the tables `files` and `coverage`. `journal_start` is the first day that the gateways' files cover.
    """
    connection.execute(f"CREATE OR REPLACE TABLE sides AS {sides_queries[0]}")
    sides = " UNION ALL BY NAME ".join(["SELECT * FROM sides", *sides_queries[1:]])
    _create_calendar_tables(connection, sides, BusinessCalendar(rules))
    basis = " ".join(f"WHEN {condition} THEN '{name}'" for name, _, condition in _RULES)
    cause = " ".join(f"WHEN '{name}' THEN '{cause}'" for name, cause, _ in _RULES if cause)
    fee_percent, fee_fixed = (
        f"if(files.fee_percent + files.fee_fixed > 0, files.{name}, {getattr(rules, name):f})"
        for name in ("fee_percent", "fee_fixed")
    )
    # DuckDB expands an alias wherever the same SELECT uses it, so each step is a query of its own.
    connection.execute(
        f"""
        CREATE OR REPLACE TABLE {table} AS
        WITH amounts AS (
            SELECT sides.*, is_net_of_fees, minor_unit, {fee_percent} AS fee_percent, {fee_fixed} AS fee_fixed,
                (ledger_paid - ledger_refunded)::{MONEY_TYPE} AS ledger_amount,
                (gateway_paid - gateway_refunded - disputed)::{MONEY_TYPE} AS gateway_amount,
                gateway_amount - ledger_amount AS gap, gateway_refunded - ledger_refunded AS extra_refunds
            FROM ({sides}) sides LEFT JOIN files ON file_key = gateway_key LEFT JOIN minor_units USING (currency)
        ), conditions AS (
            SELECT *,
                gap < 0 AND (extra_refunds = -gap OR (extra_refunds > -gap AND list_contains(refunds, -gap)))
                    AS is_gateway_refund,
                gap < 0 AND fee_percent + fee_fixed > 0
                    AND abs(ledger_amount::DOUBLE * fee_percent / 100 + fee_fixed + gap) <= minor_unit + 1e-6
                    AS fits_fee_rule
            FROM amounts
        ), named_rules AS (
            SELECT *, CASE {basis.replace("$journal_start", f"DATE '{journal_start}'")} END AS rule FROM conditions
        ), ruled AS (
            SELECT *, CASE rule {cause} END AS ruled_cause, if(rule = 'no_payment', last_paid_on,
                if(rule IN ('ledger_refund', 'unstated_refund'), refund_start_day, NULL)) AS start_day
            FROM named_rules
        )
        SELECT order_id, ruled.currency, due, coalesce(covered_through <= due, false) AS is_waiting,
            if(is_waiting AND ruled_cause = 'ledger_only', 'file_delay', ruled_cause) AS cause,
            CASE WHEN NOT is_waiting THEN rule WHEN as_of > due THEN 'awaiting_file'
                ELSE if(rule = 'no_payment', rule, 'refund_not_due') END AS basis,
            if(rule = 'excluded', exclusion, NULL) AS exclusion, is_other_method_compared,
            has_ledger, has_gateway, first_day, paid_on,
            ledger_paid::{MONEY_TYPE} AS ledger_paid, ledger_refunded::{MONEY_TYPE} AS ledger_refunded,
            if(has_ledger OR rule = 'unpaid_order', ledger_amount, NULL) AS ledger_amount,
            -- A case has one currency. An amount in another is only in the evidence.
            if(has_gateway AND has_several_currencies IS NOT TRUE, gateway_amount, NULL) AS gateway_amount,
            CASE
                WHEN rule = 'chargeback' THEN disputed WHEN rule = 'lone_refund' THEN gateway_refunded
                WHEN has_several_currencies IS NOT TRUE THEN abs(gap)
            END::{MONEY_TYPE} AS difference,
            if(ruled_cause = 'refund_pending', ledger_cancelled_on, gateway_refund_day) AS cancelled_on,
            {", ".join(_FACT_COLUMNS)}
        FROM ruled LEFT JOIN due_dates ON due_dates.day = start_day AND due_dates.currency = ruled.currency
        LEFT JOIN coverage ON coverage.name = coalesce(named_gateway, '')
        """
    )


def _create_calendar_tables(connection: Connection, sides: str, calendar: BusinessCalendar) -> None:
    rows = connection.fetch_all(
        f"""
        SELECT DISTINCT currency, if(gateway_paid <= 0, last_paid_on, NULL),
            if(ledger_refunded > 0 OR has_unstated_ledger_refund, refund_start_day, NULL)
        FROM ({sides}) WHERE currency IS NOT NULL
        """
    )
    start_days = {(day, currency) for currency, *days in rows for day in days if day}
    connection.create_table(
        "due_dates",
        {"day": "DATE", "currency": "VARCHAR", "due": "DATE"},
        [(day, currency, calendar.compute_due_date(day, currency)) for day, currency in start_days],
    )
    connection.create_table(
        "minor_units",
        {"currency": "VARCHAR", "minor_unit": "DOUBLE"},
        [(currency, 10 ** -minor_digits(currency)) for currency in {row[0] for row in rows}],
    )
