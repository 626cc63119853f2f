"""Every failure that a user is told about. The message says what happened and what to do.

SendableError
├── BadInputError    a file, a value or a name that can't be used; nothing was changed
│   ├── PasswordRequiredError   a workbook's password is missing or wrong
│   └── QuestionError   the input is probably a mistake, but the user may go on
├── WorkspaceError   the workspace file can't be opened or written
├── RefusedError     out of order, or not this person's to do
│   └── OutdatedError   the case has changed since it was shown
├── BlockedError     a finding stands in the way of approval
└── CancelledError   the user stopped a long job; nothing was changed
"""

from collections.abc import Iterable, Sequence
from pathlib import Path

from sendable.domain.findings import Finding
from sendable.language.translate import tr


class SendableError(Exception):
    pass


class BadInputError(SendableError):
    pass


class PasswordRequiredError(BadInputError):
    def __init__(self, message: str, path: Path) -> None:
        super().__init__(message)
        self.path = path


class QuestionError(BadInputError):
    def __init__(self, message: str, key: str) -> None:
        super().__init__(message)
        self.key = key


class WorkspaceError(SendableError):
    pass


class RefusedError(SendableError):
    pass


class OutdatedError(RefusedError):
    pass


class BlockedError(SendableError):
    def __init__(self, message: str, findings: Sequence[Finding]) -> None:
        super().__init__(message)
        self.findings = findings


class CancelledError(SendableError):
    pass


def not_one_of(value: str, choices: Iterable[str]) -> str:
    return tr("“{value}” is not one of: {choices}.", value=value, choices=", ".join(choices))
