"""Proof that a game's deal and dice followed from its seed. docs/fairness.md gives the format."""
