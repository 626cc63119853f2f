import pytest

from cases import DRAFT, A, B, case, write_jsonl
from sendable.files.policy_folder import POLICIES, default_policy, read_policy


@pytest.fixture
def folder(cli, tmp_path):
    cli("policy", "save", tmp_path / "policy")
    return tmp_path / "policy"


def test_check_gives_a_line_for_each_row_and_needs_no_workspace(cli, workspace, tmp_path):
    bad = "😀 " + DRAFT.replace("2,670원", "2,760원")
    result = cli("check", write_jsonl(tmp_path / "drafts.jsonl", [case(), case(B, draft=bad)]))
    clean, faulty = result.rows
    assert (result.status, clean["id"], clean["findings"], clean["comparable"]) == (1, A, [], 6)
    finding = faulty["findings"][0]
    assert (finding["level"], bad[finding["start"] : finding["end"]], finding["fix"]) == (
        "discard",
        "2,760원",
        "2,670원",
    )
    assert not workspace.exists()


def test_warnings_alone_exit_zero(cli, tmp_path):
    result = cli("check", write_jsonl(tmp_path / "drafts.jsonl", [case(draft="곧 안내드리겠습니다.")]))
    assert result.data["rubric"]["key_facts"] == "fail"


def test_a_saved_policy_reads_back_the_same_and_is_never_overwritten(cli, folder):
    assert read_policy(folder) == default_policy()
    assert cli("policy", "save", folder).status == 2


@pytest.mark.parametrize(
    ("name", "old", "new", "key"),
    [
        ("policy.toml", 'kind = "email"', 'kind = "letter"', "fields.email.kind"),
        ("policy.toml", "confirmed = false", "confirmd = false", "causes.refund_pending.confirmd"),
        ("policy.toml", 'default_cause = "unexplained"', 'default_cause = "luck"', "default_cause"),
        ("glossary.toml", 'term = "PAID"', "term = 3", "glossary.0.term"),
        ("templates.toml", "{{fee}}", "{{fees}}", "templates.ko"),
        ("rubric.toml", "min_length = 40", "min_length = 4000", "rubric.min_length"),
    ],
)
def test_a_broken_policy_is_refused_by_file_and_key(cli, folder, tmp_path, name, old, new, key):
    file = folder / name
    assert old in file.read_text("utf-8")
    file.write_text(file.read_text("utf-8").replace(old, new, 1), "utf-8")
    result = cli("check", write_jsonl(tmp_path / "drafts.jsonl", [case()]), "--policy", folder)
    assert result.status == 2
    assert f"{name}, key “{key}”" in result.err


def test_a_lead_adopts_a_policy_and_old_reviews_keep_theirs(cli, folder):
    cli.bring(case(), case(B, draft=f"{DRAFT} 상담은 오전 9시부터입니다."))
    cli.review(A)
    house = '[house.hours]\nlabel = {ko = "상담", en = "Hours"}\nvalue = {ko = "오전 9시", en = "9 am"}\n'
    (folder / "house.toml").write_text(house, "utf-8")
    assert cli("policy", "use", folder, who="kim").status == 3
    trial = cli("policy", "use", folder, "--dry-run").data
    assert (trial["drafts"], trial["flipped"], trial["now_pass"]) == (2, 1, {"numbers": 1})
    assert "hours" not in cli("review", "show", B).data["facts"]
    cli("policy", "use", folder)
    assert cli.review(B)["approved_as"] == "as_is"
    assert [row["policy_version"] for row in cli.exported()] == [default_policy().version, trial["version"]]


def test_another_jobs_policy_needs_its_own_workspace(cli, tmp_path):
    cli.bring(case())
    assert "Use a new workspace" in cli("policy", "use", POLICIES / "delivery").err
    cli.workspace = tmp_path / "parcels.sendable"
    assert cli("policy", "use", POLICIES / "delivery").status == 0
    cli.bring({"id": A, "order_id": "P-1", "지연 사유": "기상 악화", "expected_on": "2026-03-12"})
    assert cli.review(A)["facts"]["cause"] == "weather"
    assert "{{expected_on}}" in cli("outside", "prompt", A, "--yes").data["prompt"]
