"""Uses an installed Sendable from outside the checkout, with nothing on the path: the main job, then every screen.

It needs Linux, xvfb and xdotool. As root, `unshare --net` takes the network away:

    unshare --net xvfb-run -a python3 tests/installed/try_program.py dist/Sendable/sendable
"""

import json
import shutil
import subprocess
import sys
import tempfile
import time
from os import environ
from pathlib import Path

DATA = Path(__file__).parents[2] / "data"
FIXTURES = Path(__file__).parents[1] / "fixtures" / "tables"
ANSWER = "고객님, 결제 금액에 차이가 있어 확인하고 있습니다."
SCREENS = [*"1234567890", "comma"]
MOST_TABS = 6


class Program:
    def __init__(self, path, folder):
        self.path, self.folder = path, folder
        screen = {name: environ[name] for name in ("DISPLAY", "XAUTHORITY") if name in environ}
        own = {"HOME": str(folder), "SENDABLE_HOME": str(folder), "SENDABLE_PASSPHRASE": "a long enough passphrase"}
        self.place = {"cwd": folder, "env": screen | own | {"PATH": str(folder / "nothing"), "LANG": "C.UTF-8"}}

    def __call__(self, line, text="", status=0):
        command = [self.path, "--json", "--as", "lead", *line.split()]
        done = subprocess.run(command, input=text, capture_output=True, encoding="utf-8", **self.place)
        assert done.returncode == status and "Traceback" not in done.stderr, f"{line}\n{done.stderr}"
        print("ok", line, flush=True)
        return [json.loads(row) for row in done.stdout.splitlines()]


def do_the_main_job(sendable):
    assert sendable("import sample-cases.csv")[0]["added"] > 20
    checked = sendable("check sample-cases.csv", status=1)
    key = next(row["id"] for row in checked if not row["findings"])
    draft = sendable(f"review blind {key}", ANSWER)[0]["draft"]
    assert sendable(f"review approve {key}", draft)[0]["edit_rate"] == 0
    assert sendable("export reviews.xlsx")[0]["rows"] == 1
    assert sendable("-w other.sendable import reviews.xlsx")[0]["added"] == 1
    mismatches = sendable("reconcile days/ledger-1119.csv days/toss-1119.csv --as-of 2026-11-19 --time-zone Asia/Seoul")
    assert {"fee", "file_delay"} <= {row["cause"] for row in mismatches}


def use_the_other_libraries(sendable):
    sendable("draft")
    sendable("policy save policy")
    sendable("policy use policy")
    sendable("packet assign work.sendable-packet --to kim")
    sendable("-w kim.sendable packet merge work.sendable-packet")
    rows = [f"c{at},1,{at % 3 > 0},{2**at},a{at % 3},b,{'left' if at % 2 else 'right'}" for at in range(12)]
    (sendable.folder / "a.csv").write_text("\n".join(["case,sample,passed,seconds,left,right,winner", *rows]))
    assert len(sendable("stats rank a.csv")) == 4
    assert "p50_seconds" in sendable("stats horizon a.csv")[0]
    assert sendable("stats pass-at-k a.csv --k 1")[0]["pass_at_k"] > 0.6


def read_other_formats(sendable):
    (sendable.folder / "page.xls").write_text("<table><tr><td>id<td>fee<tr><td>html-1<td>100</table>")
    assert sendable("-w formats.sendable import page.xls")[0]["added"] == 1
    for file in sorted(FIXTURES.glob("password-1234.*")):
        shutil.copy(file, sendable.folder)
        assert sendable(f"-w formats.sendable import {file.name} --password 1234")[0]["added"] == 1


def wait_for(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


def visit_every_screen(sendable, language):
    def xdotool(*words):
        return subprocess.run(["xdotool", *words], check=True, capture_output=True, text=True, timeout=60).stdout

    def press(key, title="Sendable ·"):
        """Wait for the program to stop using the processor first: a job in progress would swallow the key."""
        used = [None]
        while len(used) < 2 or used[-1] != used[-2]:
            used.append(Path(f"/proc/{app.pid}/stat").read_text().split()[13])
            time.sleep(0.15)
        # There is no window manager to hand the keyboard over.
        xdotool("windowfocus", "--sync", xdotool("search", "--sync", "--onlyvisible", "--name", title).split()[0])
        xdotool("key", key)

    command = [sendable.path, "--as", "lead", "--lang", language, "demo"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True, **sendable.place) as app:
        try:
            for key in SCREENS:
                press(f"ctrl+{key}")
                for _ in range(MOST_TABS):
                    press("ctrl+Tab")
            if language == "en":
                # The window seals a packet in a child process, which a bundle has to start from itself.
                for key in ("ctrl+9", "k", "ctrl+Return"):
                    press(key)
                press("Return", "Where should the packet go")
                wait_for(lambda: list(sendable.folder.glob("Assigned*.sendable-packet")))
                press("Escape", "[Pp]assphrase")
            press("F1")
            press("Escape", "Shortcuts|단축키")
            press("ctrl+q")
            errors = app.communicate(timeout=30)[1]
        finally:
            app.kill()
            log = sendable.folder / "errors.log"
            assert not log.exists(), log.read_text("utf-8")
    assert app.returncode == 0 and "Traceback" not in errors, errors
    print("ok every screen in", language)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        program = Program(Path(sys.argv[1]).absolute(), shutil.copytree(DATA, Path(scratch) / "home"))
        do_the_main_job(program)
        read_other_formats(program)
        for each in ("ko", "en"):
            visit_every_screen(program, each)
        use_the_other_libraries(program)
