-- Ids sort by time of creation. Times are milliseconds since 1970. Other structured columns hold JSON.

CREATE TABLE sessions (
    id TEXT PRIMARY KEY NOT NULL,
    name TEXT,
    created_at BIGINT NOT NULL,
    status TEXT NOT NULL,
    spec TEXT NOT NULL,
    -- Both are null while the session runs.
    ending TEXT,
    final_table TEXT
);

-- An append-only log: one row for each commit, which keeps a commit to one insert.
-- The key makes a second writer to the same session fail instead of interleaving.
CREATE TABLE facts (
    session_id TEXT NOT NULL REFERENCES sessions (id) ON DELETE CASCADE,
    sequence BIGINT NOT NULL,
    -- Totals up to and including this row.
    progress TEXT NOT NULL,
    entry TEXT NOT NULL,
    PRIMARY KEY (session_id, sequence)
);

CREATE TABLE models (
    id TEXT PRIMARY KEY NOT NULL,
    summary TEXT NOT NULL,
    model TEXT NOT NULL
);
