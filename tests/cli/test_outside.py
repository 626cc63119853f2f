import re
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from cases import DRAFT, REPLY, REPLY_FILLED, A, B, case, read_jsonl
from sendable.files.policy_folder import default_policy
from sendable.workflows.sample import SAMPLE_CASES


@pytest.fixture
def log(cli, tmp_path):
    def entries(*options, who="lead"):
        cli("outside", "log", tmp_path / "log.jsonl", *options, who=who)
        return read_jsonl(tmp_path / "log.jsonl")

    return entries


def paste(cli, text, key=A, model="frontier"):
    return cli("outside", "paste", key, "--model", model, text=text)


def stored(workspace, sql):
    with closing(sqlite3.connect(workspace)) as connection:
        return connection.execute(sql).fetchall()


def test_a_prompt_needs_the_blind_answer_and_an_accepted_warning(cli, log):
    cli.bring(case())
    assert cli("outside", "prompt", A, "--yes")[:2] == paste(cli, REPLY)[:2] == (3, "")
    cli.blind(A)
    assert (cli("outside", "prompt", A)[:2], log()) == ((3, ""), [])
    printed = cli("outside", "prompt", A, "--yes", as_json=False)
    assert "will leave this machine" in printed.err
    assert [value for value in case().values() if len(value) > 3 and value in printed.out] == []
    assert [(it["person"], it["id"], it["destination"], it["text"] + "\n") for it in log()] == [
        ("lead", A, "output", printed.out)
    ]


def test_real_values_need_the_leads_switch_and_a_tick(cli, log):
    cli.bring(case(note="secret", status="PAID"))
    cli.blind(A, who="kim")
    real = ("outside", "prompt", A, "--yes", "--real", "customer_name")
    assert cli(*real, who="kim").status == cli("outside", "values", "allow", who="kim").status == 3
    cli("outside", "values", "allow")
    assert "한서윤" not in cli(*real[:4], who="kim").out
    assert [cli(*real[:5], name, who="kim").status for name in ("note", "status")] == [2, 2]
    result = cli(*real, who="kim")
    assert ("한서윤" in result.out, "한서윤" in result.err, "2,670" in result.out) == (True, True, False)
    assert ["한서윤" in log(*options)[0]["text"] for options in ((), ("--personal",))] == [False, True]
    assert log(who="lee") == []


def test_a_pasted_reply_becomes_the_draft_to_edit(cli, workspace):
    cli.bring(case())
    cli.blind(A)
    data = paste(cli, REPLY).data
    assert (data["text"], data["findings"], data["comparable"]) == (REPLY_FILLED, [], 6)
    assert paste(cli, REPLY).data["letter"] == "B"
    assert cli("review", "show", A).data["draft"] == REPLY_FILLED
    assert "{{fee}}" in cli("outside", "wording", A, "--yes").data["text"]
    assert cli("review", "approve", A, text=REPLY_FILLED).data["model"] == "frontier"
    results = stored(workspace, "SELECT model, prompt_version, result FROM draft_results JOIN drafts ON id = draft_id")
    assert results == [("model-x", None, "not_chosen"), ("frontier", default_policy().prompt_version, "as_is")]
    assert stored(workspace, "SELECT body FROM replies JOIN texts ON texts.id = raw_id") == [(REPLY,)]


@pytest.mark.parametrize(
    ("old", "new", "level"), [("{{fee}}원", "3,000원", "discard"), ("{{paid_on}}", "{{refund_on}}", "block")]
)
def test_a_reply_is_checked_like_any_draft(cli, old, new, level):
    cli.bring(case())
    cli.blind(A)
    result = paste(cli, REPLY.replace(old, new))
    assert (result.status, result.rows[0]["findings"][0]["level"]) == (1, level)
    assert (cli("review", "show", A).data["draft"] == DRAFT) == (level == "discard")


def test_a_reply_that_is_none_stores_nothing(cli, workspace):
    cli.bring(case())
    cli.blind(A)
    prompt = cli("outside", "prompt", A, "--yes").data["prompt"]
    before = workspace.read_bytes()
    bad = {
        " \n": "empty",
        "<notice> </notice>": "empty",
        prompt: "That is the prompt",
        "가 " * 40_000: "over the limit",
    }
    for text, message in bad.items():
        result = paste(cli, text)
        assert (result.status, message in result.err) == (2, True)
    assert paste(cli, REPLY, model="template").status == 2
    assert workspace.read_bytes() == before


def test_one_reply_pasted_for_two_cases_is_one_reply(cli, workspace):
    cli.bring(case(), case(B, customer_name="오지후", fee="100"))
    for key in (A, B):
        cli.blind(key)
        paste(cli, REPLY, key)
    assert stored(workspace, "SELECT count(*), count(DISTINCT reply_id) FROM drafts WHERE origin = 'paste'") == [(2, 1)]


def test_a_reply_with_real_values_in_it_counts_as_real_values(cli):
    cli.bring(case())
    cli.blind(A)
    assert paste(cli, DRAFT).status == 0
    assert cli("outside", "wording", A, "--yes")[:2] == (3, "")


def test_replies_written_from_the_prompt_alone_paste_back_clean(cli):
    cli("import", SAMPLE_CASES)
    replies = read_jsonl(Path(__file__).parents[1] / "corpora" / "replies.jsonl")
    shapes = {
        (facts["lang"], facts["cause"]) for key in {it["case"] for it in replies} for facts in [cli.blind(key)["facts"]]
    }
    causes_without_replies = {"full_cancel", "refund_pending", "chargeback"}
    assert len(shapes) == 2 * len(default_policy().causes.keys() - causes_without_replies)
    left_over = re.compile(r"[*`{}<>\\]|원 ?원|\$\$|[€£]\$|\$[€£]|\d (?:USD|dollars)|\((?:가|를|는|과|와|으)\)")
    for reply in replies:
        data = paste(cli, reply["reply"], reply["case"], reply["style"]).data
        assert (left_over.findall(data["text"]), data["rubric"]["key_facts"]) == ([], "pass")
