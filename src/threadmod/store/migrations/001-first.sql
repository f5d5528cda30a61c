-- Times are ISO 8601 in UTC, so they sort as text. Every table with a `game` column goes with an exported game.

CREATE TABLE games (
    game TEXT PRIMARY KEY,
    site TEXT NOT NULL,
    account TEXT NOT NULL,
    topic INTEGER NOT NULL,
    snapshot JSON NOT NULL,                -- the last game file that loaded
    seed TEXT NOT NULL,
    roster JSON NOT NULL,
    started TEXT NOT NULL,
    generation INTEGER NOT NULL DEFAULT 0, -- goes up whenever the open phase must be recomputed
    paused INTEGER NOT NULL DEFAULT 0,
    clock_stopped TEXT,
    restored TEXT,                         -- drafts may have been sent since this time by another copy
    result TEXT,
    trouble TEXT
);

CREATE TABLE phases (
    game TEXT NOT NULL REFERENCES games,
    seq INTEGER NOT NULL,                  -- 0 is the set-up
    plan JSON NOT NULL,
    state TEXT NOT NULL,                   -- the rule set's, as the phase opened
    since TEXT NOT NULL,                   -- private messages count from here
    opened TEXT,
    opening_post INTEGER,
    deadline TEXT,
    extension_included REAL NOT NULL DEFAULT 0,
    ended TEXT,                            -- by a ruling
    ends TEXT,                             -- this and the next two are as last computed
    due TEXT,
    living JSON NOT NULL DEFAULT '[]',
    talk INTEGER NOT NULL DEFAULT 0,       -- whether the living could post, so that their silence counts
    closed TEXT,
    PRIMARY KEY (game, seq)
);

CREATE TABLE closings (
    game TEXT NOT NULL REFERENCES games,
    seq INTEGER NOT NULL,
    inputs JSON NOT NULL,
    draws JSON NOT NULL,
    events JSON NOT NULL,
    trace JSON NOT NULL,
    state TEXT NOT NULL,
    PRIMARY KEY (game, seq)
);

CREATE TABLE topics (
    game TEXT NOT NULL REFERENCES games,
    topic INTEGER NOT NULL,
    chat TEXT,                             -- null for the game thread
    title TEXT NOT NULL DEFAULT '',
    locked INTEGER NOT NULL DEFAULT 0,
    should_lock INTEGER,                   -- a change still to be made on the forum
    members JSON NOT NULL DEFAULT '[]',
    read_to TEXT,                          -- by the forum's clock
    reread TEXT,
    PRIMARY KEY (game, topic)
);

CREATE TABLE entries (
    game TEXT NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    topic INTEGER,
    number INTEGER NOT NULL DEFAULT 0,
    author TEXT NOT NULL,
    author_id INTEGER,
    time TEXT NOT NULL,
    subject TEXT NOT NULL DEFAULT '',
    away INTEGER NOT NULL DEFAULT 0,
    deleted INTEGER NOT NULL DEFAULT 0,
    unrouted INTEGER NOT NULL DEFAULT 0,   -- a PM that may be meant for another game
    noticed INTEGER NOT NULL DEFAULT 0,    -- the chores have looked at it
    closed_in INTEGER,                     -- the closed phase that it was an input of
    PRIMARY KEY (game, kind, id)
);
CREATE INDEX entries_by_topic ON entries (game, topic, id);
CREATE INDEX entries_by_time ON entries (game, time);
CREATE INDEX entries_by_author ON entries (game, topic, author_id, id) WHERE NOT deleted;
CREATE INDEX entries_unnoticed ON entries (game, time) WHERE NOT noticed;

CREATE TABLE revisions (
    arrival INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL REFERENCES games,
    kind TEXT NOT NULL,
    id INTEGER NOT NULL,
    n INTEGER NOT NULL,
    hash TEXT NOT NULL,
    html TEXT,                             -- null for a deletion
    seen TEXT NOT NULL,
    late INTEGER NOT NULL DEFAULT 0,       -- seen after its phase ended, so not counted
    readings JSON NOT NULL DEFAULT '[]',
    UNIQUE (game, kind, id, n)
);
CREATE INDEX revisions_by_arrival ON revisions (game, arrival);

