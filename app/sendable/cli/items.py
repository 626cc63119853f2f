"""sendable items"""

from typing import Annotated

import typer

from sendable.cli.shell import Json, shell_of
from sendable.language.translate import trn
from sendable.reconciliation import formatting, open_items

app = typer.Typer(help="The orders that haven't matched in a reconciliation.", no_args_is_help=True)

Orders = Annotated[list[str], typer.Argument(help="Order ids.")]
Source = Annotated[str, typer.Option(help="The source that they were reconciled under.")]


@app.command("list")
def list_items(
    context: typer.Context,
    closed: Annotated[bool, typer.Option("--closed", help="List the closed items instead.")] = False,
    json: Json = False,
) -> None:
    """List the open items, oldest first."""
    shell = shell_of(context, json)
    with shell.desk() as desk:
        policy = desk.policy
        for listing in open_items.iter_items(desk, closed=closed):
            result = listing.result
            data = {"id": result.order_id, "source": listing.source, **result.facts, "status": listing.case_status}
            dates = {"age": listing.age, "due": result.explanation.due, "closed_on": result.closed_on}
            line = "" if shell.json else "\t".join(formatting.format_item(listing, policy))
            shell.report({**data, **dates, "closed_as": result.closed_as}, line)


@app.command("review")
def create_cases(context: typer.Context, orders: Orders, source: Source = "", json: Json = False) -> None:
    """Make cases of items that are not yet due."""
    shell = shell_of(context, json)
    with shell.desk() as desk:
        added_count = open_items.create_cases(desk, [(source, order_id) for order_id in orders])
    shell.report({"added": added_count}, trn("{n} new case", "{n} new cases", added_count))


@app.command("close")
def close_items(
    context: typer.Context,
    orders: Orders,
    reason: Annotated[str, typer.Option(help="Why no file will close them.")],
    source: Source = "",
    json: Json = False,
) -> None:
    """Close items that no file will close."""
    shell = shell_of(context, json)
    with shell.desk() as desk:
        closed_count = open_items.close_items(desk, [(source, order_id) for order_id in orders], reason)
    shell.report({"closed": closed_count}, trn("Closed {n} item.", "Closed {n} items.", closed_count))


@app.command("agreement")
def show_agreement(context: typer.Context, json: Json = False) -> None:
    """Say how often reviewers let the cause stand."""
    shell = shell_of(context, json)
    with shell.desk() as desk:
        agreement = open_items.compute_agreement(desk)
    data: dict[str, object] = {"n": 0}
    if agreement:
        data = {"n": agreement.review_count, "agreement": agreement.rate, "interval": agreement.interval}
    shell.report(data, formatting.format_agreement(agreement))
