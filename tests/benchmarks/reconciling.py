"""Times reconciling. Run it as: xvfb-run -a .venv/bin/python THIS_FILE [PYTHON_WITH_DATACOMPY_AND_POLARS]"""

import compileall
import resource
import subprocess
import sys
import time
from pathlib import Path

from harness import FOLDER, SENDABLE, fresh, measure_process, print_measurements

sys.path.append(str(Path(__file__).parents[1]))

import sendable
from days import AS_OF, SETTLEMENT, make_day, read_csv, write_csv

SIZES = (200_000, 1_000_000)
LAYOUTS = ("toss", "stripe", "nicepay")
ROUND_COUNT = 3


def day(layout, orders, seed=7):
    folder = FOLDER / f"day-{layout}-{orders}-{seed}"
    if not (folder / "settlement.csv").exists():
        make_day(folder, layout, orders, seed)
    return [folder / "ledger.csv", folder / "settlement.csv"]


def command(files, *options):
    return [*SENDABLE, "-w", FOLDER / "day.sendable", "reconcile", *files, "--as-of", AS_OF, "--json", *options]


def time_commands(peer):
    def delete_workspace():
        fresh("day.sendable")

    empty_path = write_csv(fresh("nothing-settled.csv"), [SETTLEMENT])
    for order_count in SIZES:
        files = day("plain", order_count)
        header, *rows = read_csv(files[0])
        recent_path = write_csv(fresh("recent.csv"), [header, *(row for row in rows if row[1] >= "2026-05")])
        commands = {
            **({"datacompy": [peer, Path(__file__).with_name("reconciling_peer.py"), *files]} if peer else {}),
            "reconcile --dry-run": command(files, "--dry-run"),
            "reconcile, saved": command(files),
            "reconcile with nothing settled yet, saved": command([recent_path, empty_path]),
        }
        time_interleaved({f"{title}, {order_count:,}": words for title, words in commands.items()}, delete_workspace)
    layout_commands = {f"dry run, {name}, 200,000": command(day(name, SIZES[0]), "--dry-run") for name in LAYOUTS}
    time_interleaved(layout_commands, delete_workspace)


def time_interleaved(commands, before):
    """Run `commands` in turn, so that a change in the machine's speed affects all alike, and print each median."""
    results = {title: [] for title in commands}
    for _ in range(ROUND_COUNT):
        for title, words in commands.items():
            before()
            results[title].append(measure_process(words))
    for title, measurements in results.items():
        print_measurements(title, measurements)


def time_window(orders):
    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication
    from window import longest_pause

    from driver import Driver
    from sendable.cli.app import tune_collector
    from sendable.gui.app import prepare
    from sendable.gui.appearance import apply_preferences
    from sendable.gui.window import MainWindow
    from sendable.workflows.launch import Launch
    from sendable.workflows.preferences import Preferences

    def cancel():
        cancelled.append(time.perf_counter())
        app.dialog.reject()

    tune_collector()
    prepare(QApplication([]))
    apply_preferences(Preferences("en"))
    app = Driver(MainWindow(Launch(fresh("day.sendable"), "lead")))
    app.click("Reconcile")
    app.page.content.new_run.as_of.setText(AS_OF)
    files, cancelled = day("plain", orders), []
    print(
        f"{f'window: drop to columns, {orders:,}':58}",
        longest_pause(lambda: (app.page.open_files(files), app.settle())),
    )
    print(f"{f'window: confirm to result, {orders:,}':58}", longest_pause(lambda: app.press("Ctrl+Return")))
    print(f"{f'window: Review to the first case, {orders:,}':58}", longest_pause(lambda: app.press("Ctrl+Return")))
    assert app.page.view.item
    print(
        f"{f'window: peak memory, {orders:,}':58} {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024:7.0f} MiB"
    )
    if orders >= 1_000_000:
        app.press("Ctrl+2")
        QTimer.singleShot(2000, cancel)
        app.page.open_files(files)
        app.settle()
        print(f"{f'window: Cancel to stopped, {orders:,}':58} {time.perf_counter() - cancelled[0]:7.2f} s")
    app.window.close()


if __name__ == "__main__":
    if sys.argv[1:2] == ["--window"]:
        time_window(int(sys.argv[2]))
    elif sys.argv[1:2] == ["--make"]:
        for size in SIZES:
            day("plain", size)
    else:
        # As pip leaves it, and the peer.
        compileall.compile_dir(Path(sendable.__file__).parent, quiet=1)
        # Each in a process of its own, so that its peak memory is its own.
        subprocess.run([sys.executable, __file__, "--make"], check=True)
        for size in SIZES:
            subprocess.run([sys.executable, __file__, "--window", str(size)], check=True)
        time_commands(sys.argv[1] if sys.argv[1:] else None)
