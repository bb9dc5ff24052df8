-- +goose Up
CREATE TABLE spending (
    day    TEXT    NOT NULL, -- local, YYYY-MM-DD
    app    TEXT    NOT NULL,
    model  TEXT    NOT NULL,
    input  INTEGER NOT NULL,
    cached INTEGER NOT NULL,
    output INTEGER NOT NULL,
    cost   REAL    NOT NULL,
    PRIMARY KEY (day, app, model)
) STRICT;
