"""What the benchmarks share: synthetic cases, workspaces made of them, and timing a whole process."""

import csv
import json
import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
from datetime import date, timedelta
from pathlib import Path

from sendable.domain.facts import facts_from
from sendable.domain.records import Work
from sendable.files.policy_folder import default_policy
from sendable.prompts.template import template_notice

FOLDER = Path(tempfile.gettempdir()) / "sendable-benchmarks"
FOLDER.mkdir(exist_ok=True)
os.environ["SENDABLE_HOME"] = str(FOLDER / "home")
SENDABLE = [sys.executable, "-m", "sendable"]
CORPORA = Path(__file__).parents[1] / "corpora"
RUNS = 5
ANSWER = "{customer_name} 고객님, 결제 금액에 차이가 있어 확인했습니다. 자세한 내용은 {phone}로 다시 안내드리겠습니다."
REPLY = "<notice>{{customer_name}} 고객님, 주문 {{order_id}}의 차액 {{difference}}원을 확인하고 있습니다.</notice>"
_EXTRAS = ["", "", "", " PG사에 문의했습니다.", " 3~5 영업일 안에 처리됩니다.", " 불편을 드려 죄송합니다."]


def synthetic_cases(count, seed=1):
    """Yield varied cases, a fifth of them English, each with a draft. A third of the drafts have a fault."""
    pick, policy = random.Random(seed), default_policy()
    for number in range(count):
        amount, gap = pick.randrange(100, 9000) * 100, pick.randrange(10, 900) * 10
        cause = pick.choice(list(policy.causes))
        values = {
            "lang": "en" if number % 5 == 4 else "ko",
            "cause": cause,
            "order_id": f"ORD-{seed}{number:07}",
            "customer_name": pick.choice("김이박최정강윤한") + "".join(pick.sample("서준민지하도윤아연우현수", 2)),
            "phone": f"010-0000-{pick.randrange(10000):04}",
            "paid_on": (date(2026, 1, 1) + timedelta(pick.randrange(360))).isoformat(),
            "ledger_amount": str(amount),
            "gateway_amount": str(amount - gap),
            "status": "PAID",
        } | {"fee": {"fee": str(gap)}, "partial_cancel": {"cancelled_amount": str(gap)}}.get(cause, {})
        draft = template_notice(facts_from(values, policy), policy) + pick.choice(_EXTRAS)
        yield {"id": values["order_id"], "fee": "", "cancelled_amount": "", **values, "draft": draft, "model": "m"}


def labelled_cases(*files):
    return [json.loads(line) for file in files for line in file.read_bytes().splitlines()]


def case_file(count, seed=1):
    file = FOLDER / f"cases-{count}-{seed}.csv"
    if not file.exists():
        rows = list(synthetic_cases(count, seed))
        with file.open("w", encoding="utf-8", newline="") as out:
            writer = csv.DictWriter(out, rows[0])
            writer.writeheader()
            writer.writerows(rows)
    return file


def workspace(count, *, reviewed=False):
    """Return a workspace of that many cases, made once. Reviewing 100,000 takes a few minutes."""
    from sendable.workflows import answering, browsing, deciding
    from sendable.workflows.desk import Desk

    file = FOLDER / f"{'reviewed' if reviewed else 'open'}-{count}.sendable"
    if not file.exists():
        partial = fresh("partial.sendable")
        subprocess.run([*SENDABLE, "-w", partial, "--as", "lead", "import", case_file(count)], capture_output=True)
        for start in range(1, count + 1 if reviewed else 0, 1000):
            with Desk(partial, f"reviewer {start // 1000}") as desk, desk.transaction():
                for row in browsing.rows_at(desk, range(start, start + 1000)).values():
                    view = answering.submit_blind(desk, row.case, Work(ANSWER.format(**row.case.values), 40))
                    deciding.approve(desk, row.case, Work(f"{view.offered} 감사합니다.", 20), "agreed by phone")
        partial.replace(file)
    return file


def fresh(name):
    (FOLDER / name).unlink(missing_ok=True)
    return FOLDER / name


def time_process(title, command, before=lambda: None, runs=RUNS, text=""):
    """Print the median time and the peak memory of a whole process."""
    measurements = []
    for _ in range(runs):
        before()
        measurements.append(measure_process(command, text))
    print_measurements(title, measurements)


def measure_process(command, text=""):
    """Return the seconds and the peak KiB of one run of `command`, with `text` on its standard input."""
    start_time = time.perf_counter()
    # A small parent, because a child's peak memory starts from that of the process that it was forked from.
    result = subprocess.run(
        ["time", "--format=%M", *command], input=text.encode(), stdout=subprocess.DEVNULL, stderr=subprocess.PIPE
    )
    assert result.returncode in (0, 1) and b"Traceback" not in result.stderr, result.stderr.decode()
    return time.perf_counter() - start_time, int(result.stderr.split()[-1])


def print_measurements(title, measurements):
    seconds, peaks = zip(*measurements, strict=True)
    print(f"{title:58} {statistics.median(seconds):7.2f} s {max(peaks) / 1024:6.0f} MiB", flush=True)


def report_times(title, seconds):
    ordered = sorted(seconds)
    p50, p95 = (ordered[int(share * (len(ordered) - 1))] * 1000 for share in (0.5, 0.95))
    print(
        f"{title:58} p50 {p50:5.1f} ms  p95 {p95:5.1f} ms  most {ordered[-1] * 1000:5.1f} ms  n {len(ordered)}",
        flush=True,
    )
