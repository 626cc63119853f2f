"""Tries the steps of a review in every order, by three people, against a model of what each may do and see."""

import shutil
import tempfile
from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, invariant, rule

from cases import ANSWER, ASKED, DRAFT, MARKER, A, case, read_jsonl, write_jsonl
from sendable.domain.errors import RefusedError
from sendable.domain.records import Work
from sendable.domain.standing import Decision, standing
from sendable.files.cases import Reading, read_cases
from sendable.workflows import answering, bring_in, browsing, correcting, deciding, exporting, sending
from sendable.workflows.case_view import find_case, open_case
from sendable.workflows.desk import Desk

PEOPLE, CASES = ("lead", "kim", "lee"), (A, ASKED)
step = rule(who=st.sampled_from(PEOPLE), key=st.sampled_from(CASES))


class Reviews(RuleBasedStateMachine):
    def __init__(self):
        super().__init__()
        self.folder = Path(tempfile.mkdtemp())
        self.desks = {who: Desk(self.folder / "work.sendable", who, create=True) for who in PEOPLE}
        self.answered, self.done, self.exposed_first = set(), set(), set()
        self.versions = 0
        self.sent = []
        for key in CASES:
            self.new_facts("lead", key)

    def teardown(self):
        for desk in self.desks.values():
            desk.workspace.close()
        shutil.rmtree(self.folder)

    def attempt(self, who, key, allowed, action, *arguments):
        desk = self.desks[who]
        try:
            action(desk, find_case(desk, key), *arguments)
        except RefusedError:
            assert not allowed
            return False
        assert allowed
        return True

    def was_shown(self, who, key, text):
        if MARKER in text and (who, key) not in self.answered:
            assert who == "lead"
            self.exposed_first.add((who, key))

    def facts_changed(self, key):
        self.done -= {(who, key) for who in PEOPLE}
        self.sent = [sent for sent in self.sent if sent != key]

    @step
    def new_facts(self, who, key):
        self.versions += 1
        file = write_jsonl(self.folder / "cases.jsonl", [case(key, draft=f"{DRAFT} {MARKER}", note=str(self.versions))])
        desk = self.desks[who]
        table, columns = bring_in.open_table(file, desk.policy)
        bring_in.bring_in(desk, bring_in.by_case(read_cases(table, Reading(columns), desk.policy)))
        self.facts_changed(key)

    @step
    def answer(self, who, key):
        if self.attempt(who, key, (who, key) not in self.answered | self.done, answering.submit_blind, Work(ANSWER)):
            self.answered.add((who, key))

    @step
    def add_fact(self, who, key):
        self.versions += 1
        if self.attempt(
            who, key, (who, key) in self.answered - self.done, correcting.add_fact, f"f{self.versions}", "x", "me"
        ):
            self.facts_changed(key)

    @step
    def approve(self, who, key):
        if self.attempt(who, key, (who, key) in self.answered - self.done, deciding.approve, Work()):
            self.done.add((who, key))

    @rule(
        who=st.sampled_from(PEOPLE),
        key=st.sampled_from(CASES),
        how=st.sampled_from([deciding.close, deciding.escalate]),
    )
    def set_aside(self, who, key, how):
        if self.attempt(who, key, (who, key) not in self.done, how, "a reason"):
            self.done.add((who, key))

    @step
    def reopen(self, who, key):
        if self.attempt(who, key, (who, key) in self.done, deciding.reopen):
            self.done.remove((who, key))

    @step
    def look(self, who, key):
        self.attempt(who, key, who == "lead", lambda *at: self.was_shown(who, key, str(sending.all_reviews(*at))))

    @rule(who=st.sampled_from(PEOPLE))
    def export(self, who):
        exporting.export_reviews(self.desks[who], self.folder / "out.jsonl")
        for row in read_jsonl(self.folder / "out.jsonl"):
            assert who in ("lead", row["reviewer"])
            assert not (row["blind"] and (row["reviewer"], row["id"]) in self.exposed_first)
            self.was_shown(who, row["id"], str(row))

    @rule(who=st.sampled_from(PEOPLE))
    def send(self, who):
        file = self.folder / "notices.jsonl"
        file.unlink(missing_ok=True)
        for row in read_jsonl(file) if sending.export_notices(self.desks[who], file) else []:
            assert row["id"] not in self.sent
            assert (row["reviewer"], row["id"]) in self.done
            self.sent.append(row["id"])
            self.was_shown(who, row["id"], str(row))

    @invariant()
    def each_sees_only_what_they_have_earned(self):
        for who, desk in self.desks.items():
            assert MARKER not in str(browsing.rows_at(desk, [1, 2]))
            for key in CASES:
                view = open_case(desk, find_case(desk, key).id)
                answered = (who, key) in self.answered
                assert view.stage == ("done" if (who, key) in self.done else "revealed" if answered else "blind")
                assert answered or MARKER not in str(view)
                assert view.blind_answer == (ANSWER if answered else None)
                assert view.exposed or (who, key) not in self.exposed_first


TestReviews = Reviews.TestCase
TestReviews.settings = settings(max_examples=40, stateful_step_count=30)


@given(
    data=st.data(),
    made=st.lists(st.tuples(st.sampled_from(["approved", "escalated", "closed", "reopened"]), st.booleans())),
)
def test_a_cases_standing_does_not_depend_on_the_order_in_which_decisions_arrive(data, made):
    decisions = [Decision(f"{at:03}", kind, by_lead) for at, (kind, by_lead) in enumerate(made)]
    status, notice = standing(decisions, None, sent=False)
    assert standing(data.draw(st.permutations(decisions)), None, sent=False) == (status, notice)
    assert notice == (next(it.id for it in decisions if it.kind == "approved") if status == "approved" else None)
