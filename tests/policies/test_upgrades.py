"""A saved policy is the lead's changes over the built-in one.

The files in `releases/` were saved by those releases and are never made again. In each, the lead made the changes that
`assert_upgraded` lists. The 0.2.0 workspace also has an eval run whose English prompt was reworded.
"""

import gzip
import shutil
import sqlite3
import tarfile
from contextlib import closing
from pathlib import Path

import msgspec
import pytest

from cases import A, B, case
from evals import fee_set
from sendable.domain.policy import Policy
from sendable.files import policy_folder
from sendable.files.policy_folder import POLICIES, default_policy, read_policy
from sendable.workflows import policy_editing
from sendable.workflows.desk import Desk
from teams import PHRASE, hand_over, seal_quickly

RELEASES = Path(__file__).parent / "releases"
SAVED_VERSION = "b6aa5c0da393"
NEW_CAUSES = {"full_cancel", "refund_pending", "chargeback"}
LABEL = {"ko": "반품", "en": "Return"}


def get_policy(cli):
    with Desk(cli.workspace, "lead") as desk:
        return desk.policy


def get_words(policy, word_class):
    return [entry.strip() for line in policy.rubric.words[word_class].ko for entry in line.split(",")]


def edit_toml(file, change):
    data = msgspec.toml.decode(file.read_bytes())
    change(data)
    file.write_bytes(msgspec.toml.encode(data))


def replace_text(file, old, new):
    text = file.read_text("utf-8")
    assert old in text
    file.write_text(text.replace(old, new), "utf-8")


def add_cause(directory, name, sentence="Returned.", **attributes):
    cause = {"label": LABEL, "meaning": LABEL, "confirmed": False} | attributes
    edit_toml(directory / "policy.toml", lambda data: data["causes"].update({name: cause}))
    for lang in ("ko", "en"):
        edit_toml(
            directory / "templates.toml",
            lambda data, lang=lang: data["templates"][lang]["causes"].update({name: [[sentence]]}),
        )


def assert_upgraded(policy):
    assert policy.causes.keys() == default_policy().causes.keys() - {"duplicate"}
    assert policy.fields.keys() == default_policy().fields.keys() - {"batch_id"}
    terms = {term.term for term in policy.glossary}
    assert terms == {term.term for term in default_policy().glossary} - {"webhook"} | {"망취소"}
    assert {*get_words(policy, "refund")} == {*get_words(default_policy(), "refund"), "리펀드"} - {"페이백"}
    assert policy.rubric.max_length == 350
    first, second = policy.templates["ko"].causes["gateway_only"]
    assert (first, second) == (
        default_policy().templates["ko"].causes["gateway_only"][0],
        ["원인을 확인하고 있습니다."],
    )
    assert (policy.examples, policy.rubric.claims) == (default_policy().examples, default_policy().rubric.claims)


@pytest.fixture
def open_release(workspace):
    return lambda release: workspace.write_bytes(gzip.decompress((RELEASES / f"{release}.sendable.gz").read_bytes()))


@pytest.fixture
def old_directory(tmp_path):
    with tarfile.open(RELEASES / "0.2.0-policy.tar.gz") as archive:
        archive.extractall(tmp_path / "old")
    return tmp_path / "old"


@pytest.fixture
def directory(cli, tmp_path):
    assert cli("policy", "save", tmp_path / "policy").status == 0
    return tmp_path / "policy"


@pytest.fixture
def install_next_release(tmp_path, monkeypatch):
    """Return a function that replaces the built-in policies by a later release's."""

    def install():
        payments = shutil.copytree(POLICIES, tmp_path / "next") / "payments"
        field = {"kind": "date", "label": {"ko": "반품일", "en": "Returned on"}}
        edit_toml(payments / "policy.toml", lambda data: data["fields"].update(returned_on=field))
        edit_toml(payments / "policy.toml", lambda data: data["fields"].pop("batch_id"))
        add_cause(payments, "returned", key_figures=["fee", "difference"])
        add_cause(payments, "restocking", "A fee of {{card_last4}}.")
        replace_text(payments / "rubric.toml", "환불, 환급, 반환", "환불, 되갚다, 반환")
        replace_text(payments / "rubric.toml", "min_length = 40", "min_length = 100")
        replace_text(payments / "glossary.toml", '"PG-13"', '"PG-13", "PG-12"')
        replace_text(payments / "policy.toml", "Leave matters of taste.", "Keep the rest.")
        replace_text(payments.parent / "common-words.toml", "'일부, 부분'", "'일부, 부분, 일부분'")
        edit_toml(
            payments / "examples.toml",
            lambda data: data["examples"].append({"cause": "returned", "text": LABEL}),
        )
        monkeypatch.setattr(policy_folder, "POLICIES", payments.parent)

    return install


