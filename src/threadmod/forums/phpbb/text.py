"""What a board can store, and what it makes of a subject."""

import html
import unicodedata

from threadmod.reading.emoji import spelt_out

SUBJECT_LENGTH = 120
PM_SUBJECT_LENGTH = 60  # The form takes 120 characters, and the rest are dropped without a word.
SUBJECT_COLUMN = 255  # It holds the subject as HTML.


def stored_subject(subject: str, length: int = SUBJECT_LENGTH) -> str:
    """A subject as it is sent and as lists then show it, so that it can be found again."""
    one_line = " ".join(unicodedata.normalize("NFC", spelt_out(subject)).split())
    kept = one_line[:length]
    while len(html.escape(kept, quote=False).replace('"', "&quot;")) > SUBJECT_COLUMN:
        kept = kept[:-1]
    return kept.rstrip()


def text_fields(subject: str, bbcode: str) -> dict[str, str | None]:
    return {"subject": stored_subject(subject), "message": spelt_out(bbcode), "post": "Submit"}


def new_text_fields(subject: str, bbcode: str) -> dict[str, str | None]:
    """Smilies and automatic links are turned off, or a player's `:x` would not stay text."""
    options = {"disable_bbcode": None, "disable_smilies": "on", "disable_magic_url": "on"}
    return text_fields(subject, bbcode) | options
