-- +goose Up
CREATE TABLE conversations (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    owner      TEXT    NOT NULL,
    owner_name TEXT    NOT NULL,
    title      TEXT    NOT NULL DEFAULT '',
    updated    INTEGER NOT NULL -- Unix milliseconds
) STRICT;
CREATE INDEX conversations_by_owner ON conversations (owner, updated);

CREATE TABLE events (
    id           INTEGER PRIMARY KEY,
    conversation INTEGER NOT NULL REFERENCES conversations ON DELETE CASCADE,
    seq          INTEGER NOT NULL,
    topic        TEXT    NOT NULL, -- the kind, with a card's slot or a summary's level
    body         TEXT    NOT NULL, -- the event, as JSON
    whole        TEXT,
    UNIQUE (conversation, seq)
) STRICT;
CREATE INDEX events_by_topic ON events (conversation, topic, seq);
CREATE VIRTUAL TABLE event_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'porter');

CREATE TABLE audit (
    id   INTEGER PRIMARY KEY,
    body TEXT NOT NULL
) STRICT;

-- What the user agreed to or chose, such as "always allow".
CREATE TABLE choices (
    key   TEXT PRIMARY KEY,
    value TEXT NOT NULL
) STRICT;

CREATE TABLE memories (
    id        INTEGER PRIMARY KEY AUTOINCREMENT,
    owner     TEXT    NOT NULL,
    gist      TEXT    NOT NULL, -- equal for a repeat
    situation TEXT    NOT NULL,
    action    TEXT    NOT NULL,
    expected  TEXT    NOT NULL,
    frequency INTEGER NOT NULL DEFAULT 1,
    vector    BLOB,             -- little-endian float32
    UNIQUE (owner, gist)
) STRICT;
CREATE VIRTUAL TABLE memory_words USING fts5 (words, content = '', contentless_delete = 1, tokenize = 'porter');

-- One row for each path that a task changed.
CREATE TABLE snapshots (
    id      INTEGER PRIMARY KEY,
    owner   TEXT    NOT NULL,
    task    TEXT    NOT NULL,
    path    TEXT    NOT NULL,
    mode    INTEGER, -- before the task, as an fs.FileMode; NULL if it did not exist
    content BLOB,    -- before the task: a file's bytes or a link's target
    after   TEXT,    -- a digest of what the task left; NULL if the host died first
    UNIQUE (task, path)
) STRICT;
