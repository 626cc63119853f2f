"""A policy as a folder of TOML files that a lead can copy and edit."""

import re
from bisect import bisect_left
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from sendable.bundled import RESOURCES
from sendable.domain.errors import BadInputError
from sendable.domain.limits import MAX_TOML_MB
from sendable.domain.policy import Policy
from sendable.domain.policy_faults import first_fault
from sendable.files.plain_text import read_within
from sendable.files.toml_text import parse_toml
from sendable.language.translate import tr

POLICIES = RESOURCES / "policies"
DEFAULT_POLICY = "payments"
# The built-in policies of earlier releases, each as `NAME-RELEASE.json.gz`.
_RELEASED_POLICIES = RESOURCES / "released-policies"
# In an exported directory: the built-in policy that the TOML files are a lead's changes to.
_BASE_FILE = "base.json"
_MAIN_FILE = "policy.toml"
# The top-level keys that have a file of their own. The rest are in the main file.
_FILE_OF = {
    "house": "house.toml",
    "glossary": "glossary.toml",
    "templates": "templates.toml",
    "examples": "examples.toml",
    "rubric": "rubric.toml",
    "prompt": "prompt.toml",
}


def default_policy() -> Policy:
    return _read_builtin_policy(POLICIES / DEFAULT_POLICY)


def get_builtin_policy(name: str) -> Policy | None:
    """Return this release's built-in policy called `name`, if there is one."""
    directories = {file.parent.name: file.parent for file in POLICIES.glob(f"*/{_MAIN_FILE}")}
    return _read_builtin_policy(directories[name]) if name in directories else None


def upgrade_policy(policy: Policy, base: Policy | None) -> Policy:
    """Return the built-in policy of the same name with the changes from `base` to `policy`.

    With no `base`, it is taken to be the nearest built-in policy of this or an earlier release.
    """
    builtin = get_builtin_policy(policy.name)
    if builtin is None or builtin.version == policy.version:
        return policy
    from sendable.domain.policy_merge import find_nearest_policy, merge_policy

    if base is None or base.name != policy.name:
        base = find_nearest_policy(policy, [builtin, *_read_released_policies(policy.name)])
    return merge_policy(base, policy, builtin)


def read_policy(folder: Path) -> Policy:
    """Read a policy and upgrade it to this release, or refuse it by file and key."""
    return upgrade_policy(_parse_policy(folder), _read_base(folder / _BASE_FILE))


@cache
def _read_builtin_policy(directory: Path) -> Policy:
    return _parse_policy(directory)


def _read_released_policies(name: str) -> list[Policy]:
    import gzip

    files = sorted(_RELEASED_POLICIES.glob(f"{name}-*.json.gz"))
    return [msgspec.json.decode(gzip.decompress(file.read_bytes()), type=Policy) for file in files]


def _read_base(file: Path) -> Policy | None:
    if not file.exists():
        return None
    try:
        return msgspec.json.decode(read_within(file, MAX_TOML_MB), type=Policy)
    except ValueError:
        raise BadInputError(tr("{file} is damaged. Delete it, or copy the policy out again.", file=file)) from None


def _parse_policy(folder: Path) -> Policy:
    data = _read_toml(folder / _MAIN_FILE)
    for key, name in _FILE_OF.items():
        if (folder / name).exists():
            section = _read_toml(folder / name)
            if stray := section.keys() - {key}:
                raise _refusal(folder / name, min(stray), tr("This file holds only “{key}”.", key=key))
            data |= section
    _add_common_words(data)
    data = _read_toml(POLICIES / "common-prompt.toml") | data
    try:
        policy = msgspec.convert(data, Policy)
    except msgspec.ValidationError as error:
        key, problem = _locate(error, data)
        raise _refusal(_file_of(folder, key), key, problem) from None
    if fault := first_fault(policy):
        raise _refusal(_file_of(folder, fault.key), fault.key, fault.problem)
    return policy


def write_policy(policy: Policy, folder: Path) -> None:
    data = _without_nulls(msgspec.to_builtins(policy))
    files = {name: {key: data.pop(key)} for key, name in _FILE_OF.items()} | {_MAIN_FILE: data}
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if any((folder / name).exists() for name in files):
            raise BadInputError(tr("{folder} already holds a policy. Choose an empty folder.", folder=folder))
        for name, content in files.items():
            (folder / name).write_bytes(msgspec.toml.encode(content))
        if builtin := get_builtin_policy(policy.name):
            (folder / _BASE_FILE).write_bytes(msgspec.json.encode(builtin))
    except OSError as error:
        raise BadInputError(tr("{file} can't be written: {reason}", file=folder, reason=error.strerror)) from None


def _read_toml(file: Path) -> dict[str, Any]:
    data = read_within(file, MAX_TOML_MB)
    try:
        return parse_toml(data.decode("utf-8-sig"))
    except ValueError as error:
        raise BadInputError(tr("{file} is not valid UTF-8 TOML: {reason}", file=file, reason=error)) from None


def _add_common_words(data: dict[str, Any]) -> None:
    """Fill in the word classes that are about language, not about one job, unless the policy has its own."""
    rubric = data.setdefault("rubric", {})
    if isinstance(rubric, dict) and isinstance(own := rubric.get("words", {}), dict):
        rubric["words"] = _read_toml(POLICIES / "common-words.toml").get("words", {}) | own


def _locate(error: msgspec.ValidationError, data: dict[str, Any]) -> tuple[str, str]:
    """Return the key at fault and the problem. msgspec writes `[...]` for a table's key, so it is looked for."""
    problem, _, path = str(error).partition(" - at ")
    path = path.rpartition("$")[2].strip("`.")
    node: Any = data
    found = []
    for step in re.findall(r"\[\.\.\.\]|\w+", path):
        if step == "[...]":
            step = _first_bad_entry(node, data, error)
        found.append(step)
        node = node[int(step)] if isinstance(node, list) else node[step]
    if named := re.search(r"field `(.+)`", problem):
        found.append(named[1])
    return ".".join(found), problem


def _first_bad_entry(table: dict[str, Any], data: dict[str, Any], error: msgspec.ValidationError) -> str:
    """Find the fewest of a table's entries with which the same error comes back."""
    entries = list(table.items())

    def fails_alike(last: int) -> bool:
        table.clear()
        table.update(entries[: last + 1])
        try:
            msgspec.convert(data, Policy)
        except msgspec.ValidationError as again:
            return str(again) == str(error)
        return False

    last = bisect_left(range(len(entries) - 1), True, key=fails_alike)
    fails_alike(last)
    return entries[last][0]


def _without_nulls(data: Any) -> Any:
    if isinstance(data, dict):
        return {key: _without_nulls(value) for key, value in data.items() if value is not None}
    return data


def _file_of(folder: Path, key: str) -> Path:
    return folder / _FILE_OF.get(key.partition(".")[0], _MAIN_FILE)


def _refusal(file: Path, key: str, problem: str) -> BadInputError:
    return BadInputError(tr("{file}, key “{key}”: {problem}", file=file, key=key, problem=problem))
