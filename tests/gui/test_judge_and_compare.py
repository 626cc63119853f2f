import pytest
from PySide6.QtWidgets import QApplication, QWidget

import access
from cases import DRAFT, A, B, case
from judges import (
    FLAGGED,
    LLAMA,
    MISSED,
    PROMISE,
    QWEN,
    label_truly,
    pair_judge,
    rivals,
    set_up_judge,
    vote,
    with_faults,
)
from sendable.gui import ahead_bar
from sendable.store.cases import id_of
from servers import verdict


@pytest.fixture
def at(launch, monkeypatch):
    # On a slow machine the background judge would read the drafts before the test clicks.
    monkeypatch.setattr(ahead_bar, "TICK_MS", 3_600_000)

    def open_screen(name, tab=0, **who):
        app = launch(**who)
        app.window.go_to(name)
        app.settle()
        return turn(app, tab)

    return open_screen


def turn(app, tab):
    app.page.tabs.setCurrentIndex(tab)
    app.settle()
    return app


def words(chart):
    return [mark.words for mark in chart.marks]


def test_findings_and_verdict_are_in_no_widget_until_the_label(cli, workspace, server, at, clock):
    cli.bring(case(draft=DRAFT + FLAGGED + " 결제에는 아무 문제가 없습니다.", cause="unexplained"))
    set_up_judge(workspace, server)
    server.answer = pair_judge(None)
    cli("judge", "run")
    app = at("judge", 1)
    app.press("Ctrl+Return")
    assert FLAGGED not in app.all_text()
    app.click("Show them")
    hidden = ("The facts do not support it.", "This states a cause", "The facts don't show", "model-x")
    assert FLAGGED in app.visible_text()
    assert [text for text in hidden if text in app.all_text()] == app.page.labelling.text.extraSelections() == []
    app.press("F2")
    assert "Read the draft first" in app.visible_text()
    clock.wait()
    app.press("F2", "F3")
    assert (
        "Label: Fault\nJudge: Fault · “보상” · The facts do not support it.\nCoded check: Fault" in app.visible_text()
    )
    assert access.problems(app.front, "en") == []
    app.press("Ctrl+Return")
    assert "No draft is left" in app.visible_text()
    assert "1 label on a random sample" in turn(app, 0).visible_text()


def test_the_judge_reads_what_was_labelled_before_it_came(cli, workspace, server, at):
    cli.bring(*with_faults(10, lambda at: {0: FLAGGED, 1: MISSED}.get(at, "")))
    label_truly(workspace, 10)
    assert "No judge is set up" in at("judge").visible_text()
    set_up_judge(workspace, server)
    server.answer = pair_judge(lambda *_: "left")
    app = at("judge")
    app.click("Have the judge read 10 labelled drafts")
    card = app.page.figures.of_judge
    assert "Recall: 50% (9% – 91%) · n=2" in words(card.chart)
    assert "People: fault, Not flagged: missed 1" in words(card.table)
    assert "more labels are needed" in card.trust.text()
    assert access.problems(app.front, "en") == []
    app.click("1 disagreement")
    assert MISSED in app.visible_text()
    turn(app, 3).click("Run the probe")
    assert "A fault: swapping the order changed its pick in 100%" in app.visible_text()


def test_an_outside_judge_is_probed_only_after_the_warning(cli, workspace, server, at):
    cli.bring(case())
    set_up_judge(workspace, server, "openai")
    server.answer = pair_judge(lambda *_: "tie", lambda _: verdict())
    app = at("judge", 3)
    app.click("Run the probe")
    assert (app.dialog.windowTitle(), server.asked) == ("This text will leave this machine", [])
    app.click("Send")
    assert "No fault found" in app.visible_text()


