"""Seeded payment histories with a planted truth, cut into files in random ways."""

import random
from dataclasses import dataclass, field
from datetime import date, timedelta

import pytest

from days import read_csv, write_csv
from sendable.reconciliation import runs
from sendable.workflows.desk import Desk

START, DAY_COUNT = date(2026, 6, 8), 10
FINAL_AS_OF = START + timedelta(DAY_COUNT + 10)
LEDGER_HEADER = ["주문번호", "결제일", "결제금액", "취소금액", "주문상태", "고객명"]
GATEWAY_HEADER = ["주문번호", "거래일", "거래구분", "거래금액", "TID"]
# Each scenario's gateway rows as type and share of the amount, the ledger's refunded share, and the planted cause.
SCENARIOS = {
    "paid": ([("승인", 100)], 0, None),
    "split": ([("승인", 60), ("승인", 40)], 0, None),
    "equal split": ([("승인", 50), ("승인", 50)], 0, None),
    "refunded": ([("승인", 100), ("취소", 30)], 30, None),
    "equal refunds": ([("승인", 100), ("취소", 20), ("취소", 20)], 40, None),
    "fully refunded": ([("승인", 100), ("취소", 40), ("취소", 60)], 100, None),
    "declined and retried": ([("실패", 100), ("승인", 100)], 0, None),
    "second charge refunded": ([("승인", 100), ("승인", 100), ("취소", 100)], 0, None),
    "chargeback reversed": ([("승인", 100), ("차지백", 100), ("차지백 취소", 100)], 0, None),
    "declined": ([("실패", 100)], 0, "ledger_only"),
    "never settled": ([], 0, "ledger_only"),
    "charged twice": ([("승인", 100), ("승인", 100)], 0, "duplicate"),
    "chargeback": ([("승인", 100), ("차지백", 100)], 0, "chargeback"),
    "gateway refund": ([("승인", 100), ("취소", 20), ("취소", 20)], 20, "partial_cancel"),
    "gateway full refund": ([("승인", 100), ("취소", 100)], 0, "full_cancel"),
    "ledger refund": ([("승인", 100), ("취소", 20)], 40, "refund_pending"),
    "wrong amount": ([("승인", 93)], 0, "unexplained"),
    "no order": ([("승인", 100)], None, "gateway_only"),
}


@dataclass
class History:
    orders: list = field(default_factory=list)
    """Each order's id, day, amount, refunded amount and refund day."""
    transactions: list = field(default_factory=list)
    """Each row's settlement day and cells."""
    causes: dict = field(default_factory=dict)

    def list_ledger_rows(self, first_day, last_day, export_day):
        """Return the orders that were paid or refunded in a period, as they stand on `export_day`."""
        return [
            [
                order_id,
                START + timedelta(day),
                amount,
                refund * (refund_day <= export_day),
                "배송중" if export_day < day + 3 else "배송완료",
                "류하람",
            ]
            for order_id, day, amount, refund, refund_day in self.orders
            if day <= export_day and (first_day <= day <= last_day or (refund and first_day <= refund_day <= last_day))
        ]

    def list_gateway_rows(self, first_day, last_day):
        return [cells for day, cells in self.transactions if first_day <= day <= last_day]


