"""The one form in which text is stored, and the distance between two texts."""

import re
import unicodedata

_LINE_ENDS = re.compile("\r\n?|[\x0b\x0c\x85\u2028\u2029]")
_UNUSUAL = re.compile("[\x00-\x08\x0b-\x1f\x7f\x85\xa0\u2028\u2029\ud800-\udfff\ufdd0\ufdd1\ufeff]")
_HANGUL = re.compile("[가-힣]")
_WORDS = re.compile(r"\S+\s*|\s+")


def clean(text: str) -> str:
    """Return the text as an editor would hand it back, so that offsets and distances agree everywhere."""
    if not text.isprintable() and _UNUSUAL.search(text):
        text = _UNUSUAL.sub("", _LINE_ENDS.sub("\n", text).replace("\xa0", " "))
    return unicodedata.normalize("NFC", text).strip()


def fold(text: str) -> str:
    """Return the text without differences of letter case or width."""
    return unicodedata.normalize("NFKC", text).casefold()


def keyword(text: str) -> str:
    """Return only the letters and digits, folded: `Order ID` and `order_id` are one keyword."""
    return "".join(filter(str.isalnum, fold(text)))


def has_hangul(text: str) -> bool:
    return _HANGUL.search(text) is not None


def distance(first: str, second: str) -> float:
    """Return character Levenshtein over the longer length, after NFC and collapsing whitespace."""
    from rapidfuzz.distance import Levenshtein

    first, second = (" ".join(unicodedata.normalize("NFC", text).split()) for text in (first, second))
    return Levenshtein.normalized_distance(first, second)


def changes(before: str, after: str) -> list[tuple[str, str]]:
    """Return both texts as one run of pieces, each kept (""), `removed` or `added`, word by word."""
    from rapidfuzz.distance import Indel

    old, new = (_WORDS.findall(text) for text in (before, after))
    pieces: list[tuple[str, str]] = []
    removed = added = ""
    for step in Indel.opcodes(old, new):
        gone, come = "".join(old[step.src_start : step.src_end]), "".join(new[step.dest_start : step.dest_end])
        if step.tag == "equal":
            pieces += [(removed, "removed"), (added, "added"), (gone, "")]
            removed = added = ""
        else:
            removed, added = removed + gone, added + come
    return [piece for piece in (*pieces, (removed, "removed"), (added, "added")) if piece[0]]
