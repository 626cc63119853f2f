"""Measures a workspace after 101 days of 2,000 orders. Run it as: .venv/bin/python THIS_FILE [--month-to-date]"""

import contextlib
import io
import random
import shutil
import sys
import time
from datetime import date, timedelta
from pathlib import Path

from harness import FOLDER, SENDABLE, fresh, time_process

sys.path.append(str(Path(__file__).parents[1]))

from days import write_csv
from sendable.cli.app import run

DAY_COUNT, ORDERS_PER_DAY, SETTLEMENT_LAG = 101, 2000, 2
FIRST_DAY = date(2026, 3, 1)
LEDGER_HEADER = [
    "주문번호",
    "품목별 주문번호",
    "결제일시(입금확인일)",
    "총 결제금액",
    "주문자명",
    "주문자 휴대전화",
    "주문상품명",
    "결제수단",
]
SETTLEMENT_HEADER = ["승인일", "거래금액", "결제수수료", "승인번호", "주문번호", "TID", "상태"]


def generate_day(day_index):
    """Return a day's ledger rows and gateway rows. One order in 200 has a wrong amount."""
    rng, day = random.Random(day_index), FIRST_DAY + timedelta(day_index)
    ledger_rows, gateway_rows = [], []
    for number in range(ORDERS_PER_DAY):
        order_id, amount = f"{day:%Y%m%d}-{number:07}", rng.randrange(50, 3000) * 100
        paid_at = f"{day} {rng.randrange(24):02}:{rng.randrange(60):02}:{rng.randrange(60):02}"
        name = rng.choice("김이박최정강윤한") + "".join(rng.sample("서준민지하도윤아연우현수", 2))
        customer = [name, f"010-{rng.randrange(10000):04}-{rng.randrange(10000):04}"]
        for item in range(rng.choice([1, 1, 2, 3])):
            product = f"상품 {rng.randrange(800)}"
            ledger_rows.append([order_id, f"{order_id}-{item:02}", paid_at, amount, *customer, product, "신용카드"])
        gross = amount + 7 * (number % 200 == 0)
        ids = [f"{rng.randrange(10**8):08}", order_id, f"shop01m{rng.getrandbits(80):020x}"]
        gateway_rows.append([paid_at, gross, gross * 3 // 100, *ids, "승인"])
    return ledger_rows, gateway_rows


def main(is_month_to_date):
    workspace = fresh("journal.sendable")
    shutil.rmtree(FOLDER / "journal-backups", ignore_errors=True)
    days = list(map(generate_day, range(DAY_COUNT)))
    for day_index in range(DAY_COUNT):
        as_of = FIRST_DAY + timedelta(day_index)
        first_index = day_index - (as_of.day - 1) * is_month_to_date
        ledger_rows = [row for rows, _ in days[first_index : day_index + 1] for row in rows]
        settled_days = days[max(0, first_index - SETTLEMENT_LAG) : max(0, day_index + 1 - SETTLEMENT_LAG)]
        paths = [
            write_csv(FOLDER / "orders.csv", [LEDGER_HEADER, *ledger_rows]),
            write_csv(FOLDER / "gateway.csv", [SETTLEMENT_HEADER, *(row for _, rows in settled_days for row in rows)]),
        ]
        start_time = time.perf_counter()
        with contextlib.redirect_stdout(io.StringIO()), contextlib.redirect_stderr(io.StringIO()) as messages:
            status = run(None, ["-w", str(workspace), "reconcile", *map(str, paths), "--as-of", str(as_of)])
        assert status == 0, messages.getvalue()
        if day_index % 25 == 0:
            elapsed, size = time.perf_counter() - start_time, workspace.stat().st_size / 2**20
            print(f"day {day_index + 1}: run {elapsed:.2f} s, workspace {size:.1f} MiB", flush=True)
    copy_path = FOLDER / "journal-copy.sendable"
    command = [*SENDABLE, "-w", copy_path]
    for title, arguments in (
        ("items list", ["items", "list"]),
        ("runs export", ["runs", "export", str(DAY_COUNT), fresh("run.xlsx")]),
        ("runs undo", ["runs", "undo", str(DAY_COUNT)]),
        ("erase one customer", ["erase", "--customer", days[-10][0][5][5], "--yes"]),
    ):
        time_process(title, [*command, *arguments], lambda: shutil.copy(workspace, copy_path), runs=3)


if __name__ == "__main__":
    main("--month-to-date" in sys.argv)
