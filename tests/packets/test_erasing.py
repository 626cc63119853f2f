import gzip
import re
import shutil
from datetime import date, timedelta
from pathlib import Path

from cases import ANSWER, DRAFT, REPLY, A, B, C, case
from sendable.domain.records import Work
from sendable.workflows import answering, sample
from sendable.workflows.case_view import find_case
from sendable.workflows.desk import Desk
from sendable.workflows.upkeep import erasing
from teams import files_holding, hand_over, query, returned, state

KEY = "seoyun.han@example.com"
HERS = ("한서윤", "010-0000-7741", "01000007741", "seoyun", "ORD-58213")
OTHER = {"customer_name": "류하람", "phone": "010-0000-1111", "email": None, "order_id": "ORD-1", "draft": None}


def test_an_erased_customer_is_in_no_files_bytes_and_the_figures_stay(cli, tmp_path):
    cli.bring(case(KEY), case(A), case(B, **OTHER), *(case(f"N-{n}", **OTHER) for n in range(100)))
    cli("backup")
    cli.blind(KEY, f"한서윤 {ANSWER}")
    cli("outside", "paste", KEY, "--model", "m", text=REPLY)
    cli("review", "approve", KEY, text=f"{DRAFT} 감사합니다.")
    cli("backup", "--folder", tmp_path / "first disk")
    with Desk(cli.workspace, "lead") as desk:
        answering.save_work(desk, find_case(desk, A).id, "blind", Work("한서윤 고객"))
    cli("backup", "--folder", tmp_path / "second disk")
    cli("restore")
    (before,) = cli.exported()
    assert len(files_holding(tmp_path, *HERS)) == 5
    asked = cli("erase", "--customer", "+82 10 0000 7741")
    assert (asked.status, [row["id"] for row in asked.rows]) == (3, [KEY, A])
    assert cli("erase", "--customer", "한서윤", "--yes", who="kim").status == 3
    assert cli("erase", "--customer", "한 서윤", "--yes").data["erased"] == 2
    assert files_holding(tmp_path, *HERS) == []
    assert len(files_holding(tmp_path, "류하람")) == 5
    (after,) = cli.exported()
    figures = ("edit_rate", "blind_distance", "fee", "paid_on", "model", "outcome", "reviewer")
    assert [after[name] for name in figures] == [before[name] for name in figures]
    assert cli.bring(case(KEY), case(A, fee="1"))["unchanged"] == 2
    assert cli("export", tmp_path / "notices.csv", "--notices").data["rows"] == 0
    assert cli("restore").data and files_holding(tmp_path, *HERS) == []


def test_an_old_packet_brings_nothing_back_and_the_next_one_erases_at_the_reviewers(cli, tmp_path):
    cli.bring(case(KEY))
    cli("backup")
    kim = hand_over(cli, "kim")
    shutil.copy(tmp_path / "for-kim", tmp_path / "old")
    kim("review", "cause", KEY, "unexplained", who="kim")
    rate = kim.review(KEY, f"{DRAFT} 감사합니다.", who="kim")["edit_rate"]
    kim("backup", who="kim")
    assert cli("erase", "--customer", KEY, "--yes").data["holders"] == ["kim"]
    assert cli("packet", "merge", returned(kim, "kim"), tmp_path / "old").status == 0
    assert all(name.startswith("kim") for name in files_holding(tmp_path, *HERS))
    assert [row["edit_rate"] for row in cli.exported()] == [rate]
    hand_over(cli, "kim")
    kim("packet", "merge", tmp_path / "old", who="kim")
    assert files_holding(tmp_path, *HERS) == []


