"""One person at one workspace. Every workflow starts from here."""

import getpass
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from sendable.domain.errors import BadInputError, RefusedError
from sendable.domain.limits import MAX_NAME
from sendable.domain.policy import Policy
from sendable.domain.records import Person
from sendable.language.text import clean
from sendable.language.translate import tr
from sendable.store import people, policies
from sendable.store.faults import BusyError
from sendable.store.workspace import Workspace

if TYPE_CHECKING:
    from sendable.checks.checker import Checker


class Desk:
    def __init__(self, path: Path, name: str, *, create: bool = False) -> None:
        self.name = tidy_name(name)
        self.workspace = Workspace(path, create=create)
        self._adopted: tuple[policies.Reference | None, Policy] | None = None
        self._checker: tuple[Policy, Checker] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.workspace.close()

    @property
    def person(self) -> Person:
        """Who is working. Someone new has no id until their first write."""
        return people.named(self.workspace, self.name) or Person("", self.name, not people.everyone(self.workspace))

    @property
    def policy(self) -> Policy:
        reference = self._get_policy_reference()
        if not self._adopted or self._adopted[0] != reference:
            self._adopted = reference, policies.resolve_reference(self.workspace, reference)
        return self._adopted[1]

    def _get_policy_reference(self) -> policies.Reference | None:
        if not self._adopted:
            return policies.get_adopted_reference(self.workspace)
        # The checks ask at every key press, and must not wait for a file that another program holds.
        try:
            with self.workspace.impatient():
                return policies.get_adopted_reference(self.workspace)
        except BusyError:
            return self._adopted[0]

    @property
    def checker(self) -> Checker:
        # The checks take a while to load, and the first screen needs none.
        from sendable.checks.checker import Checker

        policy = self.policy
        if not self._checker or self._checker[0] is not policy:
            self._checker = policy, Checker(policy)
        return self._checker[1]

    @contextmanager
    def transaction(self) -> Iterator[Person]:
        """Write all or nothing, as this person. Whoever writes first has made the workspace, and is its lead."""
        with self.workspace.transaction():
            person = self.person
            if not person.id:
                person = Person(people.add(self.workspace, self.name), self.name, person.is_lead)
                if person.is_lead:
                    people.set_role(self.workspace, person.id, is_lead=True, by_id=person.id)
            yield person

    def require_other_file(self, path: Path) -> None:
        if path.exists() and path.samefile(self.workspace.path):
            raise BadInputError(tr("{file} is the workspace itself. Choose another name.", file=path))

    def require_lead(self) -> None:
        if not self.person.is_lead:
            leads = ", ".join(person.name for person in people.everyone(self.workspace) if person.is_lead)
            raise RefusedError(tr("Only a lead can do this. Ask: {leads}", leads=leads))


def tidy_name(name: str) -> str:
    name = " ".join(clean(name).split())
    if not 0 < len(name) <= MAX_NAME:
        raise BadInputError(tr("Give a name of 1 to {limit} characters.", limit=MAX_NAME))
    return name


def login_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:
        # A container's user may have no entry in the password file.
        return f"user{os.getuid()}"
