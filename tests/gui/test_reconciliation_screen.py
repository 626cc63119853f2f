import threading

import openpyxl
import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog, QTableView, QWidget

import access
from cafe24_shop import write_shop_day
from cases import ANSWER
from days import AS_OF, LEDGER, SETTLEMENT, found, make_day, read_csv, small_day, write_csv
from sendable.language.translate import tr
from sendable.reconciliation.engine.connection import Connection
from sendable.reconciliation.schemas import MAX_LISTED_ROWS
from workbooks import encrypt_xlsx, write_xlsx

STATUS_HEADERS = ([*LEDGER, "status"], SETTLEMENT)


def drop_files(app, *paths):
    data = QMimeData()
    data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
    arguments = (Qt.CopyAction, data, Qt.LeftButton, Qt.NoModifier)
    app.window.dragEnterEvent(drag := QDragEnterEvent(QPointF(), *arguments))
    assert drag.isAccepted()
    app.window.dropEvent(QDropEvent(QPointF(), *arguments))
    app.settle()


def get_cells(view, *columns):
    model = view.model()
    return [tuple(model.index(row, column).data() for column in columns) for row in range(model.rowCount())]


def get_page(app):
    return app.page.content.new_run


def get_totals(app):
    assert get_page(app).result.isVisible(), app.visible_text()
    return dict(get_cells(get_page(app).result.totals, 0, 1))


def list_files(app):
    view = get_page(app).file_list.view
    return [view.item(index).text() for index in range(view.count())]


def find_field(app, name):
    return next(widget for widget in app.front.findChildren(QWidget) if widget.accessibleName() == name)


def set_as_of(app, day):
    app.press("Ctrl+2")
    get_page(app).as_of.setText(day)


def open_tab(app, name):
    app.press("Ctrl+2")
    app.page.content.tabs.setCurrentWidget(page := getattr(app.page.content, name))
    app.settle()
    return page


def open_total(app, name):
    get_page(app).result.totals.selectRow(list(get_totals(app)).index(name))
    get_page(app).result.totals.setFocus()
    app.press("Return")
    return app.dialog


def show_case(app, order_id):
    app.page.queue.search.setText(order_id)
    app.choose(app.page.queue.status, "")
    app.step.setFocus()


def open_screen(launch, language=None):
    app = launch(language=language)
    app.click(tr("Reconcile"))
    set_as_of(app, AS_OF)
    return app


@pytest.fixture
def app(launch):
    return open_screen(launch)


@pytest.fixture
def cancel_job(app, monkeypatch, qtbot):
    """Return a function that clicks a button, and presses Cancel while its job is at its first query."""

    def click_and_cancel(button_text):
        is_cancelled, report_progress = threading.Event(), Connection.report_progress
        with monkeypatch.context() as patch:
            patch.setattr(Connection, "report_progress", lambda self: (is_cancelled.wait(10), report_progress(self)))
            app.button(button_text).click()
            qtbot.waitUntil(lambda: app.dialog is not None)
            app.button("Cancel").click()
            is_cancelled.set()
            app.settle()

    return click_and_cancel


def test_the_queue_is_two_actions_from_the_first_drop_and_one_from_the_next(app, cli, tmp_path):
    (ledger, settlement), expected = make_day(tmp_path / "first", "nicepay")
    drop_files(app, settlement, ledger)
    assert list_files(app) == ["ledger.csv\nOrder export · generic layout", "settlement.csv\nGateway file · NICEPAY"]
    assert "Check what each column means" in app.visible_text()
    app.press("Ctrl+Return")
    totals = get_totals(app)
    assert (totals["Matched"], totals["Unexplained"], totals["Excluded: totals"]) == ("46", "2", "1 row")
    assert cli("queue").rows == []
    app.press("Ctrl+Return")
    causes = {row["id"]: row["cause"] for row in cli("queue").rows}
    assert f"{len(causes)} new cases" in app.visible_text()
    assert causes.items() <= {key: cause for key, (cause, _, _) in expected.items()}.items()
    assert {"fee", "duplicate", "gateway_only", "ledger_only", "unexplained"} <= set(causes.values())
    assert "Why this cause" in app.all_text()

    set_as_of(app, AS_OF)
    for path in make_day(tmp_path / "second", "nicepay", seed=2)[0]:
        drop_files(app, path)
    app.press("Ctrl+Return")
    assert app.window.current == "review" and len(cli("queue").rows) > len(causes)


