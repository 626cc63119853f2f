"""What a lead may write in a policy's rubric, and that no text or word list breaks the grader."""

import json
import shutil
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sendable.checks.numbers import tie_figures
from sendable.checks.rubric import ITEMS, Rubric
from sendable.checks.rubric.lexicon import Lexicon
from sendable.domain.errors import BadInputError
from sendable.domain.facts import facts_from
from sendable.domain.label import Label
from sendable.domain.limits import MAX_TEXT
from sendable.domain.rubric_rules import RubricRules, WordClass
from sendable.files.policy_folder import POLICIES, default_policy, read_policy

POLICY = default_policy()
RUBRIC = Rubric(POLICY)
CASE = {"order_id": "AB-55120", "paid_on": "2026-04-07", "ledger_amount": "80000", "gateway_amount": "77600"}
ABOUT = Label("시험", "A test")


def grade(rubric, text, **values):
    facts = facts_from(CASE | values, POLICY)
    return rubric.grade(text, facts, tie_figures(text, facts))


def with_rules(**changes):
    return Rubric(replace(POLICY, rubric=replace(POLICY.rubric, **changes)))


@pytest.mark.parametrize(
    ("entry", "text", "matches"),
    [
        ("fee", "fee", True),
        ("Fee", "fee's", True),
        ("fee", "feel", False),
        ("refund*", "refunded", True),
        ("*n't", "won't", True),
        ("toll, levy", "levy", True),
        ("look* into", "looked into", True),
        ("look* into", "looked right into", False),
        ("re-bill", "re bill", True),
        ("수수료", "결제수수료는", True),
        ("돈", "사돈", False),
        ("돈*", "돈은", True),
        ("*는지", "없는지", True),
        ("*는지", "없는지도", False),
        ("시간 걸리다", "시간이 걸렸습니다", True),
        ("돌려 드리다", "돌려드립니다", True),
        ("모르다", "몰랐어요", True),
        ("확인하다", "확인했습니다", True),
        ("돌려받다", "돌려받으실", True),
        ("a.*", "abc", False),
        ("*", "anything", False),
    ],
)
def test_what_an_entry_matches(entry, text, matches):
    lang = "en" if text.isascii() else "ko"
    lexicon = Lexicon({"tried": WordClass(ABOUT, [entry], [entry])}, lang)
    assert any("tried" in tag for tag in lexicon.tag(tuple(text.split()))) is matches


@pytest.mark.parametrize(("hides", "expected"), [(True, {"long"}), (False, {"long", "short"})])
@pytest.mark.parametrize(("lang", "words"), [("en", ("payment", "provider")), ("ko", ("결제대행사는",))])
def test_only_a_hiding_class_hides_the_entries_inside_its_own(hides, expected, lang, words):
    classes = {
        "short": WordClass(ABOUT, ["결제"], ["payment"]),
        "long": WordClass(ABOUT, ["결제대행사"], ["payment provider"], hides),
    }
    assert Lexicon(classes, lang).tag(words)[0] == expected


def test_a_word_added_to_a_class_changes_the_marks():
    text = "The difference is a toll."
    words = POLICY.rubric.words | {"fee": WordClass(ABOUT, en=["toll"])}
    assert grade(RUBRIC, text, cause="fee", lang="en")[0]["explains"] == "fail"
    assert grade(with_rules(words=words), text, cause="fee", lang="en")[0]["explains"] == "pass"


def test_a_promise_can_be_limited_to_some_causes():
    claims = POLICY.rubric.claims
    rubric = with_rules(claims=claims | {"no_further_charge": replace(claims["no_further_charge"], causes=["fee"])})
    assert grade(rubric, "추가 청구는 없습니다.", cause="fee")[2] == ["no_further_charge"]
    assert grade(rubric, "추가 청구는 없습니다.", cause="duplicate")[2] == []


def test_an_item_without_rules_does_not_apply():
    marks = grade(Rubric(replace(POLICY, rubric=RubricRules())), "안녕하세요.", cause="fee")[0]
    assert [item for item, mark in marks.items() if mark == "n/a"] == ["roles", "explains", "impact"]


