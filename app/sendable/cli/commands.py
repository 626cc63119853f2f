"""The list of commands. Only the one that is asked for is loaded, which saves a quarter of a short command's time."""

from importlib import import_module
from typing import Any

import typer
from typer.core import TyperGroup

# Each command's module in this folder, and its function or Typer there.
_HOMES = {
    "demo": "demo.demo",
    "import": "bring_in.bring_in",
    "reconcile": "reconcile.reconcile",
    "runs": "runs.app",
    "items": "items.app",
    "queue": "queue.queue",
    "draft": "draft.draft",
    "models": "models.app",
    "review": "review.app",
    "outside": "outside.app",
    "export": "export.export",
    "check": "check.check",
    "policy": "policy.app",
    "report": "reports.commands",
    "packet": "packet.app",
    "eval": "evals.app",
    "judge": "judge.app",
    "arena": "arena.app",
    "stats": "stats.app",
    "people": "people.people",
    "backup": "backup.backup",
    "restore": "upkeep.restore",
    "erase": "upkeep.erase",
}


class Commands(TyperGroup):
    def list_commands(self, ctx: Any) -> list[str]:
        return list(_HOMES)

    def get_command(self, ctx: Any, cmd_name: str) -> Any:
        # A mistyped name needs them all, for the suggestion.
        for name in [cmd_name] if cmd_name in _HOMES else _HOMES:
            self.commands[name] = _load(name)
        return self.commands.get(cmd_name)


def _load(name: str) -> Any:
    module, attribute = _HOMES[name].split(".")
    found = getattr(import_module(f"sendable.cli.{module}"), attribute)
    holder = typer.Typer(rich_markup_mode=None)
    if isinstance(found, typer.Typer):
        holder.add_typer(found, name=name)
    else:
        holder.command(name)(found)
    return typer.main.get_group(holder).commands[name]
