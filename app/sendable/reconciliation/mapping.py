"""What each column of an input file means: guessing it, validating it, and saving it as TOML."""

from collections.abc import Sequence
from pathlib import Path

from pydantic import TypeAdapter

from sendable.domain.errors import BadInputError, not_one_of
from sendable.files.cell_dates import DateOrder
from sendable.files.cell_money import DecimalMark
from sendable.files.columns import LEFT_OUT, same_meaning
from sendable.files.plain_text import read_plain_text
from sendable.files.replacing import replacing
from sendable.files.table import Table
from sendable.files.toml_text import parse_toml
from sendable.language.text import keyword
from sendable.language.translate import tr
from sendable.reconciliation.layouts import (
    Layout,
    detect_layout,
    find_value_class,
    get_generic_layout,
    list_header_keys,
    matches_any_name,
    matches_name,
    parse_flag,
)
from sendable.reconciliation.schemas import AmountScope, Schema, Side, ValueClass

CONTACT_MEANINGS = ("customer_name", "phone", "email", "card_last4", "lang")
DETAIL_MEANINGS = (*CONTACT_MEANINGS, "product", "payment_method", "approval_number")
MONEY_MEANINGS = (
    *("amount", "cancelled_amount", "remaining_amount", "shipping", "item_amount", "presentment_amount"),
    *("fee", "net", "net_debit"),
)
DATE_MEANINGS = ("date", "ordered_on", "cancelled_on", "settled_on")
# Several columns may have one of these meanings. Amounts add up, and of the others the first that is filled holds.
REPEATABLE_MEANINGS = (
    "order_id",
    "fee",
    "shipping",
    "kind",
    "status",
    "reference",
    "other_reference",
    "phone",
    LEFT_OUT,
)
_MAX_MAPPING_BYTES = 100_000
# A column with more distinct values holds no statuses.
_MAX_STATUS_COUNT = 30


class ReadOptions(Schema):
    """What a file may leave unsaid."""

    date_order: DateOrder | None = None
    decimal_mark: DecimalMark | None = None
    currency: str | None = None
    net_of_fees: bool = False
    amount_scope: AmountScope | None = None
    values: dict[str, ValueClass] = {}
    """The user's classification of status and type values. It overrides the layout's."""


class ColumnMapping(ReadOptions):
    columns: list[str]
    """What each column means: a key of `get_meaning_labels`."""

    def find_columns(self, *meanings: str) -> list[int]:
        return [index for index, meaning in enumerate(self.columns) if meaning in meanings]

    def find_column(self, meaning: str) -> int | None:
        return self.columns.index(meaning) if meaning in self.columns else None


class SavedMapping(ReadOptions):
    columns: dict[str, str] = {}
    """Header to meaning, so that it holds whatever order the columns are in."""


def get_meaning_labels(side: Side) -> dict[str, str]:
    """Return every meaning that a column of `side` can have, with its translated label."""
    side_labels = {
        "ledger": {
            "shipping": tr("Shipping for the order"),
            "item_amount": tr("Amount for the item"),
            "ordered_on": tr("Order date"),
            "gateway": tr("Payment gateway"),
            "customer_name": tr("Customer"),
            "phone": tr("Phone"),
            "email": tr("E-mail"),
            "card_last4": tr("Card ending"),
            "lang": tr("Language"),
        },
        "settlement": {
            "fee": tr("Fee, or part of it"),
            "net": tr("Net amount"),
            "net_debit": tr("Net debit"),
            "net_currency": tr("Net currency"),
            "presentment_amount": tr("Amount in the customer's currency"),
            "presentment_currency": tr("Customer's currency"),
            "direction": tr("Debit or credit"),
            "settled_on": tr("Settlement date"),
        },
    }
    return {
        "order_id": tr("Order id"),
        "amount": tr("Amount"),
        "cancelled_amount": tr("Cancelled amount"),
        "remaining_amount": tr("Remaining amount"),
        "currency": tr("Currency"),
        "date": tr("Payment date"),
        "cancelled_on": tr("Cancellation date"),
        "time": tr("Time of day"),
        "zone": tr("Time zone"),
        "kind": tr("Transaction type"),
        "status": tr("Status"),
        **side_labels[side],
        "product": tr("Product"),
        "payment_method": tr("Payment method"),
        "approval_number": tr("Approval number"),
        "reference": tr("Transaction id"),
        "other_reference": tr("Related id"),
        LEFT_OUT: tr("Leave out"),
    }


