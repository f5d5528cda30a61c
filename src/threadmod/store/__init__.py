"""One SQLite file: what was seen, what was ruled, closed phases and the outbox. Plain SQL, frozen records."""
