"""The sample workspace, which is kept apart from real work."""

from datetime import date
from pathlib import Path

from sendable.bundled import DATA
from sendable.domain.errors import RefusedError
from sendable.language.translate import tr
from sendable.workflows import browsing
from sendable.workflows.desk import Desk
from sendable.workflows.preferences import data_folder

SAMPLE_CASES = DATA / "sample-cases.csv"
# A ledger, a settlement file, and the day on which they are reconciled.
FIRST_DAY = [DATA / "days" / "ledger-1119.csv", DATA / "days" / "toss-1119.csv"], date(2026, 11, 19)
NEXT_DAY = [DATA / "days" / "ledger-1124.csv", DATA / "days" / "toss-1124.csv"], date(2026, 11, 24)


def sample_workspace() -> Path:
    return data_folder() / "sample.sendable"


def is_sample(desk: Desk) -> bool:
    return desk.workspace.local("sample") is not None


def fill_sample(desk: Desk) -> None:
    # The readers are loaded here, since every start asks this module whether it has the sample.
    from sendable.files.cases import Reading, read_cases
    from sendable.workflows.bring_in import bring_in, by_case, open_table
    from sendable.workflows.sample_reviews import acting, add_sample_reviews

    if is_sample(desk):
        return
    if browsing.counts(desk):
        raise RefusedError(tr("{file} holds real cases, so the sample is not added to it.", file=desk.workspace.path))
    table, columns = open_table(SAMPLE_CASES, desk.policy)
    with desk.transaction():
        bring_in(desk, by_case(read_cases(table, Reading(columns), desk.policy)))
        with acting(desk, desk.name, FIRST_DAY[1]):
            _reconcile_first_day(desk)
        add_sample_reviews(desk)
        desk.workspace.set_local("sample", "yes")


def _reconcile_first_day(desk: Desk) -> None:
    from sendable.reconciliation import input_files, service
    from sendable.reconciliation.settings import load_rules

    paths, as_of = FIRST_DAY
    files = input_files.assign_sides(desk, list(map(input_files.read_contents, paths)))
    request = service.RunRequest(input_files=files, rules=load_rules(desk), default_currency="KRW", as_of=as_of)
    with service.plan_run(desk, request) as plan:
        service.save_run(desk, plan)
