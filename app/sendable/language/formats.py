"""Amounts and dates as a customer reads them."""

from datetime import date
from decimal import Decimal

from sendable.language.translate import Lang

MONTHS = (
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
)
SYMBOLS = {"KRW": "₩", "USD": "$", "EUR": "€", "GBP": "£", "JPY": "¥"}
KOREAN_UNITS = {"KRW": "원", "USD": "달러", "EUR": "유로", "GBP": "파운드", "JPY": "엔", "CNY": "위안"}
# The ISO 4217 currencies that do not have two decimals. Babel has CLDR's figures, which give 0 for HUF, COP and others.
_MINOR_DIGITS = {
    code: digits
    for digits, codes in {
        0: "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF",
        3: "BHD IQD JOD KWD LYD OMR TND",
        4: "CLF UYW",
    }.items()
    for code in codes.split()
}


def minor_digits(currency: str) -> int:
    """Return the currency's number of decimals in ISO 4217."""
    return _MINOR_DIGITS.get(currency, 2)


def exact_amount(amount: Decimal, currency: str) -> str:
    """Return the one spelling in which an amount is stored: the currency's decimals, or more if it has more."""
    whole, _, fraction = f"{amount:f}".partition(".")
    fraction = fraction.rstrip("0").ljust(minor_digits(currency), "0")
    return f"{whole}.{fraction}" if fraction else whole


def format_money(amount: Decimal, currency: str, lang: Lang) -> str:
    sign = "-" if amount < 0 else ""
    digits = f"{Decimal(exact_amount(abs(amount), currency)):,f}"
    if lang == "ko" and currency in KOREAN_UNITS:
        return f"{sign}{digits}{KOREAN_UNITS[currency]}"
    return f"{sign}{SYMBOLS.get(currency, currency + ' ')}{digits}"


def format_date(day: date, lang: Lang) -> str:
    if lang == "ko":
        return f"{day.year}년 {day.month}월 {day.day}일"
    return f"{MONTHS[day.month - 1]} {day.day}, {day.year}"
