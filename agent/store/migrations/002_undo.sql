-- +goose Up
-- The journal of package undo, which also empties the table of snapshots into it.
CREATE TABLE undo_tasks (
    id      INTEGER PRIMARY KEY, -- the highest is the task that changed something last
    task    TEXT    NOT NULL UNIQUE,
    owner   TEXT    NOT NULL,
    changed INTEGER NOT NULL,          -- Unix seconds
    partial INTEGER NOT NULL DEFAULT 0 -- one of its changes could not be recorded
) STRICT;

CREATE TABLE undo_steps (
    id      INTEGER PRIMARY KEY,
    task    TEXT    NOT NULL REFERENCES undo_tasks (task),
    pending INTEGER NOT NULL, -- its call has begun, and what came of it is not known yet
    kind    TEXT    NOT NULL,
    path    TEXT    NOT NULL,
    target  TEXT    NOT NULL, -- where the path was moved to
    aside   TEXT    NOT NULL, -- where what was at the path is kept
    mode    INTEGER NOT NULL, -- before the step, as an fs.FileMode
    date    INTEGER NOT NULL, -- before the step, in Unix nanoseconds
    after   TEXT    NOT NULL, -- a digest of what the step left
    bytes   INTEGER NOT NULL  -- the size of what is kept
) STRICT;
CREATE INDEX undo_steps_by_task ON undo_steps (task);
