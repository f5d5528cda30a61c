"""Reading a forum's HTML: whole pages only, of bounded depth, and their forms."""

import re
from collections import Counter
from collections.abc import Mapping

from msgspec import Struct
from selectolax.lexbor import LexborHTMLParser, LexborNode

from threadmod.forums.errors import BotCheck, Forbidden, Unavailable

MAX_DEPTH = 300
TOO_DEEP = "(nested too deeply to read)"

_TAG = re.compile(r"<(/?)([a-z][a-z0-9]*+)[^<>]*+>", re.IGNORECASE)
_END_OF_PAGE = re.compile(r"</html\s*>", re.IGNORECASE)
_NEEDS_NO_END_TAG = frozenset(
    {"area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "param", "source", "track", "wbr"}
    | {"dd", "dt", "li", "option", "p", "td", "th", "tr"}
)
_CHALLENGE_CODE = re.compile(r"cf[-_]chl|challenge-form|anubis_challenge")
_CHALLENGE_TITLE = re.compile(r"just a moment|attention required|ddos-guard", re.IGNORECASE)
_CHALLENGE_WORDS = re.compile(
    r"\bcaptcha\b|checking your browser|you(?: are|['’]re) (?:a )?(?:human|not a (?:ro)?bot)", re.IGNORECASE
)
_CHALLENGE_WIDGET = ".g-recaptcha, .h-captcha, .cf-turnstile"
_TURNED_AWAY = {
    401: "the web server asks for a password of its own (HTTP 401). Ask the forum's staff whether the site is closed.",
    403: "the web server forbids the request (HTTP 403), so it may be blocking this machine or threadmod. "
    "Try the forum in a browser, and ask its staff whether threadmod may connect.",
    407: "the proxy asks for a password (HTTP 407). Put it in the proxy's address, or add the forum to NO_PROXY.",
}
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


def parse_page(text: str, landmark: str, status: int = 200) -> LexborHTMLParser:
    """Parse a complete page of the forum's own, which is one where the CSS selector `landmark` matches.

    Only other pages are searched for a bot challenge, since a player can type any of a challenge's words. Only they
    are judged by their HTTP `status`, since forums send some of their own refusals as 403 and 404.
    """
    page = LexborHTMLParser(_pruned(text))
    if page.css_first(landmark) is None:
        refuse_challenge(text)
        if status in _TURNED_AWAY:
            raise Forbidden(_TURNED_AWAY[status])
        if status == 404:
            raise Unavailable("no forum is at that address (HTTP 404). Check `url` in the site's profile.")
        title = text_of(page.css_first("title"))[:80]
        raise Unavailable(
            "the answer is not one of the forum's pages" + (f" (its title is {title!r})" if title else "")
        )
    if not _END_OF_PAGE.search(text):
        raise Unavailable("the page was cut short")
    return page


def refuse_challenge(text: str) -> None:
    """For a page that holds no player's text."""
    if _is_challenge(text):
        raise BotCheck(
            "the site answered with a CAPTCHA or bot challenge, which threadmod never works around. "
            "Ask the forum's staff whether it may connect."
        )


def _is_challenge(text: str) -> bool:
    """It has to ask something of the visitor. An outage page may load a CAPTCHA's script, or guard a form with one."""
    page = LexborHTMLParser(_pruned(text))
    page.strip_tags(["script", "style"])
    for form in page.css("form"):
        if form.css_first("input[type=password], input[type=email], textarea:not([name$=response])"):
            form.decompose()
    return bool(
        _CHALLENGE_CODE.search(text)
        or _CHALLENGE_TITLE.match(text_of(page.css_first("title")))
        or _CHALLENGE_WORDS.search(" ".join(page.root.text(separator=" ").split()) if page.root else "")
        or page.css_first(_CHALLENGE_WIDGET)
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