def select_layout(side: Side, headers: Sequence[str]) -> Layout:
    """Return the layout of a file that is read as `side`. A gateway's layout never describes a ledger."""
    layout = detect_layout(headers)
    return layout if layout.side == side else get_generic_layout()


def guess_mapping(side: Side, headers: Sequence[str]) -> ColumnMapping:
    layout, generic_layout = select_layout(side, headers), get_generic_layout()
    header_keys = list(map(list_header_keys, headers))
    columns = [LEFT_OUT] * len(headers)

    def assign_meaning(meaning: str, names: Sequence[str], candidates: Sequence[int], *, takes_all: bool) -> None:
        for name in names:
            if meaning in columns and not takes_all:
                return
            for index in candidates:
                if columns[index] == LEFT_OUT and matches_name(name, header_keys[index]):
                    columns[index] = meaning

    meanings, all_indexes = list(get_meaning_labels(side)), range(len(headers))
    if layout.order_id_in_metadata:
        metadata_indexes = [index for index in all_indexes if "metadata" in keyword(headers[index])]
        assign_meaning("order_id", [*generic_layout.columns["order_id"], "*orderid"], metadata_indexes, takes_all=True)
        if "order_id" not in columns and len(metadata_indexes) == 1:
            columns[metadata_indexes[0]] = "order_id"
    usable_indexes = [
        index
        for index in all_indexes
        if not any(matches_name(name, header_keys[index]) for name in generic_layout.ignored_headers)
    ]
    for known_layout, candidates in ((layout, all_indexes if layout.name else []), (generic_layout, usable_indexes)):
        for meaning in meanings:
            is_repeatable = meaning in REPEATABLE_MEANINGS and meaning != "order_id"
            # A layout that lists its fees or ids has listed all of them. A status column is never overlooked.
            takes_all = is_repeatable and (meaning not in columns or meaning in ("kind", "status"))
            assign_meaning(meaning, known_layout.columns.get(meaning, []), candidates, takes_all=takes_all)
    return ColumnMapping(columns=columns)


def guess_mapping_from_values(side: Side, table: Table) -> ColumnMapping:
    """Return `guess_mapping`, with each column that holds statuses under an unknown header read as one."""
    mapping, layout = guess_mapping(side, table.headers), get_generic_layout()
    columns, is_generic = list(mapping.columns), not select_layout(side, table.headers).name
    for index, header in enumerate(table.headers):
        is_flag = matches_any_name([*layout.cancelled_flags, *layout.paid_flags], header)
        is_candidate = (
            is_generic and columns[index] == LEFT_OUT and not matches_any_name(layout.ignored_headers, header)
        )
        if not (is_flag or is_candidate):
            continue
        values = {text for row in table.rows if (text := str(row[index]).strip())}
        if not values or len(values) > _MAX_STATUS_COUNT:
            continue
        classes = [find_value_class(layout, value) for value in values]
        has_statuses = sum(map(bool, classes)) * 2 > len(classes) and not {None, "payment"}.issuperset(classes)
        if (is_candidate and has_statuses) or (is_flag and all(parse_flag(value) is not None for value in values)):
            columns[index] = "status"
    return ColumnMapping(columns=columns)


def guess_side(headers: Sequence[str]) -> Side | None:
    """Return which side a file with `headers` is, or None if they don't show it."""
    if side := detect_layout(headers).side:
        return side
    ledger_meanings = set(guess_mapping("ledger", headers).columns)
    is_settlement = "fee" in guess_mapping("settlement", headers).columns
    is_ledger = not ledger_meanings.isdisjoint({"cancelled_amount", "phone", "gateway"})
    return None if is_settlement == is_ledger else "settlement" if is_settlement else "ledger"


