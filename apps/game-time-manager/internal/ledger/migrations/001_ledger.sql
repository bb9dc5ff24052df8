-- +goose Up
CREATE TABLE state (
    id   INTEGER PRIMARY KEY CHECK (id = 1),
    json TEXT NOT NULL
);

-- Every key starts with the day, so a report reads its own days and no others.
CREATE TABLE days (
    day   TEXT NOT NULL,
    child TEXT NOT NULL,
    json  TEXT NOT NULL,
    PRIMARY KEY (day, child)
) WITHOUT ROWID;

CREATE TABLE spans (
    day   TEXT    NOT NULL,
    child TEXT    NOT NULL,
    game  TEXT    NOT NULL,
    start INTEGER NOT NULL, -- Unix milliseconds
    stop  INTEGER NOT NULL,
    PRIMARY KEY (day, child, game, start)
) WITHOUT ROWID;

CREATE TABLE entries (
    day  TEXT    NOT NULL,
    id   INTEGER NOT NULL,
    json TEXT    NOT NULL,
    PRIMARY KEY (day, id)
) WITHOUT ROWID;

-- +goose Down
DROP TABLE entries;
DROP TABLE spans;
DROP TABLE days;
DROP TABLE state;
