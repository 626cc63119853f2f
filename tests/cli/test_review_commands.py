import sqlite3

import pytest

from cases import ANSWER, ASKED, DRAFT, MARKER, A, B, C, case
from sendable.language.text import distance

INVENTED = DRAFT.replace("89,000원", "98,000원")
JARGON = DRAFT.replace("결제대행사", "PG사")


def test_a_review_goes_from_facts_to_approval(cli):
    cli.bring(case())
    shown = cli("review", "show", A).data
    assert (shown["stage"], shown["facts"]["difference"], "draft" in shown) == ("blind", "2670", False)
    revealed = cli.blind(A)
    assert (revealed["stage"], revealed["draft"]) == ("revealed", DRAFT)
    assert "model-x" not in cli("review", "show", A).out
    final = DRAFT + " 궁금하신 점은 문의해 주세요."
    done = cli("review", "approve", A, "--tag", "tone", text=final).data
    assert done["edit_rate"] == pytest.approx(17 / len(final))
    assert done["blind_distance"] == distance(DRAFT, ANSWER)
    assert (done["stage"], done["approved_as"], done["model"]) == ("done", "edited", "model-x")


@pytest.mark.parametrize(
    ("final", "approved_as"),
    [
        (DRAFT.replace(" ", "  "), "as_is"),
        (ANSWER, "own_answer"),
        ("안녕하세요. 문의하신 건은 저희가 부담하는 비용이라 따로 신경 쓰실 일이 없습니다.", "rewritten"),
    ],
)
def test_an_approval_is_classed_by_its_distances(cli, final, approved_as):
    cli.bring(case())
    assert cli.review(A, final)["approved_as"] == approved_as


def test_steps_out_of_order_are_refused(cli):
    cli.bring(case())
    assert cli("review", "approve", A, text=DRAFT).status == 3
    assert cli("review", "reopen", A).status == 3
    cli.blind(A)
    assert cli("review", "blind", A, text=ANSWER).status == 3
    assert cli("review", "cause", A, "duplicate").status == 3
    assert cli("review", "send", A).status == 3
    assert cli("review", "approve", A, text=DRAFT).status == 0
    assert cli("review", "approve", A, text=DRAFT).status == 3
    assert cli("review", "show", "no-such-case").status == 2


@pytest.mark.parametrize(
    "text", ["", " \n", "ok", "ㅇㅇㅇㅇ ㅋㅋㅋㅋ ㅎㅎㅎㅎ", "asdf asdf asdf", "1234 5678 9012", "가 " * 9000]
)
def test_a_token_or_oversized_answer_reveals_nothing(cli, text):
    cli.bring(case())
    assert cli("review", "blind", A, text=text).status == 2
    assert cli("review", "show", A).data["stage"] == "blind"


def test_a_draft_stays_behind_the_door(cli, tmp_path):
    cli.bring(case(draft=f"{DRAFT} {MARKER}"), case(B, draft=f"{DRAFT} {MARKER}"))

    def everything_for(who):
        commands = [("review", "show", A), ("queue", "--status", "all"), ("queue", "--search", MARKER), ("draft",)]
        commands += [("review", "approve", A), ("review", "send", A), ("review", "look", A)]
        results = [cli(*words, who=who, text=DRAFT, as_json=as_json) for words in commands for as_json in (0, 1)]
        return str([results, cli.exported(who=who), cli.exported("--notices", who=who)])

    assert MARKER not in everything_for("lead")
    assert MARKER not in cli("review", "close", B, "--reason", "not needed").out
    assert MARKER not in str(cli.exported())
    assert MARKER in cli.review(A, who="kim")["approved_text"]
    assert MARKER not in everything_for("lee")
    assert cli("queue", "--status", "all", "--search", MARKER).rows == []


def test_a_leads_export_or_look_is_an_exposure(cli):
    cli.bring(case(), case(B), case(C))
    cli.review(A, who="kim")
    cli.exported()
    cli.review(B, who="kim")
    assert cli("review", "look", B).data["draft"] == DRAFT
    assert cli("review", "show", A).data["stage"] == "blind"
    for key in (A, B, C):
        cli.review(key)
    assert {row["id"]: row["blind"] for row in cli.exported() if row["reviewer"] == "lead"} == {
        A: False,
        B: False,
        C: True,
    }


