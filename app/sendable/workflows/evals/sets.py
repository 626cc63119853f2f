"""Making eval sets, and changing them a version at a time."""

from collections import Counter
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from statistics import median_low
from typing import NamedTuple

from msgspec import structs

from sendable.bundled import DATA
from sendable.checks.criteria import UnusableError, require_usable
from sendable.domain.errors import BadInputError, RefusedError
from sendable.domain.evals import HELD_OUT_SHARE, STARTER, Entry, EvalSet, Listed, Member, SetKind, Version, digest
from sendable.domain.limits import MAX_NAME
from sendable.domain.policy import Policy
from sendable.domain.records import Exposure
from sendable.files.cell_dates import DateOrder
from sendable.files.cell_money import DecimalMark
from sendable.files.eval_sets import SetFile, read_set, write_set
from sendable.files.read_table import SUFFIXES
from sendable.files.table import bad_row
from sendable.language.text import fold
from sendable.language.translate import tr
from sendable.store import cases, eval_sets
from sendable.workflows.desk import Desk, tidy_name
from sendable.workflows.door import evals as door

_STARTER_FILE = DATA / "starter-set.jsonl"


class About(NamedTuple):
    set: EvalSet
    versions: list[Version]
    cases: list[tuple[Listed, Member]]
    """Without those that were erased. `held` says whether a case is hidden now."""
    looks: int

    @property
    def held(self) -> int:
        return sum(member.held for _, member in self.cases)

    @property
    def protected(self) -> int:
        return sum(member.protected for _, member in self.cases)

    @property
    def balance(self) -> Counter[tuple[str, str]]:
        return Counter((case.topic, case.lang) for case, _ in self.cases)

    @property
    def age_days(self) -> int:
        """How long ago the middle case was added."""
        added = median_low([case.at for case, _ in self.cases] or [self.versions[-1].at])
        return max(0, (datetime.now(UTC) - datetime.fromisoformat(added)).days)


def every_set(desk: Desk) -> list[EvalSet]:
    return eval_sets.sets(desk.workspace)


def named(desk: Desk, name: str) -> EvalSet | None:
    return next((it for it in reversed(every_set(desk)) if fold(it.name) == fold(tidy_name(name))), None)


def find(desk: Desk, name: str) -> EvalSet:
    if found := named(desk, name):
        return found
    names = ", ".join(it.name for it in every_set(desk)) or STARTER
    raise BadInputError(tr("There is no eval set or file called “{name}”. The sets: {names}", name=name, names=names))


def require_unused(desk: Desk, name: str) -> None:
    if named(desk, name):
        raise BadInputError(tr("There is already a set called “{name}”.", name=name))


def about(desk: Desk, of_set: EvalSet) -> About:
    desk.require_lead()
    workspace = desk.workspace
    members, hidden = eval_sets.current_members(workspace, of_set.id), eval_sets.hidden_questions(workspace)
    listed = eval_sets.listed(workspace, (member.id for member in members))
    present = [(listed[it.id], structs.replace(it, held=it.question in hidden)) for it in members]
    present = [(case, member) for case, member in present if not case.erased]
    return About(of_set, eval_sets.versions(workspace, of_set.id), present, eval_sets.looks(workspace, of_set.id))


def is_file(name: str) -> bool:
    """Say whether a name means a file. A file's set has its name, so a file that has gone is never run from memory."""
    return Path(name).suffix.lower() in SUFFIXES or (len(name) <= MAX_NAME and Path(name).is_file())


def open_file(
    path: Path,
    policy: Policy,
    date_order: DateOrder | None = None,
    decimal_mark: DecimalMark | None = None,
    password: str | None = None,
) -> SetFile:
    file = read_set(path, policy, date_order, decimal_mark, password)
    for entry in file.entries:
        try:
            require_usable(entry.case)
        except UnusableError as error:
            raise bad_row(path, entry.row, str(error), origin=entry.origin) from None
    return file


def starter_file(policy: Policy) -> SetFile:
    try:
        return open_file(_STARTER_FILE, policy)
    except BadInputError:
        raise BadInputError(tr("The starter set is about payments, and doesn't fit this policy.")) from None


def size(desk: Desk, of_set: EvalSet | None) -> int:
    """Return how many cases a set has. None is the starter set before its first use."""
    return len(
        eval_sets.current_members(desk.workspace, of_set.id) if of_set else _STARTER_FILE.read_bytes().splitlines()
    )


def starter_balance(policy: Policy) -> Counter[tuple[str, str]]:
    return Counter((entry.case.topic, entry.case.lang) for entry in starter_file(policy).entries)


def add_starter(desk: Desk) -> EvalSet:
    return named(desk, STARTER) or add(desk, STARTER, "notice", starter_file(desk.policy).entries)


def add(desk: Desk, name: str, kind: SetKind, entries: Sequence[Entry]) -> EvalSet:
    """Add cases to a set, which is made if it is new. A fifth of those that don't say are held out."""
    with desk.transaction():
        of_set = named(desk, name) or _create(desk, name, kind)
        if of_set.kind != kind:
            raise BadInputError(tr("“{name}” holds another kind of case. Choose another name.", name=of_set.name))
        members = eval_sets.current_members(desk.workspace, of_set.id)
        listed = eval_sets.listed(desk.workspace, (member.id for member in members))
        by_name = {listed[member.id].name: member for member in members}
        by_name |= _members(desk, entries, members, HELD_OUT_SHARE)
        _save(desk, of_set, list(by_name.values()), "added")
        return of_set


