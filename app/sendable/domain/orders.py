"""An order that became a case, as it is stored beside the case and carried in packets."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from typing import Literal

from msgspec import Struct

Mismatch = Literal[
    "fee",
    "partial_cancel",
    "full_cancel",
    "refund_pending",
    "chargeback",
    "file_delay",
    "duplicate",
    "gateway_only",
    "ledger_only",
    "unexplained",
]
# `settled`: the gateway's rows arrived. `recorded`: the ledger caught up. `corrected`: rows were replaced or undone.
# `withdrawn`: the run that found the mismatch was undone.
ClosedAs = Literal["settled", "recorded", "corrected", "withdrawn", "by_hand"]

ZERO = Decimal(0)


class Entry(Struct, frozen=True, order=True, array_like=True, gc=False):
    """A payment or, with a negative amount, a refund or a chargeback."""

    day: str
    """ISO 8601, or empty if the file doesn't say."""
    amount: Decimal
    currency: str
    fee: Decimal = ZERO
    reference: str = ""
    is_chargeback: bool = False


class Item(Struct, kw_only=True, omit_defaults=True, gc=False):
    """An order that didn't match, as it stood after a run."""

    key: str
    ledger: list[Entry] = []
    gateway: list[Entry] = []
    cause: Mismatch
    basis: str = ""
    """The name of the rule that gave the cause."""
    since: date
    """The day from which its age counts."""
    as_of: date
    """The run's as-of date or, once the item is closed, its closing date."""
    due: date | None = None
    """The last day on which the missing transaction could reach a settlement file on time."""
    closed_as: ClosedAs | None = None
    details: dict[str, str] = {}
    """The customer's contact details."""

    @property
    def is_resolved(self) -> bool:
        """Whether the mismatch is gone, so that no notice goes out."""
        return self.closed_as not in (None, "by_hand")


@dataclass(frozen=True, slots=True)
class Explanation:
    """What the sentence that explains an order's result is made from."""

    cause: Mismatch | None
    basis: str
    """The name of the rule that applied."""
    currency: str
    difference: Decimal | None
    due: date | None


def sum_entries(entries: Iterable[Entry]) -> Decimal:
    return sum((entry.amount for entry in entries), ZERO)
