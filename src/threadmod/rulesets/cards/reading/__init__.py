"""From a free-text PM to orders: `tokens` finds the names in it, `statements` groups them, `reader` interprets."""
