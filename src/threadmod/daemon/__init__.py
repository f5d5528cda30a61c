"""Poll, advance, send: the wiring between the forums and the clerk."""
