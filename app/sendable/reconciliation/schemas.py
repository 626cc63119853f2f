"""The records of reconciliation: value classes, rules, questions and saved runs."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal, get_args

from pydantic import BaseModel, ConfigDict, Field

from sendable.domain.errors import QuestionError
from sendable.domain.orders import ZERO, ClosedAs, Explanation, Mismatch

Side = Literal["ledger", "settlement"]
# What a status or type value says about a row that moves money.
TransactionClass = Literal[
    "payment",
    "refund",
    "cancelled",
    "partly_cancelled",
    "payment_reversal",
    "refund_reversal",
    "chargeback",
    "chargeback_reversal",
    "disputed",
]
# Why a row is not compared. If a row's values give several reasons, the first holds.
Exclusion = Literal[
    "note",
    "failed",
    "voided",
    "unpaid",
    "incomplete",
    "payout",
    "fee",
    "purchase",
    "other",
    "other_method",
    "total",
    "no_order",
    "erased",
]
ValueClass = Literal[TransactionClass, Exclusion]
# Whether a ledger's amount is the order's total, or belongs to its row. `item` is a row that is part of the order.
AmountScope = Literal["order", "row", "item"]
# A sum for each currency.
Amounts = dict[str, Decimal]

EXCLUSIONS: tuple[Exclusion, ...] = get_args(Exclusion)
MAX_LAG = 90
MAX_RETENTION_DAYS = 3650
MAX_FILES_PER_RUN = 200
# The rules compare each of an order's rows with its payments.
MAX_ROWS_PER_ORDER = 3000
# In one of the window's lists. A search reaches the rest.
MAX_LISTED_ROWS = 5000
# The condition that a journal row matches a search. Its one parameter is the search text.
MATCHES_SEARCH_SQL = "contains(lower(concat(order_id, ' ', customer_name)), lower(?))"


class Schema(BaseModel):
    # A command validates few of these models, so each is built on first use.
    model_config = ConfigDict(
        frozen=True, extra="forbid", hide_input_in_errors=True, validate_by_name=True, defer_build=True
    )


class Rules(Schema):
    lag: int = Field(3, ge=0, le=MAX_LAG)
    """Business days from a payment or a refund until it is due in a settlement file."""
    country: str = ""
    """Whose holidays count. Empty means the currency's country."""
    days_off: list[date] = []
    time_zone: str = ""
    fee_percent: Decimal = ZERO
    fee_fixed: Decimal = ZERO
    retention_days: int = Field(45, ge=1, le=MAX_RETENTION_DAYS)
    """Days from a matched order's last transaction until its rows are deleted."""

    @property
    def has_fee_rule(self) -> bool:
        return bool(self.fee_percent or self.fee_fixed)


class JournalFile(Schema):
    """A file as the journal knows it."""

    key: int
    """Identifies the file's rows, and orders files by as-of date and then by run. See `make_file_key`."""
    name: str
    side: Side
    digest: str
    mapping_digest: str = ""
    layout: str = ""
    lists_transactions: bool = False
    """A ledger whose rows are payments and refunds, and not orders as they stand."""
    gateway: str = ""
    """Empty for a ledger, and for a settlement file of no known layout."""
    first_day: date | None = None
    last_day: date | None = None
    first_payment_day: date | None = None
    read_on: date | None = None
    """The as-of date of the run that read the file, if a later run has carried it over."""
    is_net_of_fees: bool = False
    fee_percent: Decimal = ZERO
    fee_fixed: Decimal = ZERO


class RowCounts(Schema):
    """Where each row of a file went."""

    file_name: str = Field(alias="file")
    row_count: int = Field(alias="rows")
    matched_count: int = Field(alias="matched")
    mismatched_count: int = Field(alias="mismatched")
    excluded_counts: dict[Exclusion, int] = Field(alias="aside")


class Total(Schema):
    order_count: int = Field(0, alias="orders")
    amount: Amounts = {}
    """The ledger's side, or the gateway's where the ledger has none."""
    difference: Amounts = {}