def find_missing_meanings(side: Side, mapping: ColumnMapping) -> list[str]:
    has_date = side == "settlement" or "ordered_on" in mapping.columns
    required_meanings = ("order_id", "amount", *(() if has_date else ("date",)))
    return [meaning for meaning in required_meanings if meaning not in mapping.columns]


def validate_mapping(side: Side, table: Table, mapping: ColumnMapping) -> None:
    labels = get_meaning_labels(side)
    for meaning in find_missing_meanings(side, mapping):
        raise MissingColumnError(
            tr(
                "{file}: no column means “{meaning}”. Say which one does.",
                file=table.path.name,
                meaning=labels[meaning],
            ),
            side,
        )
    for meaning, label in labels.items():
        headers = [table.headers[index] for index in mapping.find_columns(meaning)]
        if len(headers) > 1 and meaning not in REPEATABLE_MEANINGS:
            raise same_meaning(table, headers, label)


class MissingColumnError(BadInputError):
    def __init__(self, message: str, side: Side) -> None:
        super().__init__(message)
        self.side = side


def apply_saved_mapping(side: Side, table: Table, mapping: ColumnMapping, saved: SavedMapping) -> ColumnMapping:
    """Return `mapping` overridden by `saved`. A column that `saved` names takes its meaning from a guessed one."""
    meanings = {keyword(name): name for name in get_meaning_labels(side)}
    given_meanings: dict[int, str] = {}
    for header, meaning in saved.columns.items():
        if keyword(meaning) not in meanings:
            raise BadInputError(f"{table.path.name}: {not_one_of(meaning, meanings.values())}")
        indexes = [index for index, name in enumerate(table.headers) if keyword(name) == keyword(header)]
        given_meanings |= dict.fromkeys(indexes, meanings[keyword(meaning)])
    replaced_meanings = set(given_meanings.values()) - (set(REPEATABLE_MEANINGS) - {"order_id", "phone"})
    columns = [
        given_meanings.get(index, LEFT_OUT if meaning in replaced_meanings else meaning)
        for index, meaning in enumerate(mapping.columns)
    ]
    options = {name: getattr(saved, name) or getattr(mapping, name) for name in ReadOptions.model_fields}
    return ColumnMapping(columns=columns, **options | {"values": mapping.values | saved.values})


def validate_saved_headers(tables: Sequence[Table], saved: SavedMapping) -> None:
    """Raise `BadInputError` if `saved` gives a meaning to a header that none of `tables` has."""
    headers = list(dict.fromkeys(header for table in tables for header in table.headers))
    header_keys = set(map(keyword, headers))
    for header, meaning in saved.columns.items():
        if keyword(header) not in header_keys and keyword(meaning) != keyword(LEFT_OUT):
            raise BadInputError(f"{tables[0].path.name}: {not_one_of(header, headers)}")


def merge_into_saved_mapping(saved: SavedMapping, table: Table, mapping: ColumnMapping) -> SavedMapping:
    """Return `saved` with the headers, values and options of one more file."""
    columns = dict(zip(table.headers, mapping.columns, strict=True))
    return SavedMapping(
        **mapping.model_dump(exclude={"columns", "values"}, exclude_defaults=True)
        | saved.model_dump(exclude_defaults=True)
        | {"columns": columns | saved.columns, "values": mapping.values | saved.values}
    )


def read_mapping_file(path: Path) -> dict[Side, SavedMapping]:
    try:
        document = parse_toml(read_plain_text(path, _MAX_MAPPING_BYTES))
        return TypeAdapter(dict[Side, SavedMapping]).validate_python(document)
    except ValueError as error:
        raise BadInputError(tr("{file} is not a saved mapping: {reason}", file=path.name, reason=error)) from None


def write_mapping_file(path: Path, mappings: dict[Side, SavedMapping]) -> None:
    import tomli_w

    # The suffix keeps a slip from replacing a ledger or the workspace.
    if path.suffix.lower() != ".toml":
        raise BadInputError(tr("{file} must end in one of: {endings}.", file=path.name, endings=".toml"))
    document = {str(side): mapping.model_dump(exclude_defaults=True) for side, mapping in mappings.items()}
    with replacing(path) as temporary_path:
        temporary_path.write_text(tomli_w.dumps(document), "utf-8")