@pytest.mark.parametrize(
    ("old", "new", "key"),
    [
        ("named_by = ['order_id'", "named_by = ['order'", "rubric.named_by"),
        ("words = ['arrive']", "words = ['land']", "rubric.roles.expected_on.words"),
        ("facts = ['ordered_on']", "facts = ['order_id']", "rubric.roles.ordered_on.facts"),
        ("causes = ['weather']", "causes = ['rain']", "rubric.claims.weather.causes"),
        ("'!cancel + free'", "'!cancel + gratis'", "rubric.claims.free_cancellation.when.0"),
        ("'!cancel + free'", "'- cancel'", "rubric.claims.free_cancellation.when.0"),
        ("'!cancel + free'", "''", "rubric.claims.free_cancellation.when.0"),
    ],
)
def test_a_broken_rule_is_refused_by_file_and_key(tmp_path, old, new, key):
    file = shutil.copytree(POLICIES / "delivery", tmp_path / "policy") / "rubric.toml"
    file.write_text(file.read_text("utf-8").replace(old, new), "utf-8")
    with pytest.raises(BadInputError, match=f"rubric.toml, key “{key}”"):
        read_policy(file.parent)


PIECES = [
    *("80,000원", "₩2,400", "4월 7일", "April 7", "AB-55120", "\ue000", "İ", "**", "e.g.", " - ", "? No"),
    *".,?]\n:—'은에의로",
    *("수수료", "환불", "없는지", "되면", "않", "지만", "결제하신", "했다", "안내문을", "네"),
    *("fee", "refund", "not", "if", "but", "is", "of", "on", "your", "because", "paid", "sure", "lol"),
]
texts = st.one_of(
    st.text(max_size=80),
    st.tuples(st.sampled_from(["", " "]), st.lists(st.sampled_from(PIECES), max_size=25)).map(
        lambda t: t[0].join(t[1])
    ),
)


def assert_well_formed(text, graded):
    marks, findings, _ = graded
    assert list(marks) == list(ITEMS)
    assert {finding.check for finding in findings} == {item for item, mark in marks.items() if mark == "fail"}
    for finding in findings:
        assert 0 <= finding.start <= finding.end <= len(text)
        assert (finding.level, finding.text) == ("warn", text[finding.start : finding.end])


@settings(max_examples=400)
@given(texts, st.sampled_from(list(POLICY.causes)), st.sampled_from(["ko", "en"]))
def test_any_text_is_graded_with_a_finding_for_each_failure(text, cause, lang):
    assert_well_formed(text, grade(RUBRIC, text, cause=cause, lang=lang))


@settings(max_examples=15)
@given(texts, st.sampled_from(["fee", "unexplained"]), st.sampled_from(["ko", "en"]))
def test_a_text_at_the_size_limit_is_graded(piece, cause, lang):
    text = ((piece or " ") * MAX_TEXT)[:MAX_TEXT]
    assert_well_formed(text, grade(RUBRIC, text, cause=cause, lang=lang))


@given(st.lists(st.text(max_size=12) | st.text("*, 다르하가a'(\\", max_size=8), max_size=5), texts)
def test_any_entries_are_safe(entries, text):
    rubric = with_rules(words={name: WordClass(ABOUT, entries, entries) for name in ("not", "fee", "rude")})
    assert_well_formed(text, grade(rubric, text, cause="fee"))


def test_the_labelled_examples_are_graded_as_labelled():
    lines = (Path(__file__).parents[1] / "corpora" / "checks.jsonl").read_text("utf-8").splitlines()
    wrong = []
    for row in map(json.loads, lines):
        label, text = row.pop("label"), row.pop("draft")
        if label["check"] in (*ITEMS, "no_further_charge"):
            facts = facts_from({name: value for name, value in row.items() if name != "id"}, POLICY)
            marks, _, bonuses = RUBRIC.grade(text, facts, tie_figures(text, facts))
            if (marks.get(label["check"]) == "fail" or label["check"] in bonuses) != label["fires"]:
                wrong.append(text)
    assert wrong == []
