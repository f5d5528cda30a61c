"""The roles and modifiers of mafiascum's Normal games, beyond the effects that every Mafia game shares."""
