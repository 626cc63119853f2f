"""The layouts that ship as data: recognizing one from a file's headers, and looking up its headers and values."""

import tomllib
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Literal

from sendable.bundled import RESOURCES
from sendable.files.columns import header_unit
from sendable.language.text import fold, keyword
from sendable.language.translate import current_language
from sendable.reconciliation.schemas import AmountScope, Schema, Side, ValueClass


class Layout(Schema):
    name: str = ""
    """Empty for the generic layout."""
    korean_name: str = ""
    side: Side | None = None
    gateway: str = ""
    korean_gateway: str = ""
    gateway_aliases: list[str] = []
    """How a ledger may name the gateway."""
    recognized_by: list[list[str]] = []
    """Sets of headers. A file that has every header of one set has this layout."""
    columns: dict[str, list[str]]
    """Each meaning's headers, the likeliest first."""
    values: dict[ValueClass, list[str]] = {}
    """What each status or type value means."""
    currency: str | None = None
    amount_scope: AmountScope | None = None
    signs: Literal["unsigned", "signed", "account"] = "unsigned"
    """`signed`: a positive refund or chargeback is a reversal. `account`: the shop's own purchases are listed too."""
    amounts_in_hundredths: bool = False
    undated_is_unpaid: bool = False
    """An order with no payment date and no status has not been paid."""
    settles_every_method: bool = False
    """A marketplace collects bank deposits and points too, so its gateway has every order."""
    order_id_in_metadata: bool = False
    ignored_headers: list[str] = []
    ignored_values: list[str] = []
    cancelled_flags: list[str] = []
    paid_flags: list[str] = []
    yes_values: list[str] = []
    no_values: list[str] = []
    day_first_headers: list[str] = []
    other_methods: list[str] = []

    @property
    def label(self) -> str:
        """The name in the user's language."""
        return (current_language() == "ko" and self.korean_name) or self.name


@cache
def load_layouts() -> dict[str, Layout]:
    paths = sorted((RESOURCES / "layouts").glob("*.toml"))
    return {path.stem: Layout.model_validate(tomllib.loads(path.read_text("utf-8"))) for path in paths}


def get_generic_layout() -> Layout:
    return load_layouts()["generic"]


def detect_layout(headers: Sequence[str]) -> Layout:
    """Return the layout whose longest `recognized_by` set is in `headers`, or the generic layout."""
    present_keys = {key for header in headers for key in list_header_keys(header)}
    candidates = [
        (len(names), layout)
        for layout in load_layouts().values()
        for names in layout.recognized_by
        if present_keys.issuperset(map(keyword, names))
    ]
    return max(candidates, key=lambda candidate: candidate[0])[1] if candidates else get_generic_layout()


@cache
def list_header_keys(header: str) -> frozenset[str]:
    """Return the lookup keys of `header`: whole, without its last brackets, and a metadata column's key alone."""
    key = keyword(header)
    if "metadata" in key:
        return frozenset({key, key.replace("payment", "", 1).replace("metadata", "", 1)})
    return frozenset({key, key.removesuffix(keyword(header_unit(fold(header))))})


def matches_name(name: str, keys: Iterable[str]) -> bool:
    """Return whether a layout's `name`, which may start or end with `*`, matches one of the lookup `keys`."""
    name_key = _make_name_key(name)
    if name.startswith("*"):
        return any(key.endswith(name_key) for key in keys)
    return any(key.startswith(name_key) for key in keys) if name.endswith("*") else name_key in keys


def matches_any_name(names: Iterable[str], text: str) -> bool:
    keys = [keyword(text)]
    return any(matches_name(name, keys) for name in names)


def parse_flag(value: str) -> bool | None:
    """Return True for a spelling of yes, False for one of no, and None for any other `value`."""
    layout = get_generic_layout()
    return (
        True
        if matches_any_name(layout.yes_values, value)
        else False
        if matches_any_name(layout.no_values, value)
        else None
    )


def is_known_header(text: str) -> bool:
    return not _collect_header_keys().isdisjoint(list_header_keys(text))


def find_value_class(layout: Layout, value: str) -> ValueClass | None:
    return next((name for name, names in layout.values.items() if matches_any_name(names, value)), None)


def find_gateway(name: str) -> str:
    """Return the gateway that a ledger means by `name`, or an empty string if no layout has it."""
    return _collect_gateway_keys().get(keyword(name), "")


def get_gateway_label(gateway: str) -> str:
    """Return a gateway's name in the user's language."""
    names = (layout.korean_gateway for layout in load_layouts().values() if layout.gateway == gateway)
    return next(filter(None, names), gateway) if current_language() == "ko" else gateway


_make_name_key = cache(keyword)


@cache
def _collect_header_keys() -> frozenset[str]:
    layouts = load_layouts().values()
    column_names = (name for layout in layouts for names in layout.columns.values() for name in names)
    signature_names = (name for layout in layouts for names in layout.recognized_by for name in names)
    return frozenset(map(_make_name_key, (*column_names, *signature_names)))


@cache
def _collect_gateway_keys() -> dict[str, str]:
    return {
        keyword(name): layout.gateway
        for layout in load_layouts().values()
        for name in (layout.gateway, layout.korean_gateway, *layout.gateway_aliases)
        if name
    }
