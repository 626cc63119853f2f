"""Scores `sendable check` against labelled cases. Run it as: .venv/bin/python THIS_FILE FILE.jsonl..."""

import json
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

from harness import SENDABLE, labelled_cases

GUARDS = ("numbers", "terms", "placeholders")


def fires(check, result):
    if check in result["rubric"]:
        return result["rubric"][check] == "fail"
    return check in result["bonuses"] or any(finding["check"] == check for finding in result["findings"])


def score(files):
    tallies = defaultdict(Counter)
    for file in files:
        output = subprocess.run([*SENDABLE, "check", file, "--json"], capture_output=True).stdout
        for case, result in zip(labelled_cases(file), map(json.loads, output.splitlines()), strict=True):
            label = case["label"]
            # Every row is clean for the three guards, except where its label says otherwise.
            for check in {label["check"], *GUARDS}:
                tallies[check, case["lang"]][check == label["check"] and label["fires"], fires(check, result)] += 1
    for (check, lang), tally in sorted(tallies.items()):
        faults, clean = (tally[should, True] + tally[should, False] for should in (True, False))
        balanced = f"{(tally[True, True] / faults + tally[False, False] / clean) / 2:.1%}" if faults else "-"
        counts = f"caught {tally[True, True]}/{faults}  false alarms {tally[False, True]}/{clean}"
        print(f"{check:18} {lang}  {counts}  {balanced}")


if __name__ == "__main__":
    score(map(Path, sys.argv[1:]))
