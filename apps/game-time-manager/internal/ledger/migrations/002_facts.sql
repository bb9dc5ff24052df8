-- The tables days, spans and entries stay until the guard has made facts of them.

-- +goose Up
CREATE TABLE facts (
    day   TEXT    NOT NULL,
    id    TEXT    NOT NULL,
    folds INTEGER NOT NULL, -- 0 for what is only history
    json  TEXT    NOT NULL,
    PRIMARY KEY (day, id)
) WITHOUT ROWID;

CREATE TABLE uses (
    day    TEXT NOT NULL,
    child  TEXT NOT NULL,
    budget TEXT NOT NULL,
    device TEXT NOT NULL,
    json   TEXT NOT NULL,
    PRIMARY KEY (day, child, budget, device)
) WITHOUT ROWID;

CREATE TABLE plays (
    day    TEXT    NOT NULL,
    child  TEXT    NOT NULL,
    device TEXT    NOT NULL,
    game   TEXT    NOT NULL,
    start  INTEGER NOT NULL, -- Unix milliseconds
    stop   INTEGER NOT NULL,
    PRIMARY KEY (day, child, device, game, start)
) WITHOUT ROWID;

-- +goose Down
DROP TABLE plays;
DROP TABLE uses;
DROP TABLE facts;
