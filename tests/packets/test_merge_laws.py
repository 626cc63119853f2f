"""Merging twice, in any order, or through an earlier return, gives one workspace that has everyone's records."""

import random
import shutil
from contextlib import suppress

import pytest

from cases import ANSWER, ASKED, DRAFT, KEYS, case
from sendable.domain.errors import SendableError
from sendable.domain.packets import Choice
from sendable.domain.records import Work
from sendable.store.travel import travels
from sendable.workflows import answering, correcting, deciding, sending
from sendable.workflows.case_view import find_case
from sendable.workflows.desk import Desk
from sendable.workflows.packets import assigning, merging
from sendable.workflows.upkeep import erasing
from teams import PHRASE, state

CASES = [*KEYS[:3], ASKED]
STEPS = [
    *[lambda desk, case: answering.submit_blind(desk, case, Work(f"{ANSWER} {desk.name}", 30))] * 4,
    *[lambda desk, case: deciding.approve(desk, case, Work(f"{DRAFT} {desk.name}"), "agreed")] * 4,
    lambda desk, case: deciding.escalate(desk, case, "unsure"),
    lambda desk, case: deciding.close(desk, case, "called"),
    deciding.reopen,
    lambda desk, case: correcting.correct_cause(desk, case, "unexplained"),
    lambda desk, case: sending.take_notice(desk, case, "output"),
    sending.all_reviews,
]


def work(path, names, pick, steps):
    with Desk(path, names[0]) as desk, desk.workspace.transaction():
        for _ in range(steps):
            desk.name = pick.choice(names)
            with suppress(SendableError):
                pick.choice(STEPS)(desk, find_case(desk, pick.choice(CASES)))


@pytest.mark.parametrize("seed", range(6))
def test_the_merge_laws(cli, tmp_path, seed):
    pick, home, names = random.Random(seed), cli.workspace, ["kim", "park", "lee"]
    cli.bring(*map(case, CASES))
    work(home, ["lead", "kim"], pick, 3)
    with Desk(home, "lead") as lead:
        ids = [find_case(lead, key).id for key in CASES]
        packets = assigning.assign(lead, tmp_path / "p", names, Choice(ids, overlap=1), PHRASE)
    files, latest, theirs = [], [], []
    for name, packet in zip(names, packets, strict=True):
        merging.merge_at(path := tmp_path / f"{name}.sendable", name, [packet.file], PHRASE)
        for number in range(2):
            # Kim also works on the others' machines.
            work(path, [name, name, "kim"], pick, 12)
            with Desk(path, name) as desk:
                files.append(assigning.give_back(desk, tmp_path / f"{name}-{number}").file)
        latest.append(files[-1])
        theirs.append(state(path))
    work(home, ["lead", "kim"], pick, 6)
    if seed % 3 == 0:
        cli("packet", "recall", "park")
    if seed % 2:
        cli.bring(case(CASES[0], fee="1"))
        with Desk(home, "lead") as lead:
            erasing.erase(lead, erasing.listed(lead, ids[1:2]))

    def after(*groups):
        copy = shutil.copy(home, tmp_path / "copy.sendable")
        for group in groups:
            merging.merge_at(copy, "lead", group, PHRASE)
        return state(copy)

    merged = after(files)
    assert merged["outcomes"] > state(home)["outcomes"] or merged["blind_answers"] > state(home)["blind_answers"]
    assert after(latest) == merged
    assert after(files[::-1], [it.file for it in packets]) == merged
    assert after(*([file] for file in pick.sample(files * 2, 12))) == merged
    for table in (table for table in merged if travels(table, "return") and table != "policies"):
        made = {row[0] for source in (state(home), *theirs) for row in source[table]}
        assert {row[0] for row in merged[table]} == made, table
