-- Format 3: the reconciliation journal. A row of `reconciliations` is now a run, and its summary lists its files.

-- A run was undone.
CREATE TABLE reconciliation_undos (
    id TEXT PRIMARY KEY,
    run_id TEXT NOT NULL REFERENCES reconciliations,
    by_id TEXT NOT NULL REFERENCES people,
    at TEXT NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX item_states_by_case ON item_states (case_id);

-- One source's journal, as Parquet. `part` is transactions (the rows of every file), items (the orders that are or were
-- open) or expired (a digest and the amounts of each deleted order). `open_count` is set for items.
CREATE TABLE local_journals (
    source TEXT NOT NULL,
    part TEXT NOT NULL,
    open_count INTEGER,
    body BLOB NOT NULL,
    PRIMARY KEY (source, part)
) STRICT;

-- The item states that the journal has taken in. Any other state comes from an earlier format or from a packet.
CREATE TABLE local_journal_states (case_id TEXT PRIMARY KEY REFERENCES cases, state_id TEXT NOT NULL)
    STRICT, WITHOUT ROWID;
