"""The day and the night that the Mafia rule sets share."""
