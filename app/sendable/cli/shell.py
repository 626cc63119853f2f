"""What every command shares: the global options, standard input and the two kinds of output."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import msgspec
import typer

from sendable.domain.errors import BadInputError
from sendable.domain.findings import Finding, Report
from sendable.domain.limits import MAX_TEXT
from sendable.domain.policy import Policy
from sendable.domain.progress import Progress, unwatched
from sendable.files.policy_folder import default_policy
from sendable.language.translate import Lang, tr
from sendable.workflows.desk import Desk, login_name
from sendable.workflows.launch import Launch
from sendable.workflows.preferences import default_workspace

Json = Annotated[bool, typer.Option("--json", help="Write JSON Lines, and nothing else, on standard output.")]

# A terminal would obey these. No stored text has them, but an argument or a header may.
_CONTROLS = dict.fromkeys([*range(9), *range(11, 32), *range(127, 160)], "�")


@dataclass
class Shell:
    open_window: Callable[[Launch], int]
    workspace: Path | None = None
    name: str | None = None
    language: Lang | None = None
    snapshot: Path | None = None
    json: bool = False

    @property
    def path(self) -> Path:
        return self.workspace or default_workspace()

    def desk(self, *, create: bool = False) -> Desk:
        return Desk(self.path, login_name() if self.name is None else self.name, create=create)

    def policy(self) -> Policy:
        """Return the workspace's policy, without making a workspace."""
        if not self.path.exists():
            return default_policy()
        with self.desk() as desk:
            return desk.policy

    def show_window(self) -> int:
        snapshot, self.snapshot = self.snapshot, None
        name = self.name or (login_name() if snapshot else None)
        return self.open_window(Launch(self.path, name, self.language, snapshot))

    def report(self, data: object, *lines: str) -> None:
        """Write a result: the data with --json, otherwise the lines."""
        if self.json:
            sys.stdout.write(msgspec.json.encode(data).decode() + "\n")
        elif lines:
            print("\n".join(lines).translate(_CONTROLS))

    def report_rows(self, rows: Iterable[object]) -> None:
        """Write many lines of JSON at once."""
        sys.stdout.write(msgspec.json.Encoder().encode_lines(rows).decode())


def shell_of(context: typer.Context, json: bool = False) -> Shell:
    shell: Shell = context.obj
    shell.json |= json
    return shell


def warn(message: str) -> None:
    print(message.translate(_CONTROLS), file=sys.stderr)


def read_input() -> str:
    try:
        # Four bytes are the most that a character takes, so this is enough to tell that it is too long.
        data = sys.stdin.buffer.read(4 * MAX_TEXT + 4)
        return data.decode("utf-8-sig", "strict" if len(data) <= 4 * MAX_TEXT else "replace")
    except UnicodeDecodeError:
        raise BadInputError(tr("Standard input must be UTF-8 text.")) from None


def report_data(key: str, report: Report) -> dict[str, object]:
    marks = {"rubric": report.rubric, "bonuses": report.bonuses, "comparable": report.comparable}
    return {"id": key, "findings": report.findings, **marks}


def finding_line(finding: Finding) -> str:
    return f"  [{finding.level}] {finding.check}: {finding.message}"


@contextmanager
def progress_bar(title: str) -> Iterator[Progress]:
    if not sys.stderr.isatty():
        yield unwatched
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True) as bar:
        task = bar.add_task(title, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)
