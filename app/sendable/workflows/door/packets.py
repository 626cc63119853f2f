"""Drafts go into a packet without being shown: only encrypted bytes come out of here."""

from collections.abc import Collection
from pathlib import Path

from sendable.domain.packets import Label
from sendable.domain.records import Person
from sendable.files.packet_file import Seal, packed
from sendable.store import assignments, policies
from sendable.store.guarded.packing import gather
from sendable.store.workspace import FORMAT
from sendable.workflows.desk import Desk


def assignment(desk: Desk, path: Path, reviewer: Person, case_ids: Collection[str], passphrase: str) -> Seal:
    desk.require_lead()
    workspace = desk.workspace
    batches = gather(workspace, case_ids, reviewer.id)
    # The reviewer is held to the lead's policy even where that is the built-in one, which differs between releases.
    version = policies.keep(workspace, desk.policy)
    batches["policies"].rows.extend(workspace.rows("SELECT id, body FROM policies WHERE id = ?", (version,)))
    for name, value in policies.build_pin_settings(version).items():
        batches["settings"].rows.append((workspace.new_id(), name, value, desk.person.id, workspace.now))
    label = Label(FORMAT, "assignment", workspace.id, reviewer.name, workspace.clock)
    return packed(path, label, batches.values(), passphrase)


def work_done(desk: Desk, path: Path, team: str, passphrase: str) -> Seal:
    workspace = desk.workspace
    batches = gather(workspace, assignments.every_case(workspace), None)
    return packed(path, Label(FORMAT, "return", team, desk.name, workspace.clock), batches.values(), passphrase)
