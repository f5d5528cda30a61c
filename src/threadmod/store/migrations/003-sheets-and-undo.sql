-- What the phase's sheet shows besides the readings and the trace. Null for a phase closed in an earlier format.
ALTER TABLE closings ADD COLUMN markings JSON;

-- A question that the open phase has stopped asking keeps its row, and so its number if it is asked again.
ALTER TABLE questions ADD COLUMN dropped INTEGER NOT NULL DEFAULT 0;

-- What the moderator has lately done, with enough to take it back.
CREATE TABLE acts (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL REFERENCES games,
    time TEXT NOT NULL,
    what TEXT NOT NULL,
    secret INTEGER NOT NULL,
    remedy TEXT NOT NULL,                  -- how to put it right once it is too late to undo
    open_seq INTEGER NOT NULL,             -- the first phase that it left unclosed
    waiting JSON NOT NULL,                 -- the drafts that it left unsent
    last_draft INTEGER NOT NULL,
    changes JSON NOT NULL,
    policy JSON                            -- a kind of draft that it made automatic, and what the game file had
);
