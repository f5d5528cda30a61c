"""A whole game of Mafia with ordinary roles, days and nights. `mafia` and `jk9` are both made by `game.rule_set`."""
