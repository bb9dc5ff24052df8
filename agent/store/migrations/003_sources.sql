-- +goose Up
-- One row for each time that a memory was learnt, so that it can go with its conversation.
CREATE TABLE memory_sources (
    id           INTEGER PRIMARY KEY,
    memory       INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
    conversation INTEGER REFERENCES conversations, -- NULL if the user wrote it
    expected     TEXT    NOT NULL
) STRICT;
CREATE INDEX memory_sources_by_memory ON memory_sources (memory);
CREATE INDEX memory_sources_by_conversation ON memory_sources (conversation);

-- The situation of an existing memory is what the user said, perhaps cut short, or what the model gave to "remember".
WITH said AS MATERIALIZED (
    SELECT id, conversation, owner, text, substr(text, 1, 60) AS start FROM (
        SELECT events.id, conversation, owner, lower(iif(topic = 'user', body ->> '$.text', body ->> '$.call.args.situation')) AS text
        FROM events JOIN conversations ON conversations.id = conversation
        WHERE topic = 'user' OR topic = 'call' AND body ->> '$.call.tool' = 'remember')
)
INSERT INTO memory_sources (memory, conversation, expected)
SELECT memories.id, conversation, iif(said.id IS max(said.id) OVER (PARTITION BY memories.id), expected, '')
FROM memories LEFT JOIN said ON said.owner = memories.owner AND start = substr(lower(situation), 1, 60)
    AND (text = lower(situation) OR situation LIKE '%…' AND instr(text, rtrim(lower(situation), '…')) = 1)
ORDER BY said.id;

-- An existing audit record began within a second of its step.
WITH steps AS MATERIALIZED (
    SELECT conversation, body ->> '$.call.tool' AS tool, unixepoch(body ->> '$.time') + late AS second
    FROM events, (SELECT 0 AS late UNION SELECT 1) WHERE topic = 'call'
), records AS MATERIALIZED (
    SELECT id, body ->> '$.tool' AS tool, unixepoch(body ->> '$.time') AS second FROM audit WHERE body ->> '$.caller' != 'command'
)
UPDATE audit SET body = json_set(body, '$.conversation', found.conversation)
FROM (SELECT id, conversation FROM records JOIN steps USING (tool, second)) AS found WHERE audit.id = found.id;
