-- How often the session was changed and continued. A learner from before a change cannot end it.
ALTER TABLE sessions ADD COLUMN revision BIGINT NOT NULL DEFAULT 0;

-- On PostgreSQL: the replica that runs the session, for as long as it holds the advisory lock of that number.
ALTER TABLE sessions ADD COLUMN runner BIGINT NOT NULL DEFAULT 0;

CREATE INDEX sessions_by_status ON sessions (status, id);

-- A row of the log holds a list of entries, one for each exchange.
UPDATE facts SET entry = '[' || entry || ']';
