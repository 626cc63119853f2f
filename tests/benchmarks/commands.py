"""Times the command line, each beside a floor. Run it under a screen: xvfb-run -a .venv/bin/python THIS_FILE"""

import json
import shutil
import sys

from harness import CORPORA, FOLDER, REPLY, SENDABLE, case_file, fresh, labelled_cases, time_process, workspace

from sendable.files.policy_folder import POLICIES

BARE_WINDOW = """
from PySide6.QtWidgets import *
app = QApplication([]); window = QMainWindow(); window.resize(1280, 720); window.show(); window.grab()
"""
BARE_INSERT = """
import csv, sqlite3, sys
rows = list(csv.reader(open(sys.argv[1], encoding="utf-8")))
with sqlite3.connect(sys.argv[2]) as db:
    db.execute(f"CREATE TABLE t ({','.join(rows[0])})")
    db.executemany(f"INSERT INTO t VALUES ({','.join('?' * len(rows[0]))})", rows)
"""
BARE_XLSXWRITER = """
import csv, sys, xlsxwriter
with xlsxwriter.Workbook(sys.argv[2], {"constant_memory": True}) as book:
    sheet = book.add_worksheet()
    for at, row in enumerate(csv.reader(open(sys.argv[1], encoding="utf-8"))):
        sheet.write_row(at, 0, [*row, row[-2], row[-2], *row[:4]])
"""


def python(code, *arguments):
    return [sys.executable, "-c", code, *arguments]


def starting():
    time_process("floor: a bare Qt window", python(BARE_WINDOW))
    for count in (100, 100_000):
        command = [*SENDABLE, "-w", workspace(count), "--as", "lead", "--snapshot", FOLDER / "start.png"]
        time_process(f"start to the first case, {count:,} cases", command)


def importing():
    new = FOLDER / "new.sendable"
    for count in (100, 10_000, 100_000):
        file, runs = case_file(count, seed=2), 3 if count > 10_000 else 5
        time_process(
            f"floor: csv into one table, {count:,}", python(BARE_INSERT, file, new), lambda: fresh(new.name), runs
        )
        time_process(f"import {count:,} cases", [*SENDABLE, "-w", new, "import", file], lambda: fresh(new.name), runs)
        time_process("  the same file again", [*SENDABLE, "-w", new, "import", file], runs=runs)


def exporting():
    for count in (10_000, 100_000):
        bare = python(BARE_XLSXWRITER, case_file(count), FOLDER / "bare.xlsx")
        time_process(f"peer: XlsxWriter only writing 20 columns, {count:,}", bare, runs=3)
        for suffix in ("xlsx", "csv", "jsonl"):
            command = [
                *SENDABLE,
                "-w",
                workspace(count, reviewed=True),
                "--as",
                "lead",
                "export",
                FOLDER / f"out.{suffix}",
            ]
            time_process(f"export {count:,} reviews as {suffix}", command, runs=3)


def checking():
    # No two are alike, since the rubric remembers a sentence that it has read.
    written = labelled_cases(*sorted(CORPORA.glob("unseen-*.jsonl")), CORPORA / "checks.jsonl")
    for count in (10, 2_000):
        file = FOLDER / "drafts.jsonl"
        file.write_text("".join(json.dumps(case) + "\n" for case in written[:count]))
        time_process(f"check {count:,} drafts", [*SENDABLE, "check", file, "--json"])
    time_process("check 20,000 template drafts", [*SENDABLE, "check", case_file(20_000, seed=3), "--json"], runs=3)


def outside():
    for count in (100, 100_000):
        copy = shutil.copy(workspace(count), fresh("outside.sendable"))
        command, key = [*SENDABLE, "-w", copy, "--as", "lead"], "ORD-10000042"
        time_process(f"review blind, {count:,} cases", [*command, "review", "blind", key], runs=1, text=REPLY)
        time_process("  outside prompt", [*command, "outside", "prompt", key, "--yes"])
        time_process("  outside paste", [*command, "outside", "paste", key, "--model", "m"], text=REPLY)
        time_process(
            "  what a policy would flip", [*command, "policy", "use", POLICIES / "payments", "--dry-run"], runs=3
        )


if __name__ == "__main__":
    for benchmark in (starting, importing, exporting, checking, outside):
        if benchmark.__name__ in sys.argv or len(sys.argv) == 1:
            benchmark()
