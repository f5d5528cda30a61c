-- The game file can change during a game, so what the deal depended on is kept as it was when its hash was posted.

CREATE TABLE deals (
    game TEXT PRIMARY KEY REFERENCES games,
    setup TEXT NOT NULL
);
