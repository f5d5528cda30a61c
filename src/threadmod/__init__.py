"""A forum game moderator's clerk: polls threads and inboxes, runs the rules, drafts the posts."""
