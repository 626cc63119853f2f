"""Korean particles, whose form depends on the last sound of the word before them."""

import re

# The form after a consonant, then the form after a vowel.
_PAIRS = (
    ("으로", "로"),
    ("이에요", "예요"),
    ("이세요", "세요"),
    ("이었", "였"),
    ("이라", "라"),
    ("이며", "며"),
    ("이나", "나"),
    ("은", "는"),
    ("이", "가"),
    ("을", "를"),
    ("과", "와"),
)
_PAIR_OF = {form: pair for pair in _PAIRS for form in pair}
_FORMS = "|".join(_PAIR_OF)
# `이(가)` and `(으)로` are how a writer leaves the choice open. Another particle may follow, but no other word.
_PARTICLE = re.compile(
    rf"(?:\((?:으|이)\))?({_FORMS})(?:\((?:{_FORMS})\)|/(?:{_FORMS}))?"
    r"(?:(?![가-힣])|(?<=[로과와)])(?=[는도의서써만]|부터)|(?<=[었였라]))"
)
_LONGEST_ASIDE = 80
_RIEUL = 8
# A syllable that ends as each digit, and each letter of a code, is read aloud.
_READ_ALOUD = dict(zip("0123456789LMNR%", "영일이삼사오육칠팔구엘엠엔알트", strict=True))
# The same for the end of a word in Latin letters.
_LATIN_ENDINGS = {"l": "엘", "le": "엘", "m": "엠", "n": "엔", "ne": "엔", "ng": "잉", "ck": "익"}


def _final_consonant(word: str) -> int:
    """Return the index of the last syllable's final consonant, 0 for none."""
    spoken = "".join(letter for letter in word if letter.isalnum() or letter == "%")
    last = spoken[-1:]
    last = _LATIN_ENDINGS.get(spoken[-2:]) or _LATIN_ENDINGS.get(last) or _READ_ALOUD.get(last, last)
    return (ord(last) - ord("가")) % 28 if "가" <= last <= "힣" else 0


def particle_after(word: str, particle: str) -> str:
    """Return the form of the particle, given in either form, that fits the word."""
    after_consonant, after_vowel = _PAIR_OF[particle]
    final = _final_consonant(word)
    return after_vowel if final == 0 or (final == _RIEUL and after_vowel == "로") else after_consonant


def splice(before: str, word: str, text: str, end: int) -> tuple[int, str]:
    """For a word that replaces text up to `end`, return the new end and the word with its particle mended."""
    following = text[end : end + 3]
    closing = following.removesuffix(following.lstrip(")]”’\"'"))
    particle = _PARTICLE.match(text, end + len(closing))
    if not particle:
        return end, word
    # After an aside the particle fits the word before the bracket: 주문(A-2)을.
    head = before[-_LONGEST_ASIDE:].rpartition("(")[0].rstrip() if ")" in closing else ""
    return particle.end(), word + closing + particle_after(head if head[-1:].isalnum() else word, particle[1])
