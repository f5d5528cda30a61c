"""Characters above U+FFFF, such as most emoji, on which mafiascum's database fails."""

import re
import unicodedata

_BEYOND_THREE_BYTES = re.compile("[\U00010000-\U0010ffff]")
_DECORATIONS = ("Sk", "Mn", "Cf")  # Skin tones, variation selectors and flag tags mean nothing alone.


def spelt_out(text: str) -> str:
    """The text with each such character replaced by its name."""
    return _BEYOND_THREE_BYTES.sub(lambda found: _stand_in(found[0]), text)


def _stand_in(character: str) -> str:
    plain = unicodedata.normalize("NFKC", character)  # Bold and script letters have ordinary twins.
    if not _BEYOND_THREE_BYTES.search(plain):
        return plain
    if unicodedata.category(character) in _DECORATIONS:
        return ""
    return f"({unicodedata.name(character, '?').lower()})"
