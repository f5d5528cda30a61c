-- So that the moderator's own posts are found without a walk through everyone else's.
CREATE INDEX entries_by_name ON entries (game, topic, author, id) WHERE NOT deleted;
