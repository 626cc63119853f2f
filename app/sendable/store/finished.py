"""Rows of finished work as the store holds them, for exports."""

from typing import NamedTuple

from sendable.domain.records import ApprovedAs, OutcomeKind


class FinishedReview(NamedTuple):
    outcome_id: str
    key: str
    source: str
    open_values: str
    private_values: str
    stale: int
    outcome: OutcomeKind
    approved_as: ApprovedAs | None
    reviewer: str
    blind: int | None
    blind_answer: str
    draft: str
    approved_text: str
    note: str
    model: str | None
    discarded: int | None
    edit_rate: float | None
    blind_distance: float | None
    draft_verdict: str | None
    final_verdict: str | None
    waivers: str
    tags: str | None
    unsupported_claim: int | None
    answered_at: str | None
    finished_at: str
    sent_at: str | None
    blind_seconds: float | None
    edit_seconds: float | None
    pasted_share: float | None
    seen_of_cause: int | None
    cause_stood: int | None
    policy_version: str
    guideline_version: str


class Notice(NamedTuple):
    outcome_id: str
    case_id: str
    key: str
    source: str
    open_values: str
    private_values: str
    text: str
    reviewer: str
    approved_at: str