@pytest.mark.parametrize("release", ["0.1.0", "0.2.0"])
def test_released_workspace_gains_causes_and_keeps_changes_and_history(cli, open_release, release):
    def read_policy_rows():
        with closing(sqlite3.connect(cli.workspace)) as connection:
            return dict(connection.execute("SELECT id, body FROM policies"))

    open_release(release)
    rows = read_policy_rows()
    assert_upgraded(policy := get_policy(cli))
    cli.bring(case("R-1", cause="refund_pending", cancelled_amount="2670", fee=None, draft=None))
    assert "2,670원의 취소가 접수되었으나" in cli.blind("R-1")["draft"]
    cli.review(B)
    assert [row["policy_version"] for row in cli.exported()] == [SAVED_VERSION, policy.version]
    assert rows.items() <= read_policy_rows().items()
    assert [msgspec.json.decode(body, type=Policy).version for body in rows.values()] == list(rows)
    with Desk(cli.workspace, "lead") as desk:
        (adoption,) = policy_editing.history(desk)
        assert policy_editing.saved_version(desk, adoption.version) == policy


def test_released_packet_is_upgraded_with_real_age(cli, monkeypatch):
    monkeypatch.setenv("SENDABLE_PASSPHRASE", PHRASE)
    assert cli("packet", "merge", RELEASES / "0.2.0.packet", who="kim").data
    assert_upgraded(get_policy(cli))


def test_released_directory_gains_causes(cli, old_directory):
    version = cli("policy", "use", old_directory).data["version"]
    assert_upgraded(policy := get_policy(cli))
    assert policy.version == version


def test_prompt_of_a_released_run_is_adopted_with_the_new_examples(cli, open_release):
    open_release("0.2.0")
    assert cli("eval", "adopt", "1").data
    assert_upgraded(policy := get_policy(cli))
    assert policy.prompt.template.en.startswith("You work at our help desk.")


def test_leads_own_definitions_and_aliases_win_over_new_ones(cli, old_directory):
    add_cause(old_directory, "chargeback")
    add_cause(old_directory, "returned", spellings=["전액 환불"])
    field = {"kind": "text", "label": {"ko": "물품", "en": "Goods"}, "headers": ["품목"]}
    edit_toml(old_directory / "policy.toml", lambda data: data.update(fields=data["fields"] | {"goods": field}))
    assert cli("policy", "use", old_directory).data
    cli.bring(case(cause="전액 환불", 품목="니트"))
    facts, policy = cli("review", "show", A).data["facts"], get_policy(cli)
    assert (facts["cause"], facts["goods"]) == ("returned", "니트")
    assert policy.causes.keys() > NEW_CAUSES
    assert "품목" not in policy.fields["product"].headers
    assert (policy.causes["chargeback"].label.en, policy.templates["en"].causes["chargeback"]) == (
        "Return",
        [["Returned."]],
    )


def test_new_templates_skip_a_field_that_the_lead_deleted(cli, old_directory):
    for file in old_directory.iterdir():
        file.write_text(file.read_text("utf-8").replace("cancelled_amount", "voided_amount"), "utf-8")
    assert cli("policy", "use", old_directory).data
    assert "cancelled_amount" not in get_policy(cli).fields
    cli.bring(case(cause="refund_pending", fee=None, draft=None))
    assert cli.review(A)["approved_as"] == "as_is"
    assert "2,670원의 취소가 접수되었으나" in cli.exported()[0]["approved_text"]


@pytest.mark.parametrize("has_base_file", [True, False])
def test_deleting_a_new_cause_is_a_lasting_change(cli, directory, install_next_release, has_base_file):
    replace_text(directory / "rubric.toml", '"chargeback"', '"unexplained"')
    edit_toml(directory / "policy.toml", lambda data: data["causes"].pop("chargeback"))
    edit_toml(
        directory / "examples.toml",
        lambda data: data.update(
            examples=[example for example in data["examples"] if example["cause"] != "chargeback"]
        ),
    )
    if not has_base_file:
        (directory / "base.json").unlink()
    assert cli("policy", "use", directory).data
    assert "chargeback" not in get_policy(cli).causes
    install_next_release()
    assert get_policy(cli).causes.keys() == default_policy().causes.keys() - {"chargeback"}


