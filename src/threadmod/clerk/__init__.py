"""Keeps the books of a stored game: replays the open phase, drafts what is due, closes it. No network."""
