"""A forum's page with nothing left but its structure, so that it can be attached to a public bug report.

Only what is listed here is copied. Nothing is kept because it merely failed to look like a secret: a page in an
unknown style may hold a role PM anywhere.
"""

import re
from html import escape
from html.parser import HTMLParser

_TAGS = frozenset(
    re.findall(
        r"\w+",
        """a article aside b blockquote body br button cite code dd div dl dt em fieldset footer form h1 h2 h3 h4 h5 h6
        head header hr html i iframe img input label legend li link main meta nav noscript ol option p pre script
        section select span strong style table tbody td textarea th thead time title tr ul""",
    )
)
_CONTROLS = frozenset({"form", "input", "select", "textarea", "button"})
_FLAGS = frozenset({"checked", "selected", "disabled", "multiple"})
_WORDS = frozenset(  # The forums' own: in links, and as the values of a few attributes.
    re.findall(
        r"[\w.-]+",
        """index.php app.php ucp.php mcp.php posting.php viewtopic.php viewforum.php memberlist.php search.php
        action alt-switcher area board canonical checkbox compose edit f folder get hash hidden i inbox lock login
        login2 logout logout-current mode modify msg next outbox p password pm post post2 prev profile quickmod quote
        radio release reply sa send send2 sent sentbox sid start style stylesheet submit t text topic u unlock
        user_select view viewprofile""",
    )
)
_LABELS = frozenset(  # Texts that the adapters look for, kept when they are the whole of one.
    {"locked", "post reply", "post a reply", "reply", "lock topic", "unlock topic", "login", "log in", "logout"}
    | {"log out", "information", "general error", "an error has occurred!", "just a moment..."}
)
_DROPPED = "…"

_NAME = re.compile(r"[A-Za-z]{1,24}[0-9]{0,10}|[0-9]{1,10}")
_HEXADECIMAL = re.compile(r"[0-9a-f]{6,}")  # SMF names a field after a secret of the session.
_THEME = re.compile(r"(?:styles|Themes)/[A-Za-z_]{1,24}/")


def scrubbed(page: str) -> str:
    scrubber = _Scrubber()
    scrubber.feed(page.replace("<![", "<!"))  # Some releases of Python fail on an unknown marked section.
    scrubber.close()
    return "".join(scrubber.kept)


class _Scrubber(HTMLParser):
    """It follows the tags as they were sent, so that a wrongly nested page stays wrongly nested."""

    def __init__(self) -> None:
        super().__init__()
        self.kept: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        values = ((name, _attribute(tag, name, value or "")) for name, value in attrs)
        written = "".join(f' {name}="{escape(value)}"' for name, value in values if value is not None)
        self.kept.append(f"<{_tag(tag)}{written}>")

    def handle_startendtag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.handle_starttag(tag, attrs)

    def handle_endtag(self, tag: str) -> None:
        self.kept.append(f"</{_tag(tag)}>")

    def handle_data(self, data: str) -> None:
        self.kept.append(_text(data) + "\n" * ("\n" in data))


def _tag(tag: str) -> str:
    return tag if tag in _TAGS else "other"


def _text(text: str) -> str:
    words = " ".join(text.split())
    return words if not words or words.lower() in _LABELS else _DROPPED


def _attribute(tag: str, name: str, value: str) -> str | None:
    """None leaves it out."""
    if name in _FLAGS:
        return ""
    if name == "id" and tag == "a":  # A member can name an anchor.
        return _word(value.rstrip("0123456789"))
    if name in ("class", "id") or (name == "name" and tag in _CONTROLS):
        return " ".join(_identifier(each) for each in value.split())
    if name in ("type", "method", "rel", "value"):
        return _word(value) if name != "value" or tag == "option" else _DROPPED
    if name == "href" and tag == "link":
        return theme[0] if (theme := _THEME.search(value)) else _DROPPED
    if name in ("href", "action"):
        return _link(value)
    return _text(value) if name in ("title", "datetime") else None


def _word(word: str) -> str:
    return word if word in _WORDS else "0" if word.isdecimal() else _DROPPED if word else ""


def _identifier(name: str) -> str:
    """A name out of a template is made of words. Long numbers are ids, and become 0."""
    parts = [part for part in re.split(r"[-_:\[\]]+", name) if part]
    if all(_NAME.fullmatch(part) and (part.isdecimal() or not _HEXADECIMAL.fullmatch(part)) for part in parts):
        return re.sub(r"[0-9]{2,}", "0", name)
    return _DROPPED


def _link(url: str) -> str:
    """From the script's name on: the host and the folder go."""
    script = re.search(r"\w{1,20}\.php", url)
    if script is None:
        return _DROPPED
    return re.sub(r"[^/?&;=#]+", lambda part: _word(part[0]), url[script.start() :])
