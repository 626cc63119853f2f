"""A case's facts: what was stored, read through a policy."""

from collections.abc import Mapping
from datetime import date
from decimal import Decimal
from functools import cache

from msgspec import Struct

from sendable.domain.policy import CONTEXT, Audience, Derivation, Field, Kind, Policy
from sendable.language.formats import exact_amount, format_date, format_money
from sendable.language.text import keyword
from sendable.language.translate import Lang

_keyword = cache(keyword)
_NOTE_WORDS = (
    *("memo", "note", "comment", "remark", "inquiry", "enquiry", "complaint", "customermessage", "customerrequest"),
    *("메모", "비고", "의견", "특이사항", "요청사항", "요청내용", "상담내용", "문의내용", "고객메시지", "배송메시지"),
)


class Fact(Struct, frozen=True):
    name: str
    kind: Kind
    value: str
    """Money is a decimal string in major units, and a date is ISO 8601."""
    audience: Audience = "customer"
    personal: bool = False


class Facts(Struct, frozen=True):
    lang: Lang
    cause: str
    currency: str
    by_name: dict[str, Fact]
    """The policy's fields in its order, derived ones included, then other columns, then house facts."""

    def formatted(self, name: str) -> str:
        """Return a value as a notice in the case's language states it."""
        fact = self.by_name[name]
        if fact.kind == "money":
            return format_money(Decimal(fact.value), self.currency, self.lang)
        if fact.kind == "date":
            return format_date(date.fromisoformat(fact.value), self.lang)
        return fact.value

    def personal_values(self) -> list[tuple[Kind, str]]:
        return [(fact.kind, fact.value) for fact in self.by_name.values() if fact.personal]

    def key_figure(self, policy: Policy) -> str | None:
        """Return the name of the fact that matters most for this cause."""
        return next((name for name in policy.cause(self.cause).key_figures if name in self.by_name), None)

    def get_usable_names(self, policy: Policy) -> set[str]:
        """Return the names of the case's facts, except those that its cause omits from notices."""
        return self.by_name.keys() - policy.cause(self.cause).omitted_fields


def split_identifiers(value: str) -> list[str]:
    """Return each identifier of a value that may hold several, such as `T1, T9`."""
    return value.split(", ")


def facts_from(values: Mapping[str, str], policy: Policy) -> Facts:
    lang: Lang = "en" if values.get("lang") == "en" else "ko"
    currency = values.get("currency", policy.default_currency)
    by_name = {}
    derived = derive_amounts(values, policy)
    for name, field in policy.fields.items():
        if value := values.get(name) or derived.get(name):
            by_name[name] = Fact(name, _kind_of(field, value), value, field.audience, field.personal)
    for name, value in values.items():
        if name not in policy.fields and name not in CONTEXT:
            by_name[name] = Fact(name, "note" if is_note(name) else "text", value, personal=is_personal(name, policy))
    for name, house_fact in policy.house.items():
        by_name.setdefault(name, Fact(name, "text", house_fact.value.of(lang)))
    return Facts(lang, values.get("cause", policy.default_cause), currency, by_name)


def derive_amounts(values: Mapping[str, str], policy: Policy) -> dict[str, str]:
    """Return the derived amounts that `values` lacks, except those that the case's cause omits."""
    omitted = policy.cause(values.get("cause", "")).omitted_fields
    currency = values.get("currency", policy.default_currency)
    return {
        name: amount
        for name, field in policy.fields.items()
        if field.derived
        and not (values.get(name) or name in omitted)
        and (amount := derive(field.derived, values, currency))
    }


def derive(derivation: Derivation, values: Mapping[str, str], currency: str) -> str | None:
    """Return the derived amount, or None when the case lacks what it needs."""
    if derivation.less and derivation.less not in values:
        return None
    try:
        amounts = [Decimal(values[name]) for name in derivation.of if name in values]
        less = Decimal(values[derivation.less]) if derivation.less else 0
    except ArithmeticError:
        return None
    if len(amounts) < (2 if derivation.rule == "gap" else 1):
        return None
    return exact_amount(max(amounts) - (min(amounts) if derivation.rule == "gap" else 0) - less, currency)


@cache
def is_note(header: str) -> bool:
    """Say whether a column that the policy doesn't name is what someone said, which supports no figure."""
    return any(word in keyword(header) for word in _NOTE_WORDS)


def is_personal(name: str, policy: Policy) -> bool:
    if field := policy.fields.get(name):
        return field.personal
    return _keyword(name) in policy.personal_spellings or any(
        word in _keyword(name) for word in policy.personal_headers
    )


def _kind_of(field: Field, value: str) -> Kind:
    # A value that was stored before the policy named its column may not be of the field's kind.
    try:
        if field.kind == "date":
            date.fromisoformat(value)
        elif field.kind == "money":
            int(Decimal(value))
    except ValueError, ArithmeticError:
        return "text"
    return field.kind