def test_three_days_of_a_cafe24_shop_with_two_gateways_in_korean(launch, clock, tmp_path, pick_file):
    app = open_screen(launch, "ko")
    app.window.resize(*access.ROOM)
    set_as_of(app, "2026-06-08")
    drop_files(app, *reversed(write_shop_day(tmp_path, "2026-06-08")))
    assert list_files(app)[0].endswith("주문 내역 · 카페24") and len(list_files(app)) == 3
    assert "189300  |  189300" in str(get_cells(get_page(app).editor.columns.grid, 2))
    assert access.problems(app.window, "ko") == []
    app.press("Ctrl+Return")
    values = get_page(app).question.values
    assert get_cells(values.grid, 0, 1, 2, 3) == [("공방 제작중", "주문상태", "1", "64,000")]
    assert access.problems(app.window, "ko") == []
    app.choose(values.boxes[0], "payment")
    app.press("Ctrl+Return")
    totals = get_totals(app)
    assert list(totals.values()) == ["2", "1", "2행", "1행"]
    assert list(totals)[2:] == ["제외: 미입금", "제외: 무통장입금 등 PG 외 결제"]
    assert access.problems(app.window, "ko") == []
    dialog = open_total(app, "일치")
    assert get_cells(dialog.orders, 1, 2, 3)[0] == ("김하늘", "189,300원", "189,300원")
    assert access.problems(dialog, "ko") == []
    app.press("Esc", "Ctrl+Return")
    assert "검토할 것은 없습니다" in app.visible_text()

    set_as_of(app, "2026-06-09")
    drop_files(app, *write_shop_day(tmp_path, "2026-06-09"))
    assert get_totals(app) == {"일치": "3"} and "해소 1건" in app.visible_text()
    app.press("Ctrl+Return")

    set_as_of(app, "2026-06-10")
    drop_files(app, *write_shop_day(tmp_path, "2026-06-10"))
    app.press("Ctrl+Return")
    assert "새 케이스 1건" in app.visible_text() and "20260610-0000011" in get_cells(app.page.queue.view, 0)[0][0]
    app.answer("윤채원 고객님, 주문하신 금액 중 20,000원이 취소되었습니다.")
    if app.page.view.asks_label:
        app.press("F4")
    clock.wait(60)
    app.press("Ctrl+Return")
    app.click("발송용으로 복사")
    assert "윤채원" in QApplication.clipboard().text() and "20,000원" in QApplication.clipboard().text()

    assert get_cells(open_tab(app, "runs").table, 0, 1)[0] == ("3", "2026-06-10")
    pick_file(tmp_path / "대사.xlsx")
    app.click("엑셀로 내보내기")
    workbook = openpyxl.load_workbook(tmp_path / "대사.xlsx")
    assert workbook.sheetnames == ["요약", "주문", "거래 내역", "제외된 행"]
    results = {row[0]: row[1] for row in workbook["주문"].iter_rows(min_row=2, values_only=True)}
    assert list(results.values()) == ["부분 취소", "일치", "제외: 미입금"]


def test_an_unknown_layout_is_mapped_saved_loaded_and_remembered(app, cli, tmp_path, pick_file):
    (ledger, settlement), _ = make_day(tmp_path)
    options = ("reconcile", ledger, settlement, "--as-of", AS_OF, "--dry-run")
    expected = found(cli(*options))
    write_csv(settlement, [["Bestellung", "Nr", "Tag", "Brutto", "fee"], *read_csv(settlement)[1:]])
    drop_files(app, ledger, settlement)
    app.press("Ctrl+Return")
    assert "no column means “Order id”" in app.visible_text()
    for index, meaning in ((0, "order_id"), (3, "amount")):
        app.choose(get_page(app).editor.columns.boxes[index], meaning)
    pick_file(tmp_path / "ours.toml")
    app.click("Save the mapping")
    assert found(cli(*options, "--mapping", tmp_path / "ours.toml")) == expected
    app.choose(get_page(app).editor.columns.boxes[0], "reference")
    app.click("Load a mapping")
    app.press("Ctrl+Return")
    assert found(cli(*options)) == expected


def test_a_wide_file_keeps_its_meanings_while_its_drop_downs_are_still_being_created(app, tmp_path):
    headers = ([*(f"extra {index}" for index in range(60)), *LEDGER], SETTLEMENT)
    drop_files(app, *small_day(tmp_path, ["x," * 60 + "A1,2026-05-06,100,0,KRW"], [], headers=headers))
    page = get_page(app)
    columns = page.editor.columns
    for index in (1, 0):
        page.file_list.view.setCurrentRow(index)
    early_meanings = columns.meanings()
    assert len(columns.boxes) < 60 and early_meanings[60:63] == ["order_id", "date", "amount"]
    app.wait_until(lambda: len(columns.boxes) == 65)
    assert columns.meanings() == early_meanings