class RunSummary(Schema):
    """The result of a run. The aliases are the keys under which it is stored."""

    as_of: date
    row_counts: list[RowCounts] = Field([], alias="files")
    matched: Total = Field(default_factory=Total)
    causes: dict[Mismatch, Total] = {}
    closed_count: int = Field(0, alias="closed")
    """Open items that the run closed."""
    overdue_count: int = Field(0, alias="overdue")
    """Open items that were waiting, and became overdue in the run."""
    review_count: int = 0
    """Mismatches that are not waiting for their due date."""
    number: int = 0
    """0 in a run that a release without the journal saved."""
    journal_files: list[JournalFile] = []
    rules: Rules = Field(default_factory=Rules)


@dataclass(frozen=True, slots=True)
class Run:
    record_id: str
    number: int
    source: str
    summary: RunSummary
    user_name: str
    saved_at: str
    is_undone: bool = False


@dataclass(frozen=True, slots=True)
class UndoCounts:
    withdrawn_count: int
    added_count: int
    """New cases, of orders that matched only with the run's files."""


@dataclass(frozen=True, slots=True)
class OrderResult:
    order_id: str
    facts: dict[str, str]
    """Amounts are signed. `cause` is that of the order's item, even if the order has since matched."""
    explanation: Explanation
    ledger_amount: Decimal | None
    gateway_amount: Decimal | None
    difference: Decimal | None
    exclusion: Exclusion | None
    is_waiting: bool
    since: date | None
    """None if the order has never been an open item."""
    closed_as: ClosedAs | None
    closed_on: date | None


@dataclass(frozen=True, slots=True)
class TransactionRow:
    """A row of the journal. `engine.journal` describes the fields."""

    order_id: str
    is_ledger: bool
    file_name: str
    origin: str | None
    row_number: int | None
    kind: str
    exclusion: Exclusion | None
    is_current: bool
    """False if a later row restates it."""
    status: str | None
    day: date | None
    amount: Decimal
    refunded: Decimal
    fee: Decimal
    currency: str
    gateway: str | None
    reference: str | None
    approval_number: str | None
    payment_method: str | None

    @property
    def signed_amount(self) -> Decimal:
        return -self.amount if self.kind in ("refund", "chargeback", "payment_reversal") else self.amount


@dataclass(frozen=True, slots=True)
class UnclassifiedValue:
    header: str
    value: str
    row_count: int
    amount_sum: Decimal


class UnclassifiedValuesError(QuestionError):
    """The file at `file_index` has status or type values that nobody has classified."""

    def __init__(self, message: str, file_index: int, values: list[UnclassifiedValue]) -> None:
        super().__init__(message, f"values {file_index}")
        self.file_index, self.values = file_index, values


class AmountScopeError(QuestionError):
    """The ledger at `file_index` repeats an amount within an order, and its layout doesn't say what that means."""

    def __init__(self, message: str, file_index: int) -> None:
        super().__init__(message, f"amounts {file_index}")
        self.file_index = file_index


class CorrectedFileError(QuestionError):
    """A file looks like a correction of one in the run `run_number`."""

    def __init__(self, message: str, run_number: int) -> None:
        super().__init__(message, f"corrected {run_number}")
        self.run_number = run_number


class OtherSourceError(QuestionError):
    """The files have orders that are open items of `source`."""

    def __init__(self, message: str, source: str) -> None:
        super().__init__(message, "source")
        self.source = source


# The bits of a file key, from the lowest: the file's index in its run, the run's number, and the as-of date.
FILE_INDEX_BITS, AS_OF_SHIFT = 8, 32


def make_file_key(as_of: date, run_number: int, file_index: int) -> int:
    """Return a key that sorts a later snapshot last. Key 0 marks rows that came from no file."""
    return as_of.toordinal() << AS_OF_SHIFT | run_number << FILE_INDEX_BITS | file_index
