"""The six rubric items and the two bonuses, read from clauses and the policy's classes of words."""

from sendable.checks.rubric.grader import ITEMS, Rubric

__all__ = ["ITEMS", "Rubric"]
