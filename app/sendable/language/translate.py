"""Messages in the user's language. The English text in the source is the key."""

import json
from functools import cache
from string import Formatter
from typing import Literal

from sendable.bundled import RESOURCES
from sendable.language.particles import particle_after

Lang = Literal["ko", "en"]
LANGUAGE_NAMES: dict[Lang, str] = {"ko": "한국어", "en": "English"}

_current: Lang = "en"


class _KoreanFormatter(Formatter):
    """`{name:을}` gives only the particle, in the form that fits the value."""

    def format_field(self, value: object, format_spec: str) -> str:
        return format(value, format_spec) if format_spec.isascii() else particle_after(str(value), format_spec)


_KOREAN = _KoreanFormatter()


def set_language(lang: Lang) -> None:
    global _current
    _current = lang


def current_language() -> Lang:
    return _current


@cache
def korean_catalog() -> dict[str, str]:
    files = sorted((RESOURCES / "translations" / "ko").glob("*.json"))
    return {english: korean for file in files for english, korean in json.loads(file.read_bytes()).items()}


def tr(message: str, /, **values: object) -> str:
    """Translate, then fill in the values. The message must be a literal, so that the tests can find it."""
    if _current == "ko":
        return _KOREAN.format(korean_catalog().get(message, message), **values)
    return message.format(**values)


def trn(one: str, many: str, n: int, /, **values: object) -> str:
    """Translate a message about `{n}` things. Korean has no plural, so `many` is its key."""
    return tr(one if n == 1 and _current == "en" else many, n=f"{n:,}", **values)
