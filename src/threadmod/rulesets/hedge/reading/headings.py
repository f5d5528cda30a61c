"""What a heading does to the lines below it."""

from dataclasses import dataclass

from threadmod.rulesets.hedge.reading.clauses import FACTS, WEAK, Clause
from threadmod.rulesets.hedge.reading.context import Context
from threadmod.rulesets.hedge.reading.tokens import Token
from threadmod.rulesets.hedge.reading.wording import stray_in_heading

_NOT_IN_A_HEADING = (*FACTS, "site", "direction", "foe", "stop", "not", "same", "all", "correction", "if", "unless")
_LONGEST_HEADING = 40  # Tokens.
_HEADING_WORDS = (
    *("plan", "plans", "planned", "result", "results", "recap", "summary", "notes"),
    *("orders", "actions", "my"),
)


@dataclass
class Headings:
    another_turn: bool = False
    proviso: str = ""  # A heading such as "If Orla agrees:" or "Wishlist:". Every order below it is asked about.
    _conditional: bool = False  # A condition may govern later headings too, so it lasts to the end of the post.

    def note(self, line: Clause, words: str, in_story: bool, context: Context) -> bool:
        """Note what a line announces, and tell whether it says nothing more."""
        tokens, has_colon = line.tokens, line.tokens[-1].text == ":"
        is_short = len(tokens) <= 4 and not line.has(*_NOT_IN_A_HEADING)
        is_title = is_short and (line.has("verb", "now", "hedge") or line.says("orders", "actions"))
        if (has_colon or is_title) and not in_story and not self._conditional:
            self._conditional = has_colon and tokens[0].means("if", "unless", "else", "hedge")
            stops = [index for index, token in enumerate(tokens) if token.kind == "stop"]
            last_sentence = tokens[max(stops, default=-1) + 1 :][-_LONGEST_HEADING:]
            is_unsure = stray_in_heading(last_sentence) if has_colon else line.has("hedge")
            self.proviso = words if self._conditional or is_unsure else ""
        if is_short:
            context.heading = "" if line.verb in WEAK else line.verb
            self.another_turn = _heads_another_turn(tokens)
        elif line.verb == "scout" and has_colon and not line.has("square", "not", "stop"):
            context.heading = "scout"  # "3 scouts out:"
        return is_short and (len(tokens) <= 2 or has_colon)


def _heads_another_turn(tokens: list[Token]) -> bool:
    """ "Plans for next turn" heads the lines below it. "Missed last turn" is only a remark."""
    others = [token for token in tokens if not token.means("later", "earlier")]
    return len(others) < len(tokens) and all(token.text.lower() in (":", *_HEADING_WORDS) for token in others)
