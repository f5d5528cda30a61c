"""What a board can store, and what it makes of a subject."""

import html
import re
import unicodedata

SUBJECT_LENGTH = 120
PM_SUBJECT_LENGTH = 60  # The form takes 120 characters, and the rest are dropped without a word.
SUBJECT_COLUMN = 255  # It holds the subject as HTML.

_BEYOND_THREE_BYTES = re.compile("[\U00010000-\U0010ffff]")
_DECORATIONS = ("Sk", "Mn", "Cf")  # Skin tones, variation selectors and flag tags mean nothing alone.


def storable(text: str) -> str:
    """Spell out characters above U+FFFF, such as most emoji, on which mafiascum's database fails."""
    return _BEYOND_THREE_BYTES.sub(lambda found: _stand_in(found[0]), text)


def stored_subject(subject: str, length: int = SUBJECT_LENGTH) -> str:
    """A subject as it is sent and as lists then show it, so that it can be found again."""
    one_line = " ".join(unicodedata.normalize("NFC", storable(subject)).split())
    kept = one_line[:length]
    while len(html.escape(kept, quote=False).replace('"', "&quot;")) > SUBJECT_COLUMN:
        kept = kept[:-1]
    return kept.rstrip()


def text_fields(subject: str, bbcode: str) -> dict[str, str | None]:
    return {"subject": stored_subject(subject), "message": storable(bbcode), "post": "Submit"}


def new_text_fields(subject: str, bbcode: str) -> dict[str, str | None]:
    """Smilies and automatic links are turned off, or a player's `:x` would not stay text."""
    options = {"disable_bbcode": None, "disable_smilies": "on", "disable_magic_url": "on"}
    return text_fields(subject, bbcode) | options


def _stand_in(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)  # Bold and script letters have ordinary twins.
    if not _BEYOND_THREE_BYTES.search(plain):
        return plain
    if unicodedata.category(character) in _DECORATIONS:
        return ""
    return f"({unicodedata.name(character, '?').lower()})"
