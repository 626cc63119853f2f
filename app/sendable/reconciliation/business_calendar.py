"""The merchant's calendar: business days and the time zone."""

from datetime import date, tzinfo
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from sendable.domain.errors import BadInputError
from sendable.language.translate import tr
from sendable.reconciliation.schemas import Rules

if TYPE_CHECKING:
    from holidays import HolidayBase


class BusinessCalendar:
    def __init__(self, rules: Rules) -> None:
        self._rules = rules
        self._holidays: dict[str, HolidayBase] = {}

    def compute_due_date(self, day: date, currency: str) -> date:
        """Return the last day on which a transaction of `day` reaches a settlement file on time."""
        return self._load_holidays(currency).get_nth_working_day(day, self._rules.lag) if self._rules.lag else day

    def get_time_zone(self, currency: str) -> tzinfo | None:
        """Return the configured zone, or the country's if it has only one. None means this computer's."""
        from babel.core import get_global

        names = get_global("territory_zones").get(self._get_country(currency), [])
        name = self._rules.time_zone or (names[0] if len(names) == 1 else "")
        return ZoneInfo(name) if name else None

    def _get_country(self, currency: str) -> str:
        # ISO 4217 builds a currency's code from its country's.
        return self._rules.country or currency[:2]

    def _load_holidays(self, currency: str) -> HolidayBase:
        import holidays

        country = self._get_country(currency)
        if country not in self._holidays:
            # The euro has no country, but its banks settle on the central bank's calendar.
            days_off = holidays.financial_holidays("XECB") if country == "EU" else _load_country_holidays(country)
            days_off = holidays.HolidayBase() if days_off is None else days_off
            days_off.update(list(self._rules.days_off))
            self._holidays[country] = days_off
        return self._holidays[country]


def validate_rules(rules: Rules) -> None:
    if rules.country and _load_country_holidays(rules.country) is None:
        raise BadInputError(tr("“{value}” is not a country's code, like KR or US.", value=rules.country))
    try:
        ZoneInfo(rules.time_zone or "UTC")
    except KeyError, ValueError, OSError:
        raise BadInputError(tr("“{value}” is not a time zone, like Asia/Seoul.", value=rules.time_zone)) from None
    if not 0 <= rules.fee_percent < 100 or rules.fee_fixed < 0:
        raise BadInputError(tr("A fee can't be negative, and its percentage must be under 100."))


def _load_country_holidays(country: str) -> HolidayBase | None:
    import holidays

    if len(country) != 2 or not hasattr(holidays, country):
        return None
    supported_categories = holidays.country_holidays(country).supported_categories
    categories = [category for category in ("public", "bank") if category in supported_categories]
    return holidays.country_holidays(country, categories=categories)
