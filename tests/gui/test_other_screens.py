import gzip
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import (
    QApplication,
)

import access
from cases import ANSWER, ASKED, DRAFT, A, B, case, read_jsonl
from sendable.gui import app as gui_app
from sendable.gui.jobs import Job
from sendable.workflows.desk import Desk

FILE = '정산 차이\n\n접수번호,고객명,청구액,결제일\nK-1,한서윤,"89,000원",01/02/2026\n'


def drop(app, file):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(file))])
    app.window.dropEvent(QDropEvent(QPointF(), Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier))
    app.settle()


def test_the_first_screen_offers_the_sample_which_stays_apart(launch):
    app = launch(who=None)
    app.type("민지")
    app.click("Try the sample")
    assert "44 of 79 done" in app.visible_text()
    app.click("Leave the sample")
    assert "Try the sample" in app.visible_text()


def test_a_dropped_file_is_previewed_corrected_and_remembered(cli, launch, tmp_path):
    (file := tmp_path / "day.csv").write_text(FILE, "cp949")
    app = launch(who=None)
    drop(app, file)
    assert "row 4, column “결제일”" in app.visible_text()
    assert not app.page.bring_button.isEnabled()
    app.choose(app.page.date_order, "dmy")
    app.choose(app.page.columns.boxes[2], "ledger_amount")
    assert cli("queue").rows == []
    app.press("Ctrl+Return")
    values = app.page.view.case.values
    assert (values["ledger_amount"], values["paid_on"], values["customer_name"]) == ("89000", "2026-02-01", "한서윤")
    drop(app, file)
    app.choose(app.page.date_order, "dmy")
    assert "0 new cases · 1 already here" in app.visible_text()


def test_a_cancelled_job_changes_nothing(cli, launch, qtbot):
    cli.bring(case())
    app, finished = launch(), []

    def endless(desk, progress):
        with desk.transaction():
            desk.workspace.set_local("half done", "yes")
            while True:
                progress(1, 2)

    Job(app.page, app.window.desk, "Working", endless, finished.append).start()
    app.click("Cancel")
    assert (finished, app.window.desk.workspace.local("half done"), app.dialog) == ([], None, None)


def test_exporting_reviews_and_notices(cli, launch, pick_file, tmp_path):
    cli.bring(case())
    cli.review(A)
    app = launch()
    app.press("Ctrl+4")
    app.choose(app.page.format, ".jsonl")
    pick_file(tmp_path / "reviews")
    app.press("Ctrl+Return")
    assert read_jsonl(tmp_path / "reviews.jsonl")[0]["customer_name"] == "***"
    pick_file(tmp_path / "reviews.jsonl")
    app.click("Include names")
    app.press("Ctrl+Return")
    assert read_jsonl(tmp_path / "reviews.jsonl")[0]["customer_name"] == "한서윤"
    pick_file(tmp_path / "notices.jsonl")
    app.click("Export notices")
    assert read_jsonl(tmp_path / "notices.jsonl")[0]["approved_text"] == DRAFT
    assert "0 approved notices" in app.visible_text()


def test_language_and_colours_are_kept(cli, launch):
    cli.bring(case())
    app = launch()
    app.press("Ctrl+,")
    app.choose(app.page.general.scheme, "dark")
    app.choose(app.page.general.language, "ko")
    assert "이 고객에게" in launch().visible_text()
    assert QApplication.palette().window().color().lightness() < 60


def test_a_lead_tries_a_policy_change_and_sees_its_flips_before_saving(cli, launch, qtbot):
    cli.bring(case(), case(B, draft=None))
    app = launch()
    app.press("Ctrl+,")
    app.page.tabs.setCurrentIndex(1)
    page = app.page.policy
    page.trial.editor.setFocus()
    app.type(DRAFT)
    assert "Must fix" not in app.visible_text()
    page.tabs.setCurrentWidget(page.glossary)
    app.click("Add a row")
    app.type("수수료")
    app.press("Tab")
    qtbot.waitUntil(lambda: "what to say instead" in app.visible_text())
    page.glossary.grid.item(page.glossary.grid.rowCount() - 1, 1).setText("이용료")
    qtbot.waitUntil(lambda: "Must fix" in app.visible_text())
    app.press("Ctrl+Q")
    assert "Quit without saving?" in app.visible_text()
    app.press("Return", "Ctrl+Return")
    assert "1 of 1 past draft would get another verdict" in app.visible_text()
    app.press("Return", "Ctrl+1")
    app.answer(ANSWER)
    app.click("Use “이용료”")
    assert "이용료 2,670원" in app.step.editor.toPlainText()