def mirror(desk: Desk, file: SetFile) -> EvalSet:
    """Keep a set that is what this file says. The file's owner can read it, so only its own split holds out."""
    with desk.transaction():
        name = tidy_name(file.path.name)
        known = [it for it in every_set(desk) if (it.name, it.kind) == (name, file.kind)]
        of_set = known[-1] if known else _create(desk, name, file.kind)
        members = eval_sets.current_members(desk.workspace, of_set.id)
        _save(desk, of_set, list(_members(desk, file.entries, members, 0).values()), "replaced")
        return of_set


def remove(desk: Desk, of_set: EvalSet, name: str) -> None:
    with desk.transaction():
        cases = about(desk, of_set).cases
        if all(case.name != name for case, _ in cases):
            raise no_such_case(name)
        _save(desk, of_set, [member for case, member in cases if case.name != name], "removed")


def no_such_case(name: str) -> BadInputError:
    return BadInputError(tr("The set has no case “{name}”.", name=name))


def rotate(desk: Desk, of_set: EvalSet) -> int:
    """Hold out cases that nobody has looked at, in place of those held out now. Return how many."""
    with desk.transaction():
        now, seen = about(desk, of_set), eval_sets.seen_questions(desk.workspace)
        fresh = [case for case, it in now.cases if not (it.held or it.protected or it.question in seen)]
        wanted = now.held or int(len(now.cases) * HELD_OUT_SHARE)
        chosen = _spread([(case.topic, case.lang, case.question) for case in fresh], wanted, len(now.versions))
        if not chosen:
            raise RefusedError(tr("There are too few cases that nobody has looked at. Add new cases first."))
        # With too few fresh cases, some of the old ones stay.
        staying = sorted(it.question for _, it in now.cases if it.held)[: wanted - len(chosen)]
        held = chosen.union(staying)
        _save(desk, of_set, [structs.replace(it, held=it.question in held) for _, it in now.cases], "rotated")
        return len(chosen)


def blind_reviews_in_export(desk: Desk, of_set: EvalSet) -> int:
    listed = {case.id: case for case, _ in about(desk, of_set).cases}
    return door.blind_reviews_at_stake(desk, door.with_references(desk, listed))


def export(desk: Desk, of_set: EvalSet, path: Path, exposure: Exposure | None) -> int:
    """Write the cases as JSON Lines, and no model's output. Return how many."""
    desk.require_other_file(path)
    if path.suffix.lower() != ".jsonl":
        raise BadInputError(tr("{file} must end in one of: {endings}.", file=path.name, endings=".jsonl"))
    with desk.transaction():
        present = about(desk, of_set).cases
        cases = door.cases_to_export(desk, {case.id: case for case, _ in present}, exposure)
        write_set(path, [Entry(cases[it.id], it.held, it.protected) for _, it in present])
    return len(present)


def _create(desk: Desk, name: str, kind: SetKind) -> EvalSet:
    name = tidy_name(name)
    return EvalSet(desk.workspace.append("eval_sets", name=name, kind=kind, by_id=desk.person.id), name, kind)


def _members(desk: Desk, entries: Sequence[Entry], before: list[Member], held_share: float) -> dict[str, Member]:
    """Store the cases, and return their places by name."""
    workspace = desk.workspace
    known, seen = {member.question: member for member in before}, eval_sets.seen_questions(workspace)
    asked = [(entry, entry.case.question, digest(entry.case)) for entry in entries]
    undecided = [
        (entry.case.topic, entry.case.lang, question)
        for entry, question, _ in asked
        if entry.held is None and not entry.protected and question not in known and question not in seen
    ]
    chosen = _spread(undecided, int(len(undecided) * held_share), 0)
    members, stored = {}, {}
    nobody = "" if all(entry.case.values for entry in entries) else cases.no_case(workspace)
    for entry, question, id in asked:
        case, old = entry.case, known.get(question)
        protected = entry.protected or bool(held_share and old and old.protected)
        held = (question in chosen or bool(old and old.held)) if entry.held is None else entry.held
        members[case.name] = Member(id, question, held and not protected and question not in seen, protected)
        stored[id] = question, cases.id_of(case.source, case.key) if case.values else nobody, case
    eval_sets.add_cases(workspace, stored)
    return members


def _spread(cases: Sequence[tuple[str, str, str]], count: int, salt: int) -> set[str]:
    """Pick questions evenly over topics and languages, and by chance within each."""
    count = min(count, len(cases))
    ordered = sorted(cases, key=lambda case: (case[:2], digest((case[2], salt)))) if count else []
    return {ordered[int((at + 0.5) * len(ordered) / count)][2] for at in range(count)}


def _save(desk: Desk, of_set: EvalSet, members: list[Member], change: str) -> None:
    desk.require_lead()
    if set(members) != set(eval_sets.current_members(desk.workspace, of_set.id)):
        is_first = not eval_sets.versions(desk.workspace, of_set.id)
        eval_sets.add_version(desk.workspace, of_set.id, members, "created" if is_first else change, desk.person.id)