@pytest.mark.parametrize(
    "statement",
    [
        "UPDATE blind_answers SET seconds = 1",
        "DELETE FROM blind_answers",
        "REPLACE INTO blind_answers SELECT * FROM blind_answers",
        "UPDATE texts SET body = 'other' WHERE id IN (SELECT text_id FROM blind_answers)",
        "UPDATE texts SET body = NULL WHERE id IN (SELECT text_id FROM blind_answers)",
        "DELETE FROM texts WHERE id IN (SELECT text_id FROM blind_answers)",
        "REPLACE INTO texts SELECT id, case_id, 'other' FROM texts",
        "DELETE FROM outcomes",
    ],
)
def test_the_database_refuses_to_change_what_people_did(cli, workspace, statement):
    cli.bring(case())
    cli.review(A)
    connection = sqlite3.connect(workspace)
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        connection.execute(statement)
    connection.close()


def test_a_blocking_finding_needs_a_fix_or_a_waiver(cli):
    cli.bring(case(draft=JARGON))
    assert cli.blind(A)["draft"] == JARGON
    blocked = cli("review", "approve", A, text=JARGON)
    assert (blocked.status, [finding["text"] for finding in blocked.rows[0]["findings"]]) == (1, ["PG사"])
    assert cli("review", "approve", A, "--waive", " ", text=JARGON).status == 2
    assert cli("review", "approve", A, "--waive", "the customer used it", text=JARGON).status == 0
    assert cli.exported()[0]["waivers"] == "terms: PG사 — the customer used it"


def test_a_warning_never_blocks(cli):
    cli.bring(case())
    assert cli.review(A, "고객님, 안녕하세요. 곧 다시 안내드리겠습니다.")["stage"] == "done"
    assert "key_facts" in cli.exported()[0]["final_findings"]


def test_a_discarded_draft_is_readable_but_never_offered(cli):
    cli.bring(case(draft=INVENTED))
    revealed = cli.blind(A)
    assert revealed["draft"] == ANSWER
    assert [(it["text"], it["discarded"]) for it in revealed["drafts"]] == [(INVENTED, True)]
    assert cli("review", "approve", A, text=INVENTED).status == 1
    assert cli("review", "approve", A, text=DRAFT).data["edit_rate"] == 1


def test_every_draft_shown_gets_a_result(cli, workspace):
    other = DRAFT.replace("한서윤 고객님,", "안녕하세요.")
    cli.bring(case(draft=INVENTED, model="m1"), case(model="m2"), case(draft=other, model="m3"))
    assert cli.blind(A)["draft"] == DRAFT
    assert cli("review", "approve", A, "--draft", "A", text=other).status == 2
    assert cli("review", "approve", A, "--draft", "c", text=other).data["model"] == "m3"
    connection = sqlite3.connect(workspace)
    sql = "SELECT model, result, edit_rate FROM draft_results JOIN drafts ON id = draft_id ORDER BY model"
    assert connection.execute(sql).fetchall() == [
        ("m1", "discarded", 1),
        ("m2", "not_chosen", None),
        ("m3", "as_is", 0),
    ]
    connection.close()


def test_a_case_without_a_draft_gets_the_templates(cli):
    cli.bring(case(draft=None, model=None), case(B, draft=None, model=None))
    revealed = cli.blind(A)
    assert revealed["drafts"][0]["template"]
    assert "2,670원" in revealed["draft"]
    assert cli("review", "approve", A, text=revealed["draft"]).data["model"] == "template"
    assert [cli("draft").data["drafted"] for _ in range(2)] == [1, 0]


def test_an_added_fact_supports_the_figure(cli):
    cli.bring(case())
    cli.blind(A)
    final = f"{DRAFT} 영수증은 3~5 영업일 안에 보내 드립니다."
    assert cli("review", "approve", A, text=final).status == 1
    assert cli("review", "fact", A, "fee", "1원", "--from", "me").status == 2
    assert cli("review", "fact", A, "영수증 발송", "3~5 영업일", "--from", "재무팀").data["draft"] == DRAFT
    assert cli("review", "approve", A, text=final).status == 0
    (row,) = cli.exported()
    assert (row["영수증 발송"], row["blind"], row["model"]) == ("3~5 영업일", True, "model-x")


def test_a_corrected_cause_sets_the_draft_aside_and_survives_a_repeat(cli):
    cli.bring(case())
    assert cli("review", "cause", A, "unexplained").data["facts"]["cause"] == "unexplained"
    assert cli.bring(case())["unchanged"] == 1
    assert cli.review(A)["model"] == "template"
    assert [(row["cause"], row["cause_stood"]) for row in cli.exported()] == [("unexplained", False)]


