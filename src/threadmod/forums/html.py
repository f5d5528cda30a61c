"""Reading a forum's HTML: whole pages only, of bounded depth, and their forms."""

import re
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.forums.errors import NeedsModerator, Unavailable

MAX_DEPTH = 300
TOO_DEEP = "(nested too deeply to read)"

_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*+)[^<>]*+>", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</html\s*>", re.IGNORECASE)
_NEEDS_NO_END_TAG = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
    | {"dd", "dt", "li", "option", "p", "td", "th", "tr"}
)
_CHALLENGE = re.compile(
    r"captcha|cf[-_]chl|cf-turnstile|challenge-form|anubis_challenge|ddos-guard|just a moment\.\.\."
    r"|checking your browser|attention required!|(?:you are|you're|you&#39;re) (?:a )?(?:human|not a (?:ro)?bot)",
    re.IGNORECASE,
)
_BUTTONS = frozenset({"submit", "button", "image", "reset", "file"})


class Form(Struct, frozen=True):
    action: str
    fields: tuple[tuple[str, str], ...]  # What a browser would send if nothing were touched, less the buttons.

    def get(self, name: str) -> str | None:
        return dict(self.fields).get(name)

    def filled(self, changes: Mapping[str, str | None]) -> list[tuple[str, str]]:
        """The fields with these values set. None leaves a field out."""
        kept = [(name, value) for name, value in self.fields if name not in changes]
        return kept + [(name, value) for name, value in changes.items() if value is not None]


def parse_page(text: str, landmark: str) -> LexborHTMLParser:
    """Parse a complete page of the forum's own, which is one where the CSS selector `landmark` matches.

    Only other pages are searched for a bot challenge, since a player can type any of a challenge's words.
    """
    page = LexborHTMLParser(_pruned(text))
    if page.css_first(landmark) is None:
        refuse_challenge(text)
        title = text_of(page.css_first("title"))[:80]
        raise Unavailable(
            "the answer is not one of the forum's pages" + (f" (its title is {title!r})" if title else "")
        )
    if not _END_OF_PAGE.search(text):
        raise Unavailable("the page was cut short")
    return page


def refuse_challenge(text: str) -> None:
    """For a page that holds no player's text."""
    if _CHALLENGE.search(text):
        raise NeedsModerator(
            "the site answered with a CAPTCHA or bot challenge, which threadmod never works around. "
            "Ask the forum's staff whether it may connect."
        )


def read_form(form: LexborNode) -> Form:
    fields = []
    for control in form.css("input[name], textarea[name], select[name]"):
        if "disabled" not in control.attributes:
            fields += [(attribute(control, "name"), value) for value in _values(control)]
    return Form(attribute(form, "action"), tuple(fields))


def well_formed(fragment: str) -> str:
    """The same markup with its tags properly nested, so that it cannot disturb what surrounds it."""
    section = LexborHTMLParser(_pruned(f"<section>{fragment}</section>")).css_first("section")
    return inner_html(section) if section else ""


def inner_html(node: LexborNode) -> str:
    return (node.inner_html or "").strip()


def text_of(node: LexborNode | None) -> str:
    """An element's text on one line, or nothing if there is no such element."""
    return " ".join(node.text().split()) if node else ""


def attribute(node: LexborNode | None, name: str) -> str:
    return (node.attributes.get(name) or "") if node else ""


def _values(control: LexborNode) -> list[str]:
    if control.tag == "textarea":
        return [control.text()]
    if control.tag == "select":
        default = [] if "multiple" in control.attributes else control.css("option")[:1]
        return [attribute(option, "value") for option in control.css("option[selected]") or default]
    kind = attribute(control, "type").lower()
    if kind in ("checkbox", "radio"):
        return [attribute(control, "value") or "on"] if "checked" in control.attributes else []
    return [] if kind in _BUTTONS else [attribute(control, "value")]


def _pruned(text: str) -> str:
    """Cut out whatever lies deeper than `MAX_DEPTH`, where the parser's time grows with the square of the depth.

    Refusing the page instead would let one post make a thread unreadable. Keeping the text without its tags would
    turn a quoted vote into a real one.
    """
    kept: list[str] = []
    resume: int | None = 0  # None while inside a part that is being cut.
    opened: list[str] = []
    open_count: Counter[str] = Counter()
    for tag in _TAG.finditer(text):
        name = tag[2].lower()
        if name in _NEEDS_NO_END_TAG:
            continue
        if not tag[1]:
            opened.append(name)
            open_count[name] += 1
            if resume is not None and len(opened) > MAX_DEPTH:
                kept += [text[resume : tag.start()], TOO_DEEP]
                resume = None
        elif open_count[name]:
            while (inner := opened.pop()) != name:
                open_count[inner] -= 1
            open_count[name] -= 1
            if resume is None and len(opened) <= MAX_DEPTH:
                resume = tag.end() if len(opened) == MAX_DEPTH else tag.start()
    if resume is None:
        raise Unavailable(f"the page is nested more than {MAX_DEPTH} elements deep")
    return "".join([*kept, text[resume:]])
