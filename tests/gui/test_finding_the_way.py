"""The first screen, the sidebar, and what points from one screen to the next."""

import pytest

from cases import ANSWER, DRAFT, KEYS, A, B, case
from sendable.workflows import sample
from teams import PHRASE, seal_quickly, station


def offered(app):
    return {name for name, made in app.window.sidebar.buttons.items() if made.isVisible()}


def test_only_a_lead_is_offered_a_leads_screens(cli, launch):
    cli.bring(case())
    to_a_lead, app = offered(launch()), launch("kim")
    assert to_a_lead - offered(app) == {"reports", "models", "judge"}
    app.press("Ctrl+5")
    assert app.window.current == "review"
    app.press("Ctrl+,")
    assert not app.page.tabs.isTabVisible(app.page.tabs.indexOf(app.page.models))
    cli("people", "--lead", "kim")
    app.press("Ctrl+1", "Ctrl+5")
    assert (app.window.current, app.window.sidebar.person_button.text()) == ("reports", "kim\nLead")


def test_a_typed_name_outlives_a_change_of_language(launch):
    app = launch(who=None)
    app.type("민지")
    app.click("한국어")
    assert app.page.name.currentText() == "민지"


@pytest.mark.parametrize(("language", "practise"), [("en", "Try the sample"), ("ko", "샘플")])
def test_a_newcomer_to_a_busy_workspace_can_practise_in_their_language(cli, launch, workspace, language, practise):
    cli.bring(case())
    app = launch(who=None, language=language)
    app.click(practise)
    assert app.page.view.facts.lang == language
    app.window.sidebar.person_button.click()
    app.settle()
    app.click(app.window.sidebar.leave_button.text())
    assert app.window.desk.workspace.path == workspace
    assert [row["id"] for row in cli("queue").rows] == [A]


@pytest.mark.parametrize("side", [0, 1])
def test_one_file_of_a_day_is_pointed_to_reconciling(cli, launch, side):
    app = launch()
    app.press("Ctrl+Return")
    app.page.open_file(sample.SAMPLE_CASES)
    app.settle()
    assert "Is this a ledger" not in app.visible_text()
    app.page.open_file(file := sample.FIRST_DAY[0][side])
    app.settle()
    assert "Is this a ledger" in app.visible_text()
    app.press("Space")
    assert app.window.current == "reconcile"
    assert app.page.content.new_run.file_list.view.item(0).text().startswith(file.name)
    assert cli("queue").rows == []


def test_a_layout_once_brought_in_as_cases_is_not_doubted_again(launch):
    app = launch()
    app.press("Ctrl+Return")
    app.page.open_file(sample.FIRST_DAY[0][0])
    app.settle()
    app.press("Ctrl+Return", "Ctrl+3")
    app.page.open_file(sample.NEXT_DAY[0][0])
    app.settle()
    assert "Is this a ledger" not in app.visible_text() and app.page.bring_button.hasFocus()


def test_an_old_search_does_not_hide_what_has_just_come_in(cli, launch):
    cli.bring(case())
    app = launch()
    app.press("Ctrl+F")
    app.type("nobody")
    app.press("Return", "Ctrl+3")
    app.page.open_file(sample.SAMPLE_CASES)
    app.settle()
    app.press("Ctrl+Return")
    assert len(app.page.queue.model.positions) == 31
    assert "30 new" in app.visible_text() and app.step.editor.hasFocus()


def test_an_escalation_tells_each_side_what_comes_next(cli, launch):
    cli.bring(case(), case(B))
    app = launch("kim")
    app.press("Ctrl+E")
    app.answer("The contract is unclear")
    assert "waits for a lead" in app.visible_text()
    app = launch()
    app.choose(app.page.queue.status, "escalated")
    assert "Read why under" in app.visible_text()


def test_a_packets_reviewer_is_led_from_the_first_screen_to_returning_it(cli, launch, tmp_path, monkeypatch):
    seal_quickly(monkeypatch)
    lead = station(cli, "lead")
    lead.bring(case())
    monkeypatch.setenv("SENDABLE_PASSPHRASE", PHRASE)
    lead("packet", "assign", file := tmp_path / "p.sendable-packet", "--to", "kim")
    monkeypatch.setattr("PySide6.QtWidgets.QFileDialog.getOpenFileNames", lambda *_: ([str(file)], ""))
    app = launch("kim")
    app.click("Open packets")
    app.answer(PHRASE)
    assert "reports" not in offered(app)
    app.press("Ctrl+1", "Ctrl+K", "Ctrl+Return", "Ctrl+Return")
    assert "Return your work" in app.visible_text()
    app.press("Ctrl+Return")
    assert app.button("Return my work")


def test_voting_from_a_review_shows_that_case(cli, launch):
    cli.bring(*map(case, KEYS[:6]))
    app = launch()
    for _ in range(6):
        app.answer(ANSWER)
        app.press("Alt+Down")
    for _ in range(4):
        reviewed = app.page.view.case.id
        app.click("Vote blind")
        assert app.page.voting.case_id == reviewed
        app.press("Ctrl+1", "Alt+Down")


def test_three_drafts_side_by_side_stay_within_their_dialog(cli, launch):
    cli.bring(*(case(draft=DRAFT + " 감사합니다." * n, model=f"model-{n}") for n in range(3)))
    app = launch()
    app.answer(ANSWER)
    app.press("Ctrl+Shift+D")
    assert app.dialog.width() >= app.dialog.layout().minimumSize().width()
    assert app.visible_text().count("Edit this draft") == 3
