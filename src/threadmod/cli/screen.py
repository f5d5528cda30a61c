"""Posts and drafts in the terminal, styled as the forum would show them. Text is never taken for markup."""

from rich.color import Color, ColorParseError
from rich.console import Console
from rich.panel import Panel
from rich.style import Style as Look
from rich.text import Text as Line

from threadmod.drafting.escaping import ZERO_WIDTH, printable
from threadmod.drafting.preview import decode_entities, name_countdowns
from threadmod.reading.bbcode import Close, Open, tokens
from threadmod.reading.markup import read_html
from threadmod.reading.text import Style

_TAG_LOOKS = {
    "b": "bold", "i": "italic", "u": "underline", "s": "strike", "strike": "strike", "red": "red", "quote": "dim",
    "url": "underline blue", "post": "underline blue", "img": "underline blue", "vote": "bold", "unvote": "bold",
}  # fmt: skip
_STYLE_LOOKS = {
    Style.BOLD: "bold", Style.ITALIC: "italic", Style.RED: "red", Style.COLOURED: "cyan", Style.VOTE_TAG: "bold",
    Style.QUOTE: "dim", Style.SPOILER: "reverse", Style.STRUCK: "strike",
}  # fmt: skip
_OPENERS = {"hr": "\n" + "─" * 30 + "\n", "br": "\n", "*": "• ", "li": "• ", "vote": "VOTE: ", "img": "Picture: "}
_CLOSERS = {"td": "  ", "tr": "\n", "quote": "\n"}


def console(*, stderr: bool = False) -> Console:
    return Console(stderr=stderr, highlight=False, markup=False, emoji=False)


def plain(text: str, look: str = "") -> Line:
    return Line(printable(text), style=look)


def from_bbcode(bbcode: str) -> Line:
    line = Line()
    looks = [Look()]
    for token in tokens(name_countdowns(bbcode)):
        if isinstance(token, Open):
            looks.append(looks[-1] + _look(token))
            if token.tag in ("area", "spoiler"):
                label = "Spoiler: " * (token.tag == "spoiler") + (token.argument or "")
                line.append(f"── {printable(label)} ──\n", "bold dim")
            line.append(_OPENERS.get(token.tag, ""), looks[-1])
        elif isinstance(token, Close):
            looks.pop()
            line.append(_CLOSERS.get(token.tag, ""))
        else:
            line.append(printable(decode_entities(token)).replace(ZERO_WIDTH, ""), looks[-1])
    return line


def _look(token: Open) -> Look:
    if token.tag != "color":
        return Look.parse(_TAG_LOOKS.get(token.tag, "none"))
    try:
        return Look(color=Color.parse(token.argument or ""))
    except ColorParseError:
        return Look()


def from_html(html: str) -> Line:
    line = Line()
    for span in read_html(html).spans:
        line.append(printable(span.text), " ".join(look for style, look in _STYLE_LOOKS.items() if span.style & style))
    line.rstrip()
    return line


def boxed(body: Line, title: str, colour: str = "blue", *, margin: int = 1) -> Panel:
    heading, padding = plain(title, "bold"), (0, margin)
    return Panel(body, title=heading, title_align="left", border_style=colour, width=100, expand=False, padding=padding)


def keys_line(prompt: str, width: int, look: str) -> Line:
    """Wrapped only between its keys, which two spaces part."""
    lines = [""]
    for key in prompt.split("  "):
        if lines[-1] and len(lines[-1]) + len(key) + 2 > width:
            lines.append("")
        lines[-1] += "  " * bool(lines[-1]) + key
    return plain("\n".join(lines), look)