def generate_history(rng, has_ids):
    history = History()
    for number, name in enumerate(list(SCENARIOS) * 4):
        rows, refunded_share, cause = SCENARIOS[name]
        order_id, day, amount = f"ORD-{number:03}", rng.randrange(DAY_COUNT - 5), rng.randrange(1, 900) * 100
        # Without ids, equal rows of one day can only be told apart within a file, so they settle together.
        lag, row_day = rng.randrange(4), day
        for index, (row_type, share) in enumerate(rows):
            row_day = min(row_day + rng.randrange(2) * bool(index), day + 2)
            lag = rng.randrange(4) if has_ids else lag
            sign = -1 if row_type == "취소" and number % 2 else 1
            cells = [
                order_id,
                START + timedelta(row_day),
                row_type,
                sign * amount * share // 100,
                f"T{number}-{index}" * has_ids,
            ]
            history.transactions.append((row_day + lag, cells))
        if refunded_share is not None:
            history.orders.append((order_id, day, amount, amount * refunded_share // 100, day + rng.randrange(3)))
        if cause:
            history.causes[order_id] = cause
    return history


def cut_periods(rng, count):
    """Return `count` periods that cover every day, each reaching back over the one before by a random amount."""
    ends = [*sorted(rng.sample(range(DAY_COUNT - 1), count - 1)), DAY_COUNT - 1]
    starts = [0, *(end + 1 for end in ends)]
    return [(rng.choice([start, start, max(0, start - 2), 0]), end) for start, end in zip(starts, ends, strict=False)]


def save_run(cli, directory, rng, ledger_rows, gateway_files, as_of):
    paths = []
    for header, rows in [(LEDGER_HEADER, ledger_rows), *((GATEWAY_HEADER, rows) for rows in gateway_files)]:
        paths.append(write_csv(directory / f"{rng.random()}.csv", [header, *rng.sample(rows, len(rows))]))
    result = cli("reconcile", *paths, "--as-of", as_of, "--yes")
    assert result.status == 0, result.err
    return paths


def list_causes(rows):
    return {row["id"]: row["cause"] for row in rows}


@pytest.mark.parametrize("seed", range(4))
def test_any_cut_into_files_gives_the_planted_truth(cli, tmp_path, seed):
    rng = random.Random(seed)
    history = generate_history(rng, has_ids=seed % 2 == 0)
    ledger_periods, gateway_periods = cut_periods(rng, 3), cut_periods(rng, 5)
    if seed >= 2:
        rng.shuffle(gateway_periods)
    cuts = list(zip(ledger_periods, [gateway_periods[:2], gateway_periods[2:3], gateway_periods[3:]], strict=True))
    for (first_day, last_day), periods in rng.sample(cuts, len(cuts)) if seed >= 2 else cuts:
        as_of = FINAL_AS_OF if last_day == DAY_COUNT - 1 else START + timedelta(last_day)
        gateway_files = [history.list_gateway_rows(*period) for period in periods]
        save_run(cli, tmp_path, rng, history.list_ledger_rows(first_day, last_day, last_day), gateway_files, as_of)
    assert list_causes(cli("items", "list").rows) == history.causes
    assert list_causes(cli("queue").rows) == history.causes


@pytest.mark.parametrize("seed", [10, 11])
def test_every_row_is_accounted_for_and_an_undone_run_changes_nothing(cli, tmp_path, seed):
    def read_state():
        open_cases = sorted((row["id"], row["cause"]) for row in cli("queue").rows)
        return cli("items", "list").rows, cli("items", "list", "--closed").rows, open_cases, cli("runs", "list").rows

    rng = random.Random(seed)
    history = generate_history(rng, has_ids=seed % 2 == 0)
    save_run(
        cli, tmp_path, rng, history.list_ledger_rows(0, 3, 3), [history.list_gateway_rows(0, 3)], START + timedelta(3)
    )
    state_before = read_state()
    gateway_files = [history.list_gateway_rows(2, 6), [*history.list_gateway_rows(5, 9), ["", START, "지급", 900, ""]]]
    paths = save_run(cli, tmp_path, rng, history.list_ledger_rows(2, 9, 9), gateway_files, FINAL_AS_OF)
    assert read_state() != state_before

    with Desk(cli.workspace, "lead") as desk:
        summary = runs.find_run(desk, 2).summary
    for path, counts in zip(paths, summary.row_counts, strict=True):
        rows = read_csv(path)[1:]
        excluded_rows = [row for row in rows if row[2] in ("실패", "지급")]
        mismatched_count = sum(row[0] in history.causes for row in rows if row not in excluded_rows)
        assert (counts.row_count, sum(counts.excluded_counts.values())) == (len(rows), len(excluded_rows))
        assert (counts.mismatched_count, counts.matched_count) == (
            mismatched_count,
            len(rows) - len(excluded_rows) - mismatched_count,
        )

    assert cli("runs", "undo", 2).status == 0
    assert read_state() == state_before
