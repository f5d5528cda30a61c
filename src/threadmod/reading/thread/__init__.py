"""A game worked out from its thread alone: who moderates, who plays, where each day opens and who is alive."""
