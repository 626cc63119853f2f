-- Format 1 of a workspace. Released schemas never change: a later format is a new file and a new migration.
--
-- Records are append-only, under ids that are unique across machines and sort in the order in which they were made,
-- so merging workspaces is a union. `at` is ISO 8601 in UTC. Money is a decimal string.

CREATE TABLE workspace (id TEXT PRIMARY KEY, at TEXT NOT NULL) STRICT, WITHOUT ROWID;

CREATE TABLE people (id TEXT PRIMARY KEY, name TEXT NOT NULL, name_key TEXT NOT NULL, at TEXT NOT NULL)
    STRICT, WITHOUT ROWID;

-- A person's last role holds.
CREATE TABLE roles (
    id TEXT PRIMARY KEY,
    person_id TEXT NOT NULL REFERENCES people,
    is_lead INTEGER NOT NULL,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The id is a digest of the body, which is the whole policy as JSON.
CREATE TABLE policies (id TEXT PRIMARY KEY, body TEXT NOT NULL) STRICT;

-- A setting's last value holds.
CREATE TABLE settings (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    value TEXT NOT NULL,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The id is a digest of source and key, so that one case brought in on two machines is one case.
CREATE TABLE cases (id TEXT PRIMARY KEY, source TEXT NOT NULL, key TEXT NOT NULL) STRICT, WITHOUT ROWID;
CREATE INDEX cases_by_key ON cases (key);

-- Every text and personal value is here, apart from the records that point to it. The body is NULL once erased.
CREATE TABLE texts (id TEXT PRIMARY KEY, case_id TEXT NOT NULL REFERENCES cases, body TEXT) STRICT;
CREATE INDEX texts_by_case ON texts (case_id);

-- A tombstone. It blanks the case's texts, those that arrive later included.
CREATE TABLE erasures (
    id TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX erasures_by_case ON erasures (case_id);

-- One version of a case's facts, as two JSON objects. `private_id` has what may be personal.
-- `origin` is import, cause (corrected) or added; `note_id` says where an added fact came from.
CREATE TABLE facts (
    id TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases,
    origin TEXT NOT NULL,
    open_values TEXT NOT NULL,
    private_id TEXT REFERENCES texts,
    note_id TEXT REFERENCES texts,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX facts_by_case ON facts (case_id);

-- An outside model's reply, as pasted (`raw_id`) and as a notice with placeholders (`wording_id`). Drafts made from one
-- reply are one sample of the model. `shape` is NULL when the reply holds values, and so may serve no other case.
CREATE TABLE replies (
    id TEXT PRIMARY KEY,
    shape TEXT,
    model TEXT NOT NULL,
    prompt_version TEXT NOT NULL,
    raw_id TEXT NOT NULL REFERENCES texts,
    wording_id TEXT NOT NULL REFERENCES texts,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX replies_by_shape ON replies (shape);

-- A draft is stale once its facts are not the case's latest. `origin` is import, template or paste.
CREATE TABLE drafts (
    id TEXT PRIMARY KEY,
    facts_id TEXT NOT NULL REFERENCES facts,
    origin TEXT NOT NULL,
    model TEXT NOT NULL,
    prompt_version TEXT,
    settings TEXT,
    reply_id TEXT REFERENCES replies,
    text_id TEXT NOT NULL REFERENCES texts,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX drafts_by_facts ON drafts (facts_id);

-- A review is all that one person did on one case: a blind answer, showings, a label and outcomes.
-- `seen_of_cause` is how many cases of that cause the person had already had revealed.
CREATE TABLE blind_answers (
    id TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases,
    person_id TEXT NOT NULL REFERENCES people,
    facts_id TEXT NOT NULL REFERENCES facts,
    text_id TEXT NOT NULL REFERENCES texts,
    is_blind INTEGER NOT NULL,
    seconds REAL,
    pasted_share REAL,
    cause TEXT NOT NULL,
    cause_stood INTEGER NOT NULL,
    seen_of_cause INTEGER NOT NULL,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX blind_answers_by_case ON blind_answers (case_id, person_id);
CREATE INDEX blind_answers_by_cause ON blind_answers (person_id, cause);

-- A draft put before a person, with the checks' verdict on it under those facts and that policy.
CREATE TABLE showings (
    id TEXT PRIMARY KEY,
    answer_id TEXT NOT NULL REFERENCES blind_answers,
    draft_id TEXT NOT NULL REFERENCES drafts,
    facts_id TEXT NOT NULL REFERENCES facts,
    policy_id TEXT NOT NULL REFERENCES policies,
    discarded INTEGER NOT NULL,
    verdict TEXT NOT NULL,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX showings_by_answer ON showings (answer_id);

-- Does the draft claim something that the facts don't support? NULL when the person didn't say.
CREATE TABLE labels (
    id TEXT PRIMARY KEY,
    answer_id TEXT NOT NULL REFERENCES blind_answers,
    draft_id TEXT NOT NULL REFERENCES drafts,
    unsupported INTEGER,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX labels_by_answer ON labels (answer_id);

-- A person's last outcome on a version of the facts holds. `verdict` is the checks' on the approved text.
CREATE TABLE outcomes (
    id TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases,
    person_id TEXT NOT NULL REFERENCES people,
    facts_id TEXT NOT NULL REFERENCES facts,
    kind TEXT NOT NULL,
    by_lead INTEGER NOT NULL,
    policy_id TEXT NOT NULL REFERENCES policies,
    guideline_id TEXT NOT NULL,
    answer_id TEXT REFERENCES blind_answers,
    showing_id TEXT REFERENCES showings,
    is_blind INTEGER,
    text_id TEXT REFERENCES texts,
    note_id TEXT REFERENCES texts,
    approved_as TEXT,
    edit_rate REAL,
    blind_distance REAL,
    verdict TEXT,
    tags TEXT,
    seconds REAL,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX outcomes_by_case ON outcomes (case_id, person_id, facts_id);

-- What became of each draft shown: as_is, edited, rewritten, discarded, not_chosen, escalated, closed or stale.
CREATE TABLE draft_results (
    outcome_id TEXT NOT NULL REFERENCES outcomes,
    draft_id TEXT NOT NULL REFERENCES drafts,
    result TEXT NOT NULL,
    edit_rate REAL,
    blind_distance REAL NOT NULL,
    PRIMARY KEY (outcome_id, draft_id)
) STRICT, WITHOUT ROWID;

-- The span is in the outcome's approved text.
CREATE TABLE waivers (
    id TEXT PRIMARY KEY,
    outcome_id TEXT NOT NULL REFERENCES outcomes,
    check_name TEXT NOT NULL,
    span_start INTEGER NOT NULL,
    span_end INTEGER NOT NULL,
    reason_id TEXT NOT NULL REFERENCES texts
) STRICT, WITHOUT ROWID;
CREATE INDEX waivers_by_outcome ON waivers (outcome_id);

-- A person was shown a case's drafts without having answered blind. One act, such as an export, has one id.
CREATE TABLE exposures (
    person_id TEXT NOT NULL REFERENCES people,
    case_id TEXT NOT NULL REFERENCES cases,
    id TEXT NOT NULL,
    reason TEXT NOT NULL,
    at TEXT NOT NULL,
    PRIMARY KEY (person_id, case_id, id)
) STRICT, WITHOUT ROWID;

-- A lead chose this approval as the notice.
CREATE TABLE picks (
    id TEXT PRIMARY KEY,
    outcome_id TEXT NOT NULL REFERENCES outcomes,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX picks_by_outcome ON picks (outcome_id);

-- `how` is copy or export.
CREATE TABLE sendings (
    id TEXT PRIMARY KEY,
    outcome_id TEXT NOT NULL REFERENCES outcomes,
    how TEXT NOT NULL,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX sendings_by_outcome ON sendings (outcome_id);

-- A text that was let out of the app. `kind` is prompt, wording (a draft with placeholders), text or notice.
-- `destination` is clipboard, output or a file's path. `real_fields` is a JSON list of the facts whose values a prompt had.
CREATE TABLE outside_copies (
    id TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases,
    person_id TEXT NOT NULL REFERENCES people,
    kind TEXT NOT NULL,
    destination TEXT NOT NULL,
    has_values INTEGER NOT NULL,
    real_fields TEXT NOT NULL,
    prompt_version TEXT,
    text_id TEXT NOT NULL REFERENCES texts,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;
CREATE INDEX outside_copies_by_case ON outside_copies (case_id, person_id);

-- A ledger and a settlement file were compared. The digest is of both files and their mappings.
CREATE TABLE reconciliations (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    digest TEXT NOT NULL,
    as_of TEXT NOT NULL,
    summary TEXT NOT NULL,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- An order that didn't match, as JSON: its rows on both sides, its cause, and how it closed. Its last state holds.
-- `private_id` has the customer's details, and `note_id` why it was closed by hand.
CREATE TABLE item_states (
    id TEXT PRIMARY KEY,
    case_id TEXT NOT NULL REFERENCES cases,
    body TEXT NOT NULL,
    private_id TEXT REFERENCES texts,
    note_id TEXT REFERENCES texts,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- The tables from here on belong to this copy of the workspace. They change, and are never merged.

CREATE TABLE local (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT, WITHOUT ROWID;

-- What a person has typed and not yet submitted, as JSON.
CREATE TABLE work (
    person_id TEXT NOT NULL REFERENCES people,
    case_id TEXT NOT NULL REFERENCES cases,
    body TEXT NOT NULL,
    PRIMARY KEY (person_id, case_id)
) STRICT, WITHOUT ROWID;

-- Worked out from the records, so that the queue needs no joins.
CREATE TABLE queue (
    position INTEGER PRIMARY KEY,
    case_id TEXT NOT NULL UNIQUE REFERENCES cases,
    facts_id TEXT NOT NULL REFERENCES facts,
    status TEXT NOT NULL DEFAULT 'open',
    notice_id TEXT REFERENCES outcomes,
    came_back INTEGER NOT NULL DEFAULT 0,
    cause TEXT NOT NULL,
    lang TEXT NOT NULL,
    search TEXT NOT NULL
) STRICT;
CREATE INDEX queue_by_status ON queue (status);

-- Each item's last state. It is open while `closed_as` is NULL, and resolved unless that is by_hand.
CREATE TABLE items (
    case_id TEXT PRIMARY KEY REFERENCES cases,
    state_id TEXT NOT NULL REFERENCES item_states,
    source TEXT NOT NULL,
    since TEXT NOT NULL,
    closed_as TEXT
) STRICT, WITHOUT ROWID;

-- The order ids and amounts of recent ledgers, as Parquet.
CREATE TABLE ledgers (source TEXT NOT NULL, as_of TEXT NOT NULL, orders BLOB NOT NULL) STRICT;

-- Every name that a fact has had, so that an export knows its columns before its first row.
CREATE TABLE fact_names (name TEXT NOT NULL UNIQUE) STRICT;

CREATE TRIGGER texts_change_only_by_erasure BEFORE UPDATE ON texts
WHEN NEW.body IS NOT NULL OR NEW.id != OLD.id OR NEW.case_id != OLD.case_id
    OR NOT EXISTS (SELECT 1 FROM erasures WHERE case_id = OLD.case_id)
BEGIN SELECT RAISE(ABORT, 'texts are append-only'); END;

CREATE TRIGGER erasure_blanks_texts AFTER INSERT ON erasures
BEGIN
    UPDATE texts SET body = NULL WHERE case_id = NEW.case_id;
    UPDATE queue SET search = (SELECT lower(key) FROM cases WHERE id = NEW.case_id) WHERE case_id = NEW.case_id;
    DELETE FROM work WHERE case_id = NEW.case_id;
END;

CREATE TRIGGER erased_texts_stay_blank AFTER INSERT ON texts
WHEN EXISTS (SELECT 1 FROM erasures WHERE case_id = NEW.case_id)
BEGIN UPDATE texts SET body = NULL WHERE id = NEW.id; END;

-- INSERT OR REPLACE deletes without firing a delete trigger.
CREATE TRIGGER texts_not_replaced BEFORE INSERT ON texts WHEN EXISTS (SELECT 1 FROM texts WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'texts are append-only'); END;

CREATE TRIGGER blind_answers_not_replaced BEFORE INSERT ON blind_answers
WHEN EXISTS (SELECT 1 FROM blind_answers WHERE id = NEW.id)
BEGIN SELECT RAISE(ABORT, 'blind_answers are append-only'); END;
