"""What a row's status, type and payment method say about it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from sendable.files.cell_text import is_blank
from sendable.language.text import keyword
from sendable.reconciliation.input_files import InputFile
from sendable.reconciliation.layouts import (
    find_gateway,
    find_value_class,
    get_generic_layout,
    matches_any_name,
    parse_flag,
)
from sendable.reconciliation.schemas import EXCLUSIONS, Exclusion

_STATUS_MEANINGS = ("kind", "status")
UNCLASSIFIED = "unclassified"
# If a row's values give several classes, the first holds.
_CLASS_PRIORITY = (
    *(UNCLASSIFIED, "chargeback_reversal", "chargeback", "disputed", "refund_reversal", "payment_reversal"),
    *("refund", "cancelled", "partly_cancelled", "payment"),
)
_METHOD_SEPARATOR = re.compile(r"[,+/&]")


@dataclass(frozen=True, slots=True)
class RowClass:
    name: str | None
    """A `TransactionClass` or `UNCLASSIFIED`. None if the row has no status or type."""
    exclusion: Exclusion | None
    status_text: str | None
    gateway: str | None
    """The gateway that a ledger's row names."""


class RowClassifier:
    def __init__(self, input_file: InputFile) -> None:
        self._layout, self._headers, mapping = input_file.layout, input_file.table.headers, input_file.mapping
        self._meanings = mapping.columns
        self._user_classes = {keyword(value): name for value, name in mapping.values.items()}
        self._value_classes: dict[tuple[int, str], str | None] = {}
        # A gateway's payment method changes nothing about its row.
        ledger_meanings = ("payment_method", "gateway") if input_file.side == "ledger" else ()
        self.column_indexes = mapping.find_columns(*_STATUS_MEANINGS, *ledger_meanings)

    def classify_row(self, cells: Sequence[str]) -> RowClass:
        """Classify a row by its `cells`, which are those of `column_indexes`."""
        values = {index: cell.strip() for index, cell in zip(self.column_indexes, cells, strict=True)}
        values = {index: value for index, value in values.items() if not is_blank(value)}
        classes = {self.classify_value(index, value) for index, value in values.items()}
        named_values = {self._meanings[index]: value for index, value in values.items()}
        method, gateway = named_values.get("payment_method", ""), named_values.get("gateway", "")
        if method and self._is_other_method(method):
            classes.add("other_method")
        return RowClass(
            next((name for name in _CLASS_PRIORITY if name in classes), None),
            next((name for name in EXCLUSIONS if name in classes), None),
            " · ".join(value for index, value in values.items() if self._meanings[index] in _STATUS_MEANINGS) or None,
            find_gateway(gateway or method) or gateway or None,
        )

    def classify_value(self, column_index: int, value: str) -> str | None:
        """Return the class of `value` in a column, `UNCLASSIFIED`, or None if it is no status or says nothing."""
        if (column_index, value) not in self._value_classes:
            self._value_classes[column_index, value] = self._find_class(column_index, value)
        return self._value_classes[column_index, value]

    def _find_class(self, column_index: int, value: str) -> str | None:
        meaning, header, generic_layout = (
            self._meanings[column_index],
            self._headers[column_index],
            get_generic_layout(),
        )
        if meaning not in _STATUS_MEANINGS or is_blank(value):
            return None
        if (flag := parse_flag(value)) is not None:
            if matches_any_name(generic_layout.cancelled_flags, header):
                return "cancelled" if flag else None
            if matches_any_name(generic_layout.paid_flags, header):
                return None if flag else "unpaid"
        if user_class := self._user_classes.get(keyword(value)):
            return user_class
        if self._layout.name and (layout_class := find_value_class(self._layout, value)):
            return layout_class
        if matches_any_name(generic_layout.ignored_values, value):
            return None
        generic_class = find_value_class(generic_layout, value) or UNCLASSIFIED
        # As a status, 취소 may describe the payment's own row. As a transaction type, it is the refund.
        return "refund" if meaning == "kind" and generic_class in ("cancelled", "partly_cancelled") else generic_class

    def _is_other_method(self, method: str) -> bool:
        if user_class := self._user_classes.get(keyword(method)):
            return user_class == "other_method"
        parts = filter(keyword, _METHOD_SEPARATOR.split(method))
        other_methods = [] if self._layout.settles_every_method else get_generic_layout().other_methods
        return bool(keyword(method)) and all(matches_any_name(other_methods, part) for part in parts)