def test_files_are_chosen_together_switched_and_removed(app, tmp_path, monkeypatch):
    paths = write_shop_day(tmp_path, "2026-06-10")
    monkeypatch.setattr(QFileDialog, "getOpenFileNames", lambda *_: (list(map(str, paths)), ""))
    app.press("Ctrl+Return")
    app.click("Read as a gateway file")
    assert "Gateway file" in list_files(app)[0] and "Now add the shop's order export" in app.visible_text()
    app.click("Read as an order export")
    for _ in range(2):
        get_page(app).file_list.view.setCurrentRow(1)
        app.click("Remove the file")
    assert len(list_files(app)) == 1 and "Now add each gateway's file" in app.visible_text()
    app.click("Remove the file")
    assert "Drop the order export" in app.visible_text()


def test_each_protected_file_asks_for_its_password_and_a_sheet_does_not_ask_again(app, tmp_path):
    sheets = {name: [LEDGER, [name, "2026-05-06", 100, 0, "KRW"]] for name in ("A1", "A2")}
    ledger = encrypt_xlsx(write_xlsx(tmp_path / "orders.xlsx", **sheets), "first")
    rows = [SETTLEMENT, ["A2", "T1", "2026-05-06", 100, 3]]
    drop_files(app, ledger, encrypt_xlsx(write_xlsx(tmp_path / "gateway.xlsx", data=rows), "second"))
    for message, password in (
        ("orders.xlsx is protected", "typo"),
        ("password for orders.xlsx is wrong", "first"),
        ("gateway.xlsx is protected", "second"),
    ):
        assert message in app.visible_text()
        app.type(password)
        app.press("Return")
    app.choose(get_page(app).editor.sheet, "A2")
    app.press("Ctrl+Return")
    assert get_totals(app) == {"Matched": "1"}


def test_a_value_has_no_default_answer_and_a_wrong_answer_can_be_changed(app, tmp_path):
    paths = small_day(tmp_path, ["A1,2026-05-06,100,0,KRW,<b>odd</b>"], [], headers=STATUS_HEADERS)
    drop_files(app, *paths)
    app.press("Ctrl+Return", "Ctrl+Return")
    assert "Choose what “<b>odd</b>” means" in app.visible_text()
    app.choose(get_page(app).question.values.boxes[0], "unpaid")
    app.press("Ctrl+Return")
    assert get_totals(app) == {"Matched": "0", "Excluded: unpaid": "1 row"}
    drop_files(app, *paths)
    assert "Excluded: unpaid" in get_totals(app)
    app.click("Columns")
    app.choose(get_page(app).editor.values.boxes[0], "payment")
    app.press("Ctrl+Return")
    drop_files(app, *paths)
    assert list(get_totals(app).values()) == ["0", "1"]


@pytest.mark.parametrize(("answer", "settled_amount"), [("The order's total", 100), ("Each row's own amount", 200)])
def test_a_repeated_amount_is_a_question(app, tmp_path, answer, settled_amount):
    drop_files(app, *small_day(tmp_path, ["A1,2026-05-06,100,0,KRW"] * 2, [f"A1,T1,2026-05-06,{settled_amount},3"]))
    app.press("Ctrl+Return")
    app.click(answer)
    assert get_totals(app) == {"Matched": "1"}


@pytest.mark.parametrize(("answer", "run_numbers"), [("Replace run 1", [2]), ("Keep both", [1, 2])])
def test_a_corrected_file_replaces_its_run_or_is_kept_beside_it(app, cli, tmp_path, answer, run_numbers):
    ledger, first_row = ["A1,2026-05-06,100,0,KRW"], "A1,T1,2026-05-06,100,3"
    cli("reconcile", *small_day(tmp_path, ledger, [first_row, "B1,T2,2026-05-06,50,1"]), "--as-of", AS_OF)
    drop_files(app, *small_day(tmp_path, ledger, [first_row], "corrected"))
    app.press("Ctrl+Return")
    app.click(answer)
    assert ("Saving replaces run 1" in app.visible_text()) == (run_numbers == [2])
    app.press("Ctrl+Return")
    assert [row["run"] for row in cli("runs", "list").rows] == run_numbers


