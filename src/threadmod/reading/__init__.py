"""Markup to styled text, names to slots, text to votes. Pure: it answers found, none or unsure."""
