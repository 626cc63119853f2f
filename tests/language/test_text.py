import unicodedata

import pytest
from hypothesis import given
from hypothesis import strategies as st

from sendable.language.particles import splice
from sendable.language.text import changes, clean, distance


def test_distance_is_levenshtein_over_the_longer_length():
    assert distance("kitten", "sitting") == 3 / 7
    assert distance("환불  안내\n", unicodedata.normalize("NFD", "환불 안내")) == 0


def test_cleaning_gives_what_an_editor_would():
    assert clean("\ufeffa\r\nb\u2028c\xa0d\x00 ") == "a\nb\nc d"


@given(before=st.text("가나 a\n"), after=st.text("가나 a\n"))
def test_changes_hold_both_texts(before, after):
    pieces = changes(before, after)
    assert "".join(text for text, change in pieces if change != "added") == before
    assert "".join(text for text, change in pieces if change != "removed") == after


@pytest.mark.parametrize(
    ("word", "following", "joined"),
    [
        ("류하람", "가 ", "류하람이 "),
        ("오지후", "이(가) ", "오지후가 "),
        ("3월 12일", "으로.", "3월 12일로."),
        ("2,670원", "(으)로는 ", "2,670원으로는 "),
        ("ORD-58212", "을", "ORD-58212를"),
        ("ORD-58213", ")는 ", "ORD-58213)은 "),
        ("12.50달러", "이었습니다", "12.50달러였습니다"),
        ("오지후", "이메일", "오지후이메일"),
    ],
)
def test_the_particle_after_a_word_is_mended(word, following, joined):
    end, words = splice("", word, following, 0)
    assert words + following[end:] == joined