def test_a_source_is_offered_and_never_prefilled(launch, cli, tmp_path):
    cli("reconcile", *small_day(tmp_path, ["A1,2026-05-06,100,0,KRW"], []), "--as-of", AS_OF, "--source", "Shop B")
    app = launch()
    drop_files(app, *small_day(tmp_path, ["A2,2026-05-07,70,0,KRW"], ["A1,T1,2026-05-06,100,3"], "next"))
    source = get_page(app).source
    assert (source.currentText(), source.itemText(0)) == ("", "Shop B")
    set_as_of(app, AS_OF)
    app.press("Ctrl+Return")
    app.click("Use that source")
    assert (source.currentText(), get_totals(app)["Matched"]) == ("Shop B", "1")
    app.press("Ctrl+Return")
    assert source.currentText() == ""
    assert [row["source"] for row in cli("runs", "list").rows] == ["Shop B"] * 2


def test_unrelated_files_are_a_question_that_can_be_accepted(app, tmp_path):
    drop_files(app, make_day(tmp_path / "a")[0][0], make_day(tmp_path / "b", seed=2)[0][1])
    app.press("Ctrl+Return")
    assert "Are these the right files" in app.visible_text()
    app.click("Go on anyway")
    assert get_totals(app)["Matched"] == "0"


def test_an_error_names_no_option_flag_and_is_corrected_in_place(app, tmp_path):
    headers = (LEDGER[:3], SETTLEMENT)
    drop_files(app, *small_day(tmp_path, ["A1,2026-05-06,10.50"], ["A1,T1,2026-05-06,10.50,0"], headers=headers))
    app.press("Ctrl+Return")
    assert "which currency it is in. Choose one." in app.visible_text()
    get_page(app).editor.currency.setFocus()
    app.type("usd")
    app.press("Ctrl+Return")
    assert get_cells(get_page(app).result.totals, 1, 2) == [("1", "$10.50")]


def test_a_total_opens_its_orders_and_an_order_its_rows(app, tmp_path):
    ledger = [f"A{number:04},2026-05-06,100,0,KRW,paid" for number in range(MAX_LISTED_ROWS + 1)]
    settlement = [f"A{number:04},T{number},2026-05-06,100,3" for number in range(MAX_LISTED_ROWS + 1)]
    ledger.append("U1,2026-05-06,70,0,KRW,unpaid")
    drop_files(app, *small_day(tmp_path, ledger, settlement, headers=STATUS_HEADERS))
    app.press("Ctrl+Return")
    dialog = open_total(app, "Matched")
    assert "Only the first 5,000 are listed" in app.visible_text()
    app.press("Down", "Down")
    app.wait_until(lambda: get_cells(dialog.rows, 5) == [("",), ("T2",)])
    dialog.search.setText("a5000")
    app.wait_until(lambda: get_cells(dialog.rows, 5) == [("",), ("T5000",)])
    assert get_cells(dialog.orders, 0) == [("A5000",)]
    app.press("Esc")
    totals = get_page(app).result.totals
    position = totals.visualRect(totals.model().index(1, 0)).center()
    for click in (QTest.mouseClick, QTest.mouseDClick):
        click(totals.viewport(), Qt.LeftButton, pos=position)
    app.settle()
    assert get_cells(app.dialog.rows, 0, 4, 7) == [("U1", "₩70", "day-ledger.csv, row 5003")]


def test_a_plan_is_closed_when_it_is_dropped_or_saved(app, tmp_path, monkeypatch):
    open_connections, initialize, close = set(), Connection.__init__, Connection.close
    monkeypatch.setattr(Connection, "__init__", lambda *args: (open_connections.add(args[0]), initialize(*args))[1])
    monkeypatch.setattr(Connection, "close", lambda self: (open_connections.discard(self), close(self)))
    paths = small_day(tmp_path, ["A1,2026-05-06,100,0,KRW"], [])
    for drop_plan in (lambda: app.click("Columns"), lambda: app.click("Save the run"), lambda: app.press("Ctrl++")):
        drop_files(app, *paths)
        if not get_page(app).result.isVisible():
            app.press("Ctrl+Return")
        assert len(open_connections) == 1
        drop_plan()
        app.wait_until(lambda: not open_connections)


def test_a_cancelled_plan_or_save_changes_nothing_and_is_planned_again(app, cli, tmp_path, cancel_job):
    drop_files(app, *make_day(tmp_path)[0])
    cancel_job("Reconcile   ")
    assert not get_page(app).result.isVisible()
    app.press("Ctrl+Return")
    cancel_job("Review   ")
    assert not get_page(app).result.isVisible()
    assert cli("runs", "list").rows == []
    app.press("Ctrl+Return", "Ctrl+Return")
    assert len(cli("runs", "list").rows) == 1


