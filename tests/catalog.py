"""Finds every message that the source passes to `tr` or `trn`."""

import ast
from pathlib import Path

import sendable

SOURCE = Path(sendable.__file__).parent


def source_messages():
    """Return each message's key with the file that it is in. A message that is no literal is None."""
    found = {}
    for file in sorted(SOURCE.rglob("*.py")):
        if file.name == "translate.py":
            continue
        for node in ast.walk(ast.parse(file.read_text("utf-8"))):
            if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("tr", "trn"):
                key = node.args[node.func.id == "trn"]
                found.setdefault(key.value if isinstance(key, ast.Constant) else None, file.relative_to(SOURCE))
    return found