def test_nothing_on_the_voting_screen_tells_who_wrote_what(cli, at, clock):
    cli.bring(*rivals([A, B]))
    app = at("compare")
    app.press("Ctrl+Return")
    app.click("Show them")
    page, names = app.page.voting, (LLAMA, QWEN, "built-in template")
    for _ in range(2):
        assert [name for name in names if name in app.all_text()] == []
        left, right = ((it.objectName(), it.size(), it.hasFocus(), it.extraSelections()) for it in page.texts)
        assert left[::2] == right[::2]
        assert abs(left[1].width() - right[1].width()) <= 1
        assert left[3] == right[3] == []
        assert not any(it.toolTip() for it in page.findChildren(QWidget) if it in (*page.texts, *page.titles))
        clock.wait(20)
        app.press("F3")
        for title, box in zip(page.titles, page.texts, strict=True):
            assert {DRAFT: LLAMA, DRAFT + PROMISE: QWEN}.get(box.toPlainText(), names[2]) in title.text()
        app.press("Ctrl+Return")


def test_a_reviewer_votes_by_keyboard_and_the_reason_is_kept_on_leaving(cli, workspace, at, clock):
    cli.bring(case(A), case(B))
    assert "No pair is waiting" in at("compare", who="kim").visible_text()
    cli.blind(A, who="kim")
    app = at("compare", who="kim")
    clock.wait(20)
    app.press("F2", "F3", "Alt+2")
    app.type("읽기 쉬워서")
    assert "The authors stay hidden" in app.visible_text()
    assert "model-x" not in app.all_text()
    assert access.problems(app.front, "en") == []
    turn(app, 1)
    assert ("once you finish its review" in app.visible_text(), "model-x" in app.all_text()) == (True, False)
    cli("review", "approve", A, text=DRAFT, who="kim")
    turn(app, 2)
    turn(app, 1)
    assert words(app.page.board.voters) == ["kim · 한국어: 1"]
    assert "Can't tell yet" in app.visible_text()
    stored = app.window.desk.workspace.rows(
        "SELECT winner, seconds, tags, body FROM votes JOIN vote_reasons ON vote_id = votes.id "
        "JOIN texts ON texts.id = note_id"
    )
    assert stored == [("left", 20, '["clear"]', "읽기 쉬워서")]


@pytest.mark.parametrize(("who", "said"), [("kim", "Real values can't leave"), ("lead", "can't be copied from here")])
def test_a_text_in_the_arena_stays_off_the_clipboard(cli, at, who, said):
    cli.bring(case(A))
    cli.blind(A, who="kim")
    cli("arena", "next", "--expose")
    app = at("compare", who=who)
    app.page.voting.texts[0].setFocus()
    app.press("Ctrl+A", "Ctrl+C")
    assert said in app.visible_text()
    assert QApplication.clipboard().text() == ""


def test_the_leaderboard_leads_to_a_bonus(cli, workspace, server, at):
    cli.bring(*rivals(f"K-{n}" for n in range(24)))
    vote(workspace, 24, tags=["next_step"])
    set_up_judge(workspace, server)
    server.answer = pair_judge(lambda *_: "tie")
    app = at("compare", 1)
    assert f"Voters prefer {QWEN}" in app.visible_text()
    assert f"{QWEN}, {LLAMA}: 100% · 8 votes" in words(app.page.board.wins)
    app.click("Ask the judge")
    assert "The judge agrees with 33% of the votes" in app.visible_text()
    assert access.problems(app.front, "en") == []
    turn(app, 2).click("Add to the policy…")
    app.click("Try it on the examples")
    assert "and the other in 0" in app.visible_text()
    assert access.problems(app.front, "en") == []
    app.click("Add")
    assert "No candidates yet" in app.visible_text()
    assert "says_what_happens_next" in app.window.desk.policy.rubric.claims


def test_a_review_asks_for_the_pairs_of_its_own_case(cli, at, clock):
    cli.bring(case(A), *rivals([B]))
    for key in (A, B):
        cli.blind(key, who="kim")
    app = at("judge", who="kim")
    app.window.go_to("compare")
    app.page.vote_on(id_of("", A))
    app.settle()
    assert app.page.voting.case_id == id_of("", A)
    clock.wait(20)
    app.press("F4")
    assert app.button("Go to the review")
    app.press("Ctrl+Return")
    assert "No pair of this case is left" in app.visible_text()
    app.click("Go to the review")
    app.press("Ctrl+8")
    assert app.page.voting.case_id == id_of("", B)
