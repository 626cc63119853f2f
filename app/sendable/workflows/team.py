"""Who works here, and who leads."""

from sendable.domain.errors import RefusedError
from sendable.domain.records import Person
from sendable.language.translate import tr
from sendable.store import people
from sendable.workflows.desk import Desk, tidy_name


def everyone(desk: Desk) -> list[Person]:
    return people.everyone(desk.workspace)


def last_reviewer(desk: Desk) -> str | None:
    return desk.workspace.local("last reviewer")


def sit_down(desk: Desk, name: str) -> None:
    """Work as this person from now on, and offer their name first next time."""
    desk.name = tidy_name(name)
    with desk.transaction() as person:
        desk.workspace.set_local("last reviewer", person.name)


def set_lead(desk: Desk, name: str, is_lead: bool) -> None:
    name = tidy_name(name)
    with desk.transaction() as lead:
        desk.require_lead()
        known = people.named(desk.workspace, name)
        person_id = known.id if known else people.add(desk.workspace, name)
        people.set_role(desk.workspace, person_id, is_lead=is_lead, by_id=lead.id)
        if not any(person.is_lead for person in everyone(desk)):
            raise RefusedError(tr("A workspace needs a lead. Name another one first."))