def test_later_release_merges_entry_by_entry(cli, directory, install_next_release):
    replace_text(directory / "rubric.toml", "환급, 반환, 환입", "환급, 리펀드, 환입")
    replace_text(directory / "rubric.toml", "max_length = 400", "max_length = 90")
    replace_text(directory / "glossary.toml", '"PG-13"', '"PG-13", "PG-15"')
    replace_text(directory / "policy.toml", "Leave matters of taste.", "Ask if unsure.")
    edit_toml(directory / "policy.toml", lambda data: data["fields"].pop("card_last4"))
    assert cli("policy", "use", directory).data
    install_next_release()
    policy = get_policy(cli)
    words = {*get_words(policy, "refund")}
    assert words & {"환불", "환급", "반환", "리펀드", "되갚다"} == {"환불", "리펀드", "되갚다"}
    assert "일부분" in get_words(policy, "part")
    assert next(term.unless for term in policy.glossary if term.term == "PG") == ["PG-13", "PG-15", "PG-12"]
    assert policy.guideline.en.endswith("Ask if unsure.")
    assert (policy.rubric.min_length, policy.rubric.max_length) == (40, 90)
    assert policy.fields.keys() & {"returned_on", "batch_id", "card_last4"} == {"returned_on", "batch_id"}
    # The only template of `restocking` needs the deleted field.
    assert policy.causes.keys() & {"returned", "restocking"} == {"returned"}
    assert read_policy(directory).version == policy.version


def test_rewritten_template_wording_keeps_its_position(old_directory):
    replace_text(old_directory / "templates.toml", "shows this payment, but", "lists this payment, but")
    wordings = read_policy(old_directory).templates["en"].causes["gateway_only"][0]
    expected = default_policy().templates["en"].causes["gateway_only"][0]
    assert wordings == [wording.replace("shows this payment", "lists this payment") for wording in expected]


def test_restored_builtin_policy_follows_later_releases(cli, old_directory, install_next_release):
    assert cli("policy", "use", old_directory).data
    assert cli("policy", "use", POLICIES / "payments").data
    install_next_release()
    assert get_policy(cli) == default_policy()


def test_run_of_this_release_is_adopted_under_a_later_one(cli, directory, install_next_release, tmp_path):
    edit_toml(directory / "examples.toml", lambda data: data["examples"].pop(1))
    assert cli("eval", "run", fee_set(tmp_path, 3), "--policy", directory).data
    install_next_release()
    assert cli("eval", "adopt", "1").data
    assert {example.cause for example in get_policy(cli).examples} & {"fee", "returned"} == {"returned"}


def test_policy_with_its_own_name_is_used_as_it_is(cli, old_directory):
    replace_text(old_directory / "policy.toml", 'name = "payments"', 'name = "../payments"')
    assert cli("policy", "use", old_directory).data
    assert NEW_CAUSES.isdisjoint(get_policy(cli).causes)


@pytest.mark.parametrize("name", ["delivery", "payments"])
def test_another_jobs_policy_gains_no_payment_cause(cli, tmp_path, install_next_release, name):
    directory = shutil.copytree(POLICIES / "delivery", tmp_path / "parcels")
    replace_text(directory / "policy.toml", 'name = "delivery"', f'name = "{name}"')
    assert cli("policy", "use", directory).data
    install_next_release()
    policy = get_policy(cli)
    assert list(policy.causes) == list(read_policy(POLICIES / "delivery").causes)
    assert ("일부분" in get_words(policy, "part")) is (name == "delivery")


def test_reviewer_gets_exactly_the_leads_policy(cli, open_release, install_next_release, monkeypatch):
    monkeypatch.setenv("SENDABLE_PASSPHRASE", PHRASE)
    seal_quickly(monkeypatch)
    open_release("0.2.0")
    leads_policy, reviewer = get_policy(cli), hand_over(cli, "park")
    assert get_policy(reviewer).version == leads_policy.version
    install_next_release()
    assert get_policy(reviewer).version == leads_policy.version != get_policy(cli).version
    cli.bring(case("R-1", cause="returned"))
    packet = cli.workspace.with_name("second-packet")
    assert cli("packet", "assign", packet, "--to", "park").data
    assert reviewer("packet", "merge", packet, who="park").data
    assert get_policy(reviewer).version == get_policy(cli).version


def test_damaged_base_file_is_refused_by_name(cli, directory):
    (directory / "base.json").write_text("{", "utf-8")
    result = cli("policy", "use", directory)
    assert result.status == 2
    assert "base.json is damaged" in result.err
