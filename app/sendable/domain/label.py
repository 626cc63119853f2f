"""Words that a policy gives in both languages."""

from msgspec import Struct

from sendable.language.translate import Lang, current_language


class Label(Struct, frozen=True, forbid_unknown_fields=True):
    ko: str
    en: str

    def of(self, lang: Lang) -> str:
        return self.ko if lang == "ko" else self.en

    def __str__(self) -> str:
        return self.of(current_language())
