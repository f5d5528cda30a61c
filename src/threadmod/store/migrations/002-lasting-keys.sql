-- The votes of a day, as they were counted. Null for a phase closed in format 1, until it has been read once more.
ALTER TABLE closings ADD COLUMN ballots JSON;

-- A digest of the code that the phase's stored readings came from. Null for format 1's.
ALTER TABLE phases ADD COLUMN read_by TEXT;

ALTER TABLE drafts ADD COLUMN in_postgame INTEGER NOT NULL DEFAULT 1;

UPDATE drafts SET in_postgame = 0 WHERE EXISTS (
    SELECT 1 FROM closings c, json_each(c.events) event
    WHERE c.game = drafts.game AND c.seq = drafts.seq AND NOT json_extract(event.value, '$.in_postgame')
    AND instr(drafts.key, 'closing ' || json_extract(event.value, '$.template') || ' ') = 1
);

-- `closing TEMPLATE {"type":"To","slot":3} TITLE 1` becomes `closing result to 3 #1`.
CREATE TEMP TABLE new_keys AS
WITH old AS (
    SELECT game, seq, key, kind, min(serial) AS first, substr(key, instr(key, '{"type":')) AS audience
    FROM drafts WHERE key LIKE 'closing %' GROUP BY game, seq, key
), stems AS (
    SELECT game, seq, key, first, 'closing ' || kind || CASE
        WHEN audience LIKE '{"type":"To"%'
            THEN ' to ' || json_extract(substr(audience, 1, instr(audience, '}')), '$.slot')
        WHEN audience LIKE '{"type":"Team"%'
            THEN ' in ' || json_extract(substr(audience, 1, instr(audience, ',"members":') - 1) || '}', '$.chat')
        ELSE ' public' END AS stem
    FROM old
)
SELECT game, seq, key, stem || ' #' || row_number() OVER (PARTITION BY game, seq, stem ORDER BY first) AS new
FROM stems;

UPDATE drafts SET key = (SELECT new FROM new_keys n WHERE (n.game, n.seq, n.key) = (drafts.game, drafts.seq, drafts.key))
WHERE key LIKE 'closing %';

DROP TABLE new_keys;

UPDATE drafts SET key = CASE key
    WHEN 'postgame Post-game: roles and dice' THEN 'postgame proof'
    WHEN 'postgame Post-game: what happened' THEN 'postgame story'
    ELSE 'postgame votes' END
WHERE key LIKE 'postgame %';

-- A note's key is its phase's number, and then a draft's key.
CREATE TEMP TABLE new_keys AS
SELECT serial, CAST(key AS INTEGER) || ' closing notice moderator #'
    || row_number() OVER (PARTITION BY game, CAST(key AS INTEGER) ORDER BY serial) AS new
FROM notes WHERE key GLOB '[0-9]* closing * {"type":"Moderator"} *';

UPDATE notes SET key = (SELECT new FROM new_keys n WHERE n.serial = notes.serial)
WHERE serial IN (SELECT serial FROM new_keys);

DROP TABLE new_keys;

-- Hedge Lords: `post 7 HASH order 2 March 3 on D5 again` becomes `post 7 HASH order 2 again`. Should two old keys
-- come to the same, the later question stands.
UPDATE OR REPLACE questions SET key = replace_pattern(
    key, '\b(order|doubt(?: again)*|became) (\d+) .+?(?=(?: again)*(?: became \d+ |$))', '\1 \2'
)
WHERE game IN (SELECT game FROM closings WHERE seq = 0 AND state LIKE '{"map_text":%');

UPDATE questions SET question = json_set(question, '$.key', key);