def test_each_part_of_the_policy_is_saved_and_an_old_version_comes_back(cli, launch, workspace):
    cli.bring(case())
    app = launch()
    app.press("Ctrl+,")
    app.page.tabs.setCurrentIndex(1)
    page, built_in = app.page.policy, app.window.desk.policy
    assert not page.has_unsaved_edits()
    page.house.fill([["상담 시간", "오전 9시", "", ""]])
    page.phrases.pair.english.append("a new phrase")
    page.examples.pair.english.append("Thank you.")
    page.guideline.longest.setValue(300)
    page.guideline.pair.english.setPlainText("Fix only facts.")
    app.press("Ctrl+Return", "Return")
    with Desk(workspace, "kim") as desk:
        saved = desk.policy
    assert (saved.house["상담_시간"].value.en, saved.rubric.max_length) == ("오전 9시", 300)
    assert next(iter(saved.rubric.words.values())).en[-1] == "a new phrase"
    assert (saved.examples[0].text.en.endswith("Thank you."), saved.guideline.en) == (True, "Fix only facts.")
    app.click("Versions")
    app.press("Down", "Ctrl+Return", "Ctrl+Return", "Return")
    assert app.window.desk.policy == built_in


def test_a_released_workspaces_policy_is_edited_and_restored_with_the_new_causes(launch, workspace):
    saved = Path(__file__).parents[1] / "policies" / "releases" / "0.2.0.sendable.gz"
    workspace.write_bytes(gzip.decompress(saved.read_bytes()))
    app = launch()
    app.press("Ctrl+,")
    app.page.tabs.setCurrentIndex(1)
    page, upgraded = app.page.policy, app.window.desk.policy
    assert "chargeback" in upgraded.causes
    assert not page.has_unsaved_edits()
    page.guideline.longest.setValue(300)
    app.press("Ctrl+Return", "Return")
    assert app.window.desk.policy.rubric.max_length == 300
    app.click("Versions")
    app.press("Down", "Ctrl+Return", "Ctrl+Return", "Return")
    assert app.window.desk.policy == upgraded


def test_an_unexpected_error_logs_no_text(cli, launch, tmp_path):
    cli.bring(case())
    app = launch()
    app.type(ANSWER)
    try:
        raise ValueError(ANSWER)
    except ValueError as error:
        gui_app.report_fault(ValueError, error, error.__traceback__)
    log = (tmp_path / "home" / "errors.log").read_text("utf-8")
    assert ("ValueError" in log, ANSWER in log) == (True, False)
    assert ("Something went wrong" in app.visible_text(), app.step.editor.toPlainText()) == (True, ANSWER)


def tour(app, clock, tmp_path):
    """Visit the steps and dialogs that the sidebar doesn't lead to, yielding at each."""
    yield app.window
    app.answer(ANSWER)
    yield app.window
    app.press("F3")
    for keys in ("Ctrl+K", "Ctrl+E"):
        app.press(keys)
        yield app.dialog
        app.press("Esc")
    app.press("Ctrl+G")
    yield app.window
    app.press("Space")
    yield app.dialog
    app.press("Esc", "Esc")
    yield app.window
    clock.wait()
    for keys in ("Ctrl+Return", "Ctrl+Return"):
        app.press(keys)
        yield app.window
    (file := tmp_path / "day.csv").write_text(FILE, "cp949")
    drop(app, file)
    yield app.window
    app.window.sidebar.person_button.click()
    app.settle()
    yield app.window


@pytest.mark.parametrize("language", ["ko", "en"])
def test_every_step_of_a_review_can_be_used_by_everyone(cli, launch, clock, tmp_path, language):
    cli.bring(case(ASKED))
    app = launch(language=language)
    app.window.resize(*access.ROOM)
    app.settle()
    steps = enumerate(tour(app, clock, tmp_path))
    access.expect_none(f"{at} {it}" for at, front in steps for it in access.problems(front, language, ["lead"]))
