-- +goose Up
CREATE TABLE games (
    id          INTEGER PRIMARY KEY AUTOINCREMENT, -- an old card's button must never open another game
    fingerprint BLOB UNIQUE,                       -- of an imported game, so that a second import adds nothing
    title       TEXT NOT NULL,                     -- what a search looks through, in lower case
    touched     INTEGER NOT NULL,
    data        TEXT NOT NULL
);
CREATE INDEX games_by_recency ON games (touched DESC, id);

CREATE TABLE board (id INTEGER PRIMARY KEY CHECK (id = 1), data TEXT NOT NULL);
INSERT INTO board VALUES (1, '{}');

CREATE TABLE puzzles (
    id     TEXT PRIMARY KEY,
    own    INTEGER NOT NULL, -- made from the learner's mistake
    rating INTEGER NOT NULL,
    themes TEXT NOT NULL,
    data   TEXT NOT NULL,
    shown  INTEGER NOT NULL DEFAULT 0,
    solved INTEGER NOT NULL DEFAULT 0
);

CREATE TABLE ratings (id INTEGER PRIMARY KEY, rating INTEGER NOT NULL);

CREATE TABLE lessons (id TEXT PRIMARY KEY);