def test_a_case_that_only_mentions_the_customer_is_named_and_erased_only_if_asked(cli, tmp_path):
    cli.bring(case(A), case(B, **OTHER, note="한서윤 고객과 같은 건"), case(C, **OTHER))
    cli.bring(case("same phone", **OTHER | {"phone": "010-0000-7741"}))
    assert [it["id"] for it in cli("erase", "--customer", "한서윤", "--mentions").rows] == [A, B, "same phone"]
    assert cli("erase", "--customer", "한서윤", "--yes").data["mentions"] == [B, "same phone"]
    assert cli("erase", "--customer", "한서윤", "--mentions", "--yes").data["erased"] == 1
    assert files_holding(tmp_path, "한서윤") == []
    before = state(cli.workspace)
    for value in ("", "류", "fee", "2670", "nobody"):
        assert cli("erase", "--customer", value, "--yes").status == 2
    assert state(cli.workspace) == before


def test_a_backup_on_an_unplugged_disk_is_named_and_reached_later(cli, tmp_path):
    cli.bring(case())
    cli("backup", "--folder", disk := tmp_path / "disk")
    disk.rename(tmp_path / "drawer")
    result = cli("erase", "--customer", A, "--yes")
    assert (result.status, result.rows[0]["unreached"]) == (1, [str(disk)])
    (tmp_path / "drawer").rename(disk)
    assert files_holding(tmp_path, *HERS)
    assert cli("erase", "--finish").data["unreached"] == []
    assert files_holding(tmp_path, *HERS) == []


def test_a_folder_that_is_gone_for_good_can_be_given_up(cli, tmp_path):
    cli.bring(case())
    cli("backup", "--folder", disk := tmp_path / "disk")
    shutil.rmtree(disk)
    assert [cli("erase", "--customer", A, "--yes").status, cli("erase", "--finish").status] == [1, 1]
    assert cli("erase", "--finish", "--forget-missing").data["unreached"] == []


def test_old_cases_are_erased_and_a_format_1_backup_keeps_its_format(cli, tmp_path, monkeypatch):
    saved = Path(__file__).parents[1] / "store" / "formats" / "1.sendable.gz"
    cli.workspace.write_bytes(gzip.decompress(saved.read_bytes()))
    ((lead, made),) = query(cli.workspace, "SELECT name, max(at) FROM people WHERE id IN (SELECT by_id FROM roles)")
    day = date.fromisoformat(made[:10])
    assert cli("erase", "--before", day - timedelta(2), "--yes", who=lead).data["erased"] == 0
    assert cli("erase", "--before", date.today() + timedelta(1), "--yes", who=lead).status == 2
    monkeypatch.setattr(erasing, "date", type("date", (date,), {"today": lambda: date.max}))
    assert cli("erase", "--before", day + timedelta(2), "--yes", who=lead).data["erased"] > 9
    (backup,) = tmp_path.glob("*-backups/*")
    assert query(backup, "PRAGMA user_version") == [(1,)]
    assert files_holding(tmp_path, "강도현", "KR-482109") == []


def test_an_erased_order_leaves_the_items_and_the_journal_for_good(cli, tmp_path, read_journal):
    def kept_orders(path):
        return set(re.findall(r"ORD-[\d-]+", read_journal(path)))

    (files, as_of), (next_files, next_day) = sample.FIRST_DAY, sample.NEXT_DAY
    found = cli("reconcile", *files, "--as-of", as_of).rows
    gone = {it["cause"]: it["order_id"] for it in found if it["cause"] in ("fee", "file_delay")}.values()
    backup, orders = cli("backup").data["file"], kept_orders(cli.workspace)
    assert cli("erase", *(word for key in gone for word in ("--customer", key)), "--yes").data["erased"] == 2
    assert kept_orders(cli.workspace) == kept_orders(backup) == orders - set(gone) != orders
    assert files_holding(tmp_path, *gone) == []
    assert len(cli("items", "list").rows) == len(found) - 2
    for day in ((*files, "--as-of", as_of), (*next_files, "--as-of", next_day)):
        assert cli("reconcile", *day).status == 0
    assert not [key for key in gone if key in str(state(cli.workspace))]