def test_a_result_that_another_window_has_outdated_is_not_saved(app, cli, tmp_path):
    paths, _ = make_day(tmp_path)
    drop_files(app, *paths)
    app.press("Ctrl+Return")
    cli("reconcile", *paths, "--as-of", AS_OF)
    app.press("Ctrl+Return")
    assert "Reconcile again" in app.visible_text()
    app.press("Ctrl+Return")
    assert "already reconciled" in app.visible_text()


def test_waiting_orders_become_cases_on_request(app, cli, tmp_path):
    drop_files(app, *small_day(tmp_path, ["A1,2026-05-06,100,0,KRW"], []))
    app.press("Ctrl+Return")
    get_page(app).result.include_waiting.click()
    app.click("Review   ")
    assert [(row["id"], row["cause"]) for row in cli("queue").rows] == [("A1", "file_delay")]


def test_the_rules_are_kept_and_change_the_result(app, cli, tmp_path):
    paths = small_day(tmp_path, ["A1,2026-05-04,100,0,USD"], [])
    drop_files(app, *paths)
    app.press("Ctrl+Return")
    assert app.button("Save the run")
    app.click("Due dates and fees")
    app.press("Down")
    find_field(app, "Days to keep a matched order").setValue(90)
    find_field(app, "Time zone").setText("Seoul")
    app.click("Save")
    assert "not a time zone" in app.visible_text()
    find_field(app, "Time zone").clear()
    app.click("Save")
    assert list(get_totals(app)) == ["Matched", "Our record only"]
    assert cli("reconcile", *paths, "--as-of", AS_OF).data["cause"] == "ledger_only"
    app.click("Due dates and fees")
    assert find_field(app, "Days to keep a matched order").value() == 90


def test_the_next_sample_day_resolves_a_case_before_its_notice_is_sent(launch, clock):
    app = launch(who=None)
    app.click("Try the sample")
    show_case(app, "ORD-2611-0038")
    app.answer(ANSWER)
    clock.wait()
    app.press("Ctrl+Return")
    assert app.button("Copy to send")
    app.press("Ctrl+2")
    assert "the cause stood in 1 of 1 review (95% interval 21%–100%)" in app.visible_text()
    app.click("Try the next sample day")
    app.press("Ctrl+Return")
    assert "4 closed · 1 now overdue" in app.visible_text()
    app.press("Ctrl+Return")
    show_case(app, "ORD-2611-0038")
    app.press("Ctrl+Shift+C")
    assert "Resolved" in get_cells(app.page.queue.view, 0)[0][0]
    assert "A later file has resolved this mismatch" in app.visible_text()
    assert ("Copy to send" in app.visible_text(), QApplication.clipboard().text()) == (False, "")


def test_open_items_show_their_age_their_rows_and_how_they_closed(cli, launch, tmp_path):
    ledger = ["A1,2026-05-06,100,0,KRW", "A2,2026-05-04,200,0,KRW"]
    cli("reconcile", *small_day(tmp_path, ledger, []), "--as-of", AS_OF)
    app = launch()
    app.click("Reconcile")
    page = open_tab(app, "items")
    assert get_cells(page.table, 0, 4) == [("A2", "3 days"), ("A1", "1 day")]
    app.press("Down", "Return")
    assert get_cells(app.dialog.findChild(QTableView), 3, 6) == [("₩100", "day-ledger.csv, row 2")]
    app.press("Esc")
    app.click("Make a case now")
    page.table.selectRow(0)
    app.click("Close by hand")
    app.type("written off")
    app.press("Return")
    assert get_cells(page.table, 0, 5) == [("A1", "To review")]
    assert app.page.content.tabs.tabText(1) == "Open items  1"
    app.choose(page.status_filter, "closed")
    assert get_cells(page.table, 0, 6) == [("A2", "Closed by hand: written off")]
    page.search.setText("A1")
    app.wait_until(lambda: "Nothing to show" in app.visible_text())


def test_an_undo_is_confirmed_first_and_its_case_says_so(cli, launch, tmp_path):
    cli("reconcile", *small_day(tmp_path, ["A1,2026-05-06,100,0,KRW"], ["A1,T1,2026-05-06,170,3"]), "--as-of", AS_OF)
    app = launch()
    open_tab(app, "runs")
    app.click("Undo the run")
    app.press("Return")
    assert len(cli("runs", "list").rows) == 1
    app.click("Undo the run")
    app.click("Undo the run")
    assert "1 case is withdrawn" in app.visible_text() and "No run is saved yet" in app.visible_text()
    app.press("Ctrl+1")
    show_case(app, "A1")
    assert "was undone, so no notice goes out" in app.visible_text()
    assert "A later file" not in app.visible_text()
