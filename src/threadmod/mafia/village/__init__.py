"""A whole game of Mafia with ordinary roles. `mafia`, `jk9` and most variants are made by `game.rule_set`."""
