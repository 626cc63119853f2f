"""The versions of the policy that a workspace has used.

Each is stored whole under its digest. A setting names its base: the built-in policy that it is a lead's changes to.
"""

from typing import NamedTuple

import msgspec

from sendable.domain.policy import Policy
from sendable.files.policy_folder import default_policy, get_builtin_policy, upgrade_policy
from sendable.store.workspace import Workspace

# Followed by a policy's version. The value is its base's version, or `_PINNED`. Formats 1 and 2 recorded no base.
_BASE_SETTING = "policy base "
_PINNED = "pinned"


class Adoption(NamedTuple):
    version: str
    by: str
    at: str


class Reference(NamedTuple):
    version: str
    base_version: str | None


def get_reference(workspace: Workspace, version: str) -> Reference:
    return Reference(version, workspace.setting(_BASE_SETTING + version))


def get_adopted_reference(workspace: Workspace) -> Reference | None:
    """Return the version that a lead last saved, or None if none was ever saved."""
    version = workspace.setting("policy")
    return get_reference(workspace, version) if version else None


def resolve_reference(workspace: Workspace, reference: Reference | None) -> Policy:
    """Return this release's built-in policy with the changes that a stored version holds."""
    if reference is None:
        return default_policy()
    policy = load(workspace, reference.version)
    if reference.base_version == _PINNED:
        return policy
    return upgrade_policy(policy, load(workspace, reference.base_version) if reference.base_version else None)


def adoptions(workspace: Workspace) -> list[Adoption]:
    sql = """
        SELECT value, people.name, settings.at FROM settings JOIN people ON people.id = by_id
        WHERE settings.name = 'policy' ORDER BY settings.id DESC
    """
    return [Adoption(*row) for row in workspace.rows(sql)]


def load(workspace: Workspace, version: str) -> Policy:
    """Return a version exactly as it was stored."""
    return msgspec.json.decode(workspace.value("SELECT body FROM policies WHERE id = ?", (version,)), type=Policy)


def keep(workspace: Workspace, policy: Policy) -> str:
    """Store the policy if it is new, and return its version."""
    if not workspace.value("SELECT 1 FROM policies WHERE id = ?", (policy.version,)):
        workspace.run("INSERT INTO policies VALUES (?, ?)", (policy.version, msgspec.json.encode(policy).decode()))
    return policy.version


def adopt(workspace: Workspace, policy: Policy, by_id: str) -> None:
    workspace.append("settings", name="policy", value=keep(workspace, policy), by_id=by_id)
    _record_base(workspace, policy, by_id)


def keep_with_base(workspace: Workspace, policy: Policy, by_id: str) -> str:
    """Store a policy that a later release may have to upgrade, and return its version."""
    if not get_reference(workspace, policy.version).base_version:
        _record_base(workspace, policy, by_id)
    return keep(workspace, policy)


def build_pin_settings(version: str) -> dict[str, str]:
    """Return the settings that make another workspace use exactly this version, whichever release opens it."""
    return {"policy": version, _BASE_SETTING + version: _PINNED}


def _record_base(workspace: Workspace, policy: Policy, by_id: str) -> None:
    if builtin := get_builtin_policy(policy.name):
        workspace.append("settings", name=_BASE_SETTING + policy.version, value=keep(workspace, builtin), by_id=by_id)
