import json
import re

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QLineEdit, QPushButton, QTableWidget

import access
from cases import ANSWER, case
from sendable.bundled import RESOURCES
from sendable.gui.acting import bind
from sendable.gui.widgets import button, label
from sendable.workflows.preferences import Preferences, load_preferences, save_preferences

SCHEMES = json.loads((RESOURCES / "theme" / "colours.json").read_bytes())
PAGES = ["window", "card", "well"]
TINTS = ["chosen", "good_fill", "warn_fill", "bad_fill"]
# Each colour of text, and all that it is written on.
WRITTEN_ON = {
    "text": PAGES + TINTS,
    "muted": PAGES + TINTS,
    "faint": PAGES,
    "link": [*PAGES, "chosen"],
    **{tone: [*PAGES, "chosen", f"{tone}_fill"] for tone in ("good", "warn", "bad")},
    "on_accent": ["accent", "accent_hover"],
    **{name: ["side", "side_chosen"] for name in ("side_text", "side_strong", "side_good", "side_warn")},
}


def open_sample(launch, language, **preferences):
    save_preferences(Preferences(language, **preferences))
    app = launch(who=None)
    app.type("민지")
    app.window._begin("민지", "sample")
    app.window.resize(*access.ROOM)
    app.settle()
    return app


@pytest.mark.parametrize(("language", "scheme"), [("ko", "dark"), ("en", "light")])
def test_every_screen_and_tab_can_be_used_by_everyone(launch, language, scheme):
    app = open_sample(launch, language, scheme=scheme)
    names = [it for (it,) in app.window.desk.workspace.rows("SELECT model FROM drafts UNION SELECT name FROM people")]
    found = {place: access.problems(app.window, language, names) for place in access.every_screen(app)}
    assert {"review", "reconcile.2", "settings.1.4"} <= found.keys()
    access.expect_none(f"{place} {problem}" for place, problems in found.items() for problem in problems)


def test_no_caption_is_cut_off_at_the_largest_text(launch):
    app = open_sample(launch, "en", text_size=200)
    access.expect_none(f"{place} {it}" for place in access.every_screen(app) for it in access.cut_off(app.window))
    assert app.window.size().toTuple() == access.ROOM
    app.press("Ctrl+1")
    app.wait_until(lambda: app.step.editor.visibleRegion().boundingRect().width() == app.step.editor.width())


def test_the_walk_notices_each_kind_of_fault(cli, launch):
    cli.bring(case())
    app = launch(language="ko")
    pale, squeezed = label("흐린 글"), button("아주 긴 버튼의 이름", print)
    pale.setStyleSheet("color: #aaaaaa")
    squeezed.setFixedSize(40, 800)
    bind(squeezed, "F1", print)
    for fault in (pale, QLineEdit(), QPushButton("Mouse only", focusPolicy=Qt.NoFocus)):
        app.page.queue.layout().insertWidget(0, fault)
    app.page.layout().addWidget(squeezed)
    app.settle()
    kinds = {problem.partition(":")[0] for problem in access.problems(app.window, "ko")}
    assert kinds == {"unnamed", "out_of_reach", "too_big", "cut_off", "unclear_shortcuts", "faint", "in_english"}


@pytest.mark.parametrize("scheme", SCHEMES)
def test_all_text_has_a_contrast_of_4_5_and_every_field_an_outline_of_3(scheme):
    colours = SCHEMES[scheme]
    assert round(access.contrast("#767676", "#ffffff"), 2) == 4.54
    pairs = [(ink, ground, 4.5) for ink, grounds in WRITTEN_ON.items() for ground in grounds]
    pairs += [("outline", ground, 3) for ground in ("window", "card")]
    assert [(ink, on) for ink, on, least in pairs if access.contrast(colours[ink], colours[on]) < least] == []
    style = (RESOURCES / "theme" / "style.qss").read_text("utf-8")
    assert set(re.findall(r"(?:[ {]|selection-)color: \$?([^;]+);", style)) <= WRITTEN_ON.keys()


def test_text_size_changes_by_keys_and_in_settings_and_keeps_the_typing(cli, launch):
    cli.bring(case())
    app = launch()
    usual = app.step.editor.fontMetrics().height()
    app.type(ANSWER)
    app.press("Ctrl++", "Ctrl+=")
    assert (load_preferences().text_size, app.step.editor.toPlainText()) == (130, ANSWER)
    app.press("Ctrl+,")
    app.choose(app.page.general.text_size, "200")
    app.press("Ctrl++", "Ctrl+1")
    assert app.step.editor.fontMetrics().height() == pytest.approx(2 * usual, abs=2)
    app.press(*["Ctrl+-"] * 7)
    assert (load_preferences().text_size, QApplication.font().pixelSize()) == (90, 13)


def sheet(app):
    app.press("F1")
    lists = {
        grid.accessibleName(): {grid.item(at, 0).text(): grid.item(at, 1).text() for at in range(grid.rowCount())}
        for grid in app.dialog.findChildren(QTableWidget)
    }
    assert access.problems(app.dialog, "en") == []
    app.press("Esc")
    return lists


def test_the_shortcut_sheet_shows_what_the_keys_do_now(cli, launch):
    cli.bring(case())
    app = launch()
    app.page.layout().addWidget(button("R&D", print, keys="F9"))
    before = sheet(app)
    assert {"F9": "R&D", "Alt+↓": "Next case"}.items() <= before["Here"].items()
    assert {"Ctrl+1": "Review", "Ctrl++": "Larger text"}.items() <= before["On every screen"].items()
    app.answer(ANSWER)
    assert sheet(app)["Here"]["Ctrl+Enter"] != before["Here"]["Ctrl+Enter"]
    app.press("Ctrl+,")
    assert "F9" not in str(sheet(app))
