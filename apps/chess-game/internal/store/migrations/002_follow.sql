-- +goose Up
-- Deleted games wait here, so that they can be brought back.
CREATE TABLE deleted_games (
    turn        INTEGER PRIMARY KEY, -- the order of deletion
    deleted     INTEGER NOT NULL,    -- Unix time
    id          INTEGER NOT NULL UNIQUE,
    fingerprint BLOB,
    title       TEXT NOT NULL,
    touched     INTEGER NOT NULL,
    data        TEXT NOT NULL
);

CREATE TABLE lesson_steps (lesson TEXT NOT NULL, step INTEGER NOT NULL, PRIMARY KEY (lesson, step));

-- Whether the puzzle has moved the learner's rating.
ALTER TABLE puzzles ADD COLUMN counted INTEGER NOT NULL DEFAULT 0;
UPDATE puzzles SET counted = 1 WHERE solved OR id = (
    SELECT data ->> '$.exercise.puzzle.id' FROM board WHERE data ->> '$.exercise.helped'
);

-- The revision rises with every change that a screen can show, whichever process makes it.
CREATE TABLE revision (number INTEGER NOT NULL);
INSERT INTO revision VALUES (0);
CREATE TRIGGER game_added AFTER INSERT ON games BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER game_changed AFTER UPDATE ON games BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER game_deleted AFTER DELETE ON games BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER puzzle_added AFTER INSERT ON puzzles BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER puzzle_changed AFTER UPDATE ON puzzles BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER lesson_finished AFTER INSERT ON lessons BEGIN UPDATE revision SET number = number + 1; END;
CREATE TRIGGER board_changed AFTER UPDATE ON board WHEN old.data != new.data BEGIN UPDATE revision SET number = number + 1; END;
