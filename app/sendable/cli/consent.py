"""Options for choosing a model, and accepting the warning before anything leaves."""

import sys
from collections.abc import Callable, Iterable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from sendable.cli.shell import warn
from sendable.domain.errors import RefusedError
from sendable.domain.models import MOST_PARALLEL
from sendable.language.translate import tr
from sendable.workflows.desk import Desk

if TYPE_CHECKING:
    from sendable.workflows.models.batch import Consent
    from sendable.workflows.models.lines import Line

Yes = Annotated[bool, typer.Option("--yes", help="Accept the warning without being asked.")]
Url = Annotated[str | None, typer.Option(help="The server's address.")]
Parallel = Annotated[
    int | None, typer.Option(min=1, max=MOST_PARALLEL, help="Requests at once. Default: as set up, at first 1.")
]


def accept_warning(warning: str, text: str, accepted: bool) -> None:
    """Warn on standard error, and refuse unless the user has accepted, or does when asked."""
    warn(f"{tr('This text will leave this machine')}. {warning}")
    if not accepted and sys.stdin.isatty():
        warn(f"\n{text}\n\n{tr('Let it leave? [y/N]')}")
        accepted = sys.stdin.readline().strip().lower() in ("y", "yes", "ㅛ")
    if not accepted:
        raise RefusedError(tr("Nothing has left. Add --yes to accept the warning."))


def consent_for(
    desk: Desk,
    lines: Sequence[Line | None],
    prompts: Callable[[], Iterable[str]],
    yes: bool,
    *,
    holds_values: bool = False,
) -> Consent:
    """Announce changed models, and warn once if any is outside."""
    from sendable.workflows.models.outside_batch import batch_warning, joined, outside_of, require_values_may_go

    for line in dict.fromkeys(lines):
        if line and line.announcement:
            warn(line.announcement)
    if not (outside := outside_of(lines)):
        return "none"
    if holds_values:
        require_values_may_go(desk, outside)
    accept_warning(batch_warning(outside, holds_values=holds_values), "" if yes else joined(prompts()), yes)
    return "values" if holds_values else "placeholders"
