"""Erasing a customer, or the personal data of old cases. The figures stay."""

from collections.abc import Sequence
from datetime import UTC, date, datetime, time
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from sendable.domain.errors import BadInputError
from sendable.domain.facts import split_identifiers
from sendable.domain.progress import Progress, unwatched
from sendable.language.text import clean, keyword
from sendable.language.translate import tr, trn
from sendable.reconciliation import erasure
from sendable.store import assignments, backups, customers, erasures
from sendable.store.customers import Described
from sendable.workflows.desk import Desk
from sendable.workflows.door import figures
from sendable.workflows.upkeep import sweeping

# Phone numbers are compared by their ends, so that +82 10-… is 010-….
_PHONE_TAIL = 9


class Match(NamedTuple):
    case_id: str
    key: str
    source: str
    customer: str
    unfinished: bool
    """It still waits for a review, a lead or sending. Erasing closes it."""
    only_mentioned: bool = False
    """No fact is what was looked for, but the case holds one of the customer's values. It may be someone else's."""


class Erased(NamedTuple):
    cases: int
    unreached: list[Path]
    """Backups, or their folders, that may still hold the data."""
    holders: list[str]
    """The reviewers who were given some of these cases."""


def of_customer(desk: Desk, values: Sequence[str]) -> list[Match]:
    """Return the cases with a name, phone, e-mail address or id equal to one of these, then those that mention them."""
    desk.require_lead()
    values = [value for value in map(clean, values) if value]
    wanted = set(map(keyword, values))
    if not wanted or any(len(word) < 2 for word in wanted):
        raise BadInputError(tr("Give the customer's whole name, phone number, e-mail address or order number."))
    tails = {word[-_PHONE_TAIL:] for word in wanted if word.isdigit() and len(word) >= _PHONE_TAIL}
    policy = desk.policy
    personal = [name for name, field in policy.fields.items() if field.personal]
    phones = {name for name in personal if policy.fields[name].kind == "phone"}
    # Thousands of customers share the last four digits of a card.
    ids = {name for name, field in policy.fields.items() if field.kind == "identifier" and not field.digits}
    erasable = {name for name, field in policy.fields.items() if field.erasable and not field.personal}
    unrelated = (policy.impersonal | erasable) - ids
    theirs, spellings = set(), set(values)
    journal_orders = erasure.find_matching_orders(desk.workspace, wanted | tails)
    journal_versions = ((order.case_id, order.key, order.values) for order in journal_orders)
    for case_id, key, facts in chain(customers.every_version(desk.workspace), journal_versions):
        for name, value in (("", key), *facts.items()):
            if name not in unrelated and (
                (word := keyword(value)) in wanted
                or (name in phones and word[-_PHONE_TAIL:] in tails)
                or (name in ids and "," in value and not wanted.isdisjoint(map(keyword, split_identifiers(value))))
            ):
                theirs.add(case_id)
                spellings.update([value], (facts[name] for name in personal if len(facts.get(name, "")) > 1))
    mentions = customers.mentioning(desk.workspace, sorted(spellings)) - theirs
    matches = listed(desk, list(theirs), [order for order in journal_orders if order.case_id in theirs])
    return [*matches, *(it._replace(only_mentioned=True) for it in listed(desk, list(mentions)))]


def before(desk: Desk, day: date) -> list[Match]:
    """Return the cases that were brought in, and last changed by a file, before a day."""
    if day > date.today():
        raise BadInputError(tr("{day} is in the future, so it would erase every case.", day=day.isoformat()))
    start = datetime.combine(max(day, date(1971, 1, 1)), time()).astimezone(UTC)
    moment = start.isoformat(timespec="seconds")
    journal_orders = erasure.find_orders_saved_before(desk.workspace, moment)
    # A case has dates of its own, which may be later than its order's last file.
    known_ids = {order.case_id for order in customers.described(desk.workspace, [o.case_id for o in journal_orders])}
    journal_orders = [order for order in journal_orders if order.case_id not in known_ids]
    return listed(desk, customers.older_than(desk.workspace, moment), journal_orders)


def listed(desk: Desk, case_ids: Sequence[str], journal_orders: Sequence[Described] = ()) -> list[Match]:
    """Describe these cases, and then the `journal_orders` that are none."""
    desk.require_lead()
    descriptions = {case.case_id: case for case in customers.described(desk.workspace, case_ids)}
    for order in journal_orders:
        if order.case_id not in descriptions or not descriptions[order.case_id].values.keys() & {
            "customer_name",
            "cause",
        }:
            descriptions[order.case_id] = order
    personal = [name for name, field in desk.policy.fields.items() if field.personal]
    return [
        Match(
            it.case_id,
            it.key,
            it.source,
            " · ".join(filter(None, map(it.values.get, personal))),
            it.status in ("open", "approved", "escalated"),
        )
        for it in descriptions.values()
    ]


def erase(desk: Desk, matches: Sequence[Match], progress: Progress = unwatched) -> Erased:
    """Erase these cases here and in every backup. With none, finish an earlier erasure."""
    workspace, policy = desk.workspace, desk.policy
    case_ids = [match.case_id for match in matches]
    desk.require_lead()
    # Some figures are worked out from the texts.
    figures.catch_up(desk, progress)
    with desk.transaction() as lead:
        new = sorted(set(case_ids) - erasures.erased_among(workspace, case_ids))
        erasures.add_missing_cases(workspace, ((match.case_id, match.source, match.key) for match in matches))
        erasures.add(workspace, new, lead.id)
        sweeping.settle(workspace, new, policy, has_tombstones=True)
        # The last moment at which Cancel changes nothing.
        progress(0, 0)
    return Erased(len(new), sweeping.sweep(workspace, policy), assignments.holders(workspace, new))


def forget_missing_folders(desk: Desk) -> None:
    """Take a lead's word that the backup folders that can't be found are gone for good."""
    desk.require_lead()
    backups.forget_missing(desk.workspace.path)


def is_unfinished(desk: Desk) -> bool:
    return erasures.is_unswept(desk.workspace)


def warning(matches: Sequence[Match]) -> str:
    text = trn(
        "{n} case will lose its texts, personal values and order number, here and in every backup. "
        "This can't be undone.",
        "{n} cases will lose their texts, personal values and order numbers, here and in every backup. "
        "This can't be undone.",
        len(matches),
    )
    if unfinished := sum(it.unfinished for it in matches):
        text += " " + tr("Not yet reviewed or sent, and closed by this: {n:,}.", n=unfinished)
    return text


def summary(erased: Erased) -> str:
    lines = [trn("{n} case was erased. Its figures stay.", "{n} cases were erased. Their figures stay.", erased.cases)]
    if erased.unreached:
        lines.append(
            tr(
                "These may still hold the data. Connect or delete them, then finish the erasure: {files}",
                files=", ".join(map(str, erased.unreached)),
            )
        )
    if erased.holders:
        lines.append(
            tr(
                "{names} had some of these cases. Their next packet erases those on their workstations too.",
                names=", ".join(erased.holders),
            )
        )
    if erased.cases:
        lines.append(tr("Exports, old packets and the files that you brought in are not changed."))
    return "\n".join(lines)
