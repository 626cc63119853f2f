"""Checking the drafts in a file, with no workspace."""

from collections.abc import Iterator

from sendable.checks.checker import Checker
from sendable.domain.errors import BadInputError
from sendable.domain.facts import facts_from
from sendable.domain.findings import Report
from sendable.domain.policy import Policy
from sendable.files.cases import CaseFile
from sendable.language.translate import tr


def check_file(file: CaseFile, policy: Policy) -> Iterator[tuple[str, Report]]:
    """Yield each row's id and the report on its draft. A row without one is checked as an empty text."""
    if not any(row.drafts for row in file.cases):
        raise BadInputError(tr("{file} has no “draft” column to check.", file=file.path.name))
    checker = Checker(policy)
    for row in file.cases:
        facts = facts_from(row.values, policy)
        for draft in row.drafts or [""]:
            yield row.key, checker.check(draft, facts)
