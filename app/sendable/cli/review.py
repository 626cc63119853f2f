"""sendable review"""

from typing import Annotated, Literal

import typer

from sendable.cli.one_case import Key, Source, at_case
from sendable.cli.review_output import report_outcomes, report_view
from sendable.cli.shell import Json, read_input
from sendable.domain.errors import BadInputError, not_one_of
from sendable.domain.records import OUTPUT, Work
from sendable.workflows import answering, case_view, correcting, deciding

app = typer.Typer(help="Review one case, step by step.", no_args_is_help=True)

Reason = Annotated[str, typer.Option(help="Why.")]


@app.command()
def show(context: typer.Context, key: Key, source: Source = None, json: Json = False) -> None:
    """Show the facts and, once you have answered blind, the draft."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, case_view.open_case(desk, case.id))


@app.command()
def cause(
    context: typer.Context,
    key: Key,
    cause: Annotated[str, typer.Argument(help="The right cause.")],
    source: Source = None,
    json: Json = False,
) -> None:
    """Correct the cause, before your blind answer."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, correcting.correct_cause(desk, case, cause))


@app.command()
def blind(context: typer.Context, key: Key, source: Source = None, json: Json = False) -> None:
    """Take your own answer on standard input, fix it for good, and reveal the draft."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, answering.submit_blind(desk, case, Work(read_input())))


@app.command()
def label(
    context: typer.Context,
    key: Key,
    answer: Annotated[Literal["yes", "no", "unsure"], typer.Argument(help="Does it?")],
    source: Source = None,
    json: Json = False,
) -> None:
    """Where asked, say whether the draft claims something that the facts don't support."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, answering.give_label(desk, case, None if answer == "unsure" else answer == "yes"))


@app.command()
def fact(
    context: typer.Context,
    key: Key,
    name: Annotated[str, typer.Argument(help="What the fact is.")],
    value: Annotated[str, typer.Argument(help="Its value, as a notice would state it.")],
    learnt_from: Annotated[str, typer.Option("--from", help="Where you learnt it.")],
    source: Source = None,
    json: Json = False,
) -> None:
    """Add a fact that the file lacked, so that your text may state it."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, correcting.add_fact(desk, case, name, value, learnt_from))


@app.command()
def approve(
    context: typer.Context,
    key: Key,
    waive: Annotated[str | None, typer.Option(metavar="REASON", help="Waive every blocking finding.")] = None,
    draft: Annotated[str | None, typer.Option(metavar="LETTER", help="The draft that you edited.")] = None,
    tags: Annotated[list[str] | None, typer.Option("--tag", help="Why it was changed: one of the policy's.")] = None,
    note: Annotated[str, typer.Option(help="Why it was changed, in your words.")] = "",
    source: Source = None,
    json: Json = False,
) -> None:
    """Take the final text on standard input and approve it. Exits 1 if a finding blocks it."""
    with at_case(context, key, source, json) as (shell, desk, case):
        usable = {it.letter: it.id for it in case_view.open_case(desk, case.id).drafts if not it.discarded}
        if draft and usable and draft.upper() not in usable:
            raise BadInputError(not_one_of(draft, usable))
        work = Work(read_input(), draft_id=usable.get((draft or "").upper()), tags=tags or [], note=note)
        report_view(shell, desk, deciding.approve(desk, case, work, waive))


@app.command()
def close(context: typer.Context, key: Key, reason: Reason, source: Source = None, json: Json = False) -> None:
    """Close a case that needs no notice. It reveals nothing."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, deciding.close(desk, case, reason))


@app.command()
def escalate(context: typer.Context, key: Key, reason: Reason, source: Source = None, json: Json = False) -> None:
    """Send a case to the lead's inbox."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, deciding.escalate(desk, case, reason))


@app.command()
def reopen(context: typer.Context, key: Key, source: Source = None, json: Json = False) -> None:
    """Take back your outcome. It stays in the history."""
    with at_case(context, key, source, json) as (shell, desk, case):
        report_view(shell, desk, deciding.reopen(desk, case))


@app.command()
def send(context: typer.Context, key: Key, source: Source = None, json: Json = False) -> None:
    """Print the case's approved notice for sending, and mark it sent."""
    from sendable.workflows import sending

    with at_case(context, key, source, json) as (shell, desk, case):
        text = sending.take_notice(desk, case, OUTPUT)
        shell.report({"text": text}, text)


@app.command()
def look(
    context: typer.Context,
    key: Key,
    pick: Annotated[str | None, typer.Option(metavar="NAME", help="Make this reviewer's approval the notice.")] = None,
    source: Source = None,
    json: Json = False,
) -> None:
    """As a lead, see everyone's finished reviews of a case. Your own review of it then isn't blind."""
    from sendable.workflows import sending

    with at_case(context, key, source, json) as (shell, desk, case):
        outcomes = sending.all_reviews(desk, case)
        if pick is not None:
            theirs = [outcome.id for outcome in outcomes if outcome.reviewer.casefold() == pick.casefold()]
            sending.pick_notice(desk, case, theirs[-1] if theirs else "")
        report_outcomes(shell, case_view.find_case(desk, key, source), outcomes)