CREATE TABLE rulings (
    game TEXT NOT NULL REFERENCES games,
    id INTEGER NOT NULL,
    seq INTEGER NOT NULL,
    verb TEXT NOT NULL,
    words JSON NOT NULL,
    body TEXT NOT NULL,
    time TEXT NOT NULL,
    PRIMARY KEY (game, id)
);

CREATE TABLE questions (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL REFERENCES games,
    seq INTEGER NOT NULL,
    key TEXT NOT NULL,
    recomputed INTEGER NOT NULL,           -- it goes away when the open phase stops asking it
    question JSON NOT NULL,
    answer TEXT,
    UNIQUE (game, seq, key)
);

CREATE TABLE notes (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL REFERENCES games,
    key TEXT NOT NULL,
    title TEXT NOT NULL,
    text TEXT NOT NULL,
    time TEXT NOT NULL,
    dismissed INTEGER NOT NULL DEFAULT 0,
    UNIQUE (game, key)
);

CREATE TABLE drafts (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL REFERENCES games,
    seq INTEGER NOT NULL,
    key TEXT NOT NULL,
    facts TEXT NOT NULL,                   -- a hash of the event
    kind TEXT NOT NULL,
    action TEXT NOT NULL,
    slot INTEGER,
    chat TEXT,
    members JSON NOT NULL DEFAULT '[]',    -- the accounts that a private topic is to have
    subject TEXT NOT NULL,
    rendered TEXT NOT NULL,
    body TEXT NOT NULL,                    -- `rendered` with the moderator's edits
    version INTEGER NOT NULL DEFAULT 1,
    reason TEXT NOT NULL,
    remarks JSON NOT NULL DEFAULT '[]',
    warnings JSON NOT NULL DEFAULT '[]',   -- with any, it is never approved automatically
    deadline_of INTEGER NOT NULL,          -- the phase whose deadline fills the blank
    opens INTEGER NOT NULL DEFAULT 0,
    lock INTEGER,
    image_name TEXT,
    image BLOB,
    image_url TEXT,
    at_number INTEGER NOT NULL DEFAULT 0,  -- the thread's last post number when it was drafted
    created TEXT NOT NULL,
    status TEXT NOT NULL DEFAULT 'draft'
        CHECK (status IN ('draft', 'approved', 'sending', 'sent', 'superseded', 'rejected', 'failed', 'unknown')),
    attempt JSON,
    sent TEXT,
    post INTEGER,
    error TEXT
);
CREATE INDEX drafts_by_key ON drafts (game, seq, key);
CREATE INDEX drafts_by_status ON drafts (game, status);
CREATE INDEX drafts_by_post ON drafts (game, post);
CREATE INDEX drafts_by_kind ON drafts (game, kind, key);
CREATE INDEX drafts_by_action ON drafts (game, action);

CREATE TABLE absences (
    game TEXT NOT NULL REFERENCES games,
    slot INTEGER,                          -- null while the whole game was paused
    source TEXT NOT NULL,
    since TEXT NOT NULL,
    until TEXT NOT NULL
);

CREATE TABLE memos (
    game TEXT NOT NULL REFERENCES games,
    key TEXT NOT NULL,
    value JSON NOT NULL,
    PRIMARY KEY (game, key)
);

CREATE TABLE log (
    serial INTEGER PRIMARY KEY AUTOINCREMENT,
    game TEXT NOT NULL REFERENCES games,
    time TEXT NOT NULL,
    text TEXT NOT NULL,
    secret INTEGER NOT NULL DEFAULT 0      -- it could give away a role
);

-- The game file can change during a game, so what the deal depended on is kept as it was when its hash was posted.
CREATE TABLE deals (
    game TEXT PRIMARY KEY REFERENCES games,
    setup TEXT NOT NULL
);

CREATE TABLE accounts (
    site TEXT NOT NULL,
    account TEXT NOT NULL,
    member_id INTEGER,
    inbox_read_to TEXT,
    inbox_used REAL,
    inbox_full INTEGER NOT NULL DEFAULT 0,
    inbox_last_full TEXT,
    halted TEXT,                           -- why, until the moderator has acted
    failing_since TEXT,
    failure TEXT,
    retry_at TEXT,
    next_pm_at TEXT,
    PRIMARY KEY (site, account)
);

CREATE TABLE seen_pms (
    site TEXT NOT NULL,
    account TEXT NOT NULL,
    id INTEGER NOT NULL,
    PRIMARY KEY (site, account, id)
);