def test_the_opinion_comes_before_any_finding(cli):
    cli.bring(case(ASKED, draft=JARGON), case())
    revealed = cli.blind(ASKED)
    assert (revealed["draft"], "drafts" in revealed) == (JARGON, False)
    assert cli("review", "label", ASKED, "no").data["drafts"][0]["findings"]
    assert cli("review", "label", ASKED, "yes").status == 3
    cli("review", "approve", ASKED, text=DRAFT)
    assert cli.exported()[0]["unsupported_claim"] is False
    cli.blind(ASKED, who="kim")
    assert cli("review", "approve", ASKED, text=JARGON, who="kim").status == 1
    assert cli("review", "label", ASKED, "yes", who="kim").status == 3


def test_new_facts_leave_the_review_as_it_was_and_hold_its_notice(cli):
    cli.bring(case())
    cli.review(A)
    (before,) = cli.exported()
    assert cli.bring(case(ledger_amount="90000", fee="3670", draft=None))["updated"] == 1
    assert cli.exported() == [before | {"stale": True}]
    assert cli.exported("--notices") == []
    assert [row["id"] for row in cli("queue").rows] == [A]
    again = cli("review", "show", A).data
    assert (again["stage"], "3,670원" in again["draft"]) == ("revealed", True)
    cli("review", "approve", A, text=again["draft"])
    assert [(row["fee"], row["blind"]) for row in cli.exported()] == [("2670", True), ("3670", False)]


def test_reopening_appends_and_takes_the_notice_back(cli, workspace):
    cli.bring(case())
    cli.review(A)
    assert cli("review", "reopen", A).data["stage"] == "revealed"
    assert cli.exported() == cli.exported("--notices") == []
    cli("review", "approve", A, text=ANSWER)
    assert [row["approved_text"] for row in cli.exported()] == [ANSWER]
    connection = sqlite3.connect(workspace)
    assert [kind for (kind,) in connection.execute("SELECT kind FROM outcomes")] == ["approved", "reopened", "approved"]
    connection.close()


def test_the_first_approval_is_the_notice_unless_the_lead_picks_another(cli):
    cli.bring(case())
    cli.review(A, who="kim")
    cli.review(A, ANSWER, who="lee")
    assert cli("review", "send", A, who="lee").status == 3
    assert [row["notice"] for row in cli("review", "look", A).rows] == [True, False]
    assert [row["notice"] for row in cli("review", "look", A, "--pick", "Lee").rows] == [False, True]
    assert cli("review", "send", A, who="lee").data["text"] == ANSWER
    assert cli.exported("--notices") == []


def test_an_escalation_holds_the_notice_until_a_lead_decides(cli):
    cli.bring(case())
    cli("review", "escalate", A, "--reason", "angry customer", who="lee")
    cli.review(A, who="kim")
    assert [row["id"] for row in cli("queue", "--status", "escalated").rows] == [A]
    assert cli.exported("--notices") == []
    cli("review", "look", A, "--pick", "kim")
    assert [row["approved_text"] for row in cli.exported("--notices")] == [DRAFT]


def test_only_a_lead_names_leads_and_one_always_remains(cli):
    cli.bring(case())
    assert cli("people", "--lead", "kim", who="kim").status == 3
    assert cli("people", "--not-lead", "lead").status == 3
    assert cli("people", "--lead", "Kim").rows == [{"name": "Kim", "lead": True}, {"name": "lead", "lead": True}]
    assert cli("people", "--not-lead", "lead", who="kim").rows[1] == {"name": "lead", "lead": False}


def test_no_later_approval_overrides_a_leads_closing(cli):
    cli.bring(case())
    cli("review", "close", A, "--reason", "do not contact")
    assert cli.review(A, who="kim")["status"] == "closed"
    assert cli.exported("--notices") == []


def test_a_draft_that_new_facts_replaced_still_gets_a_result(cli, workspace):
    cli.bring(case(draft=INVENTED, model="m1"), case(model="m2"))
    cli.blind(A)
    cli.bring(case(note="new", model="m3"))
    cli("review", "approve", A, text=DRAFT)
    connection = sqlite3.connect(workspace)
    sql = "SELECT result FROM draft_results JOIN drafts ON id = draft_id ORDER BY model"
    assert connection.execute(sql).fetchall() == [("discarded",), ("stale",), ("as_is",)]
    connection.close()
