"""A moderator's jobs besides the rules, one a file. docs/chores.md describes them, and `schedule` runs them."""
