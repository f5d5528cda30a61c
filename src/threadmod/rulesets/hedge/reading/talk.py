"""What a turn post holds besides orders, and how to tell that from an order that was not understood."""

from collections.abc import Sequence
from itertools import takewhile

from threadmod.orders import Token, UnclearError
from threadmod.reading.text import Style
from threadmod.rulesets.hedge.reading.frames import Frame
from threadmod.rulesets.hedge.reading.parts import ALL, Part, Piece, pieces_of

UNCERTAIN = ("vague", "near", "bearing")
_ADDRESSES = ("man", "men", "lad", "lads", "boy", "boys", "dude", "bro", "guys")
_PASSES = ("pass", "passing", "skip", "do nothing", "no orders", "no action", "no actions", "nothing", "none")


def is_a_pass(piece: Piece) -> bool:
    words = " ".join(part.word for part in piece.parts).removeprefix("i ").removeprefix("will ")
    return words.removesuffix(" this turn").removesuffix(" for me") in _PASSES


def names_the_speaker(piece: Piece) -> bool:
    """ "Said the Count" is no hearsay, and "Ysolde sighs and ..." is about nobody else, when she is the author."""
    is_said = any(part.kind == "cue" and "hearsay" in part.value for part in piece.parts)
    goes_on = piece.before == "and" and not piece.has("cue")
    return (is_said or goes_on) and piece.has("self") and len(piece.parts) <= 3 + is_said


def label_of(line: Sequence[Token], turn: int | None) -> Sequence[Token]:
    """The "Turn 3", "T3" or "Action 1:" that heads a line."""
    words = [token.word for token in line[:5]] + [""] * 4
    for at, word in enumerate(words[:4]):
        ends = words[at + 1] == ":" or (words[at + 1] in ("\n", "—", "orders") and words[at - 1] == "turn")
        is_a_label = words[at - 1] == "turn" or (at == 1 and words[0] in ("action", "army", "order"))
        if at and word.isdigit() and ends and is_a_label:
            return line[at - 1 : at + 1]
    is_alone = words[0][0] == "t" and words[0][1:].isdigit() and words[1] == "\n"
    return line[:1] if is_alone or words[:2] == [f"t{turn}", ":"] else ()


def heading_verb(piece: Piece) -> Part | None:
    """The verb of "Scouts:" or "Two scouts this turn"."""
    anchors = [part for part in piece.parts if part.is_anchor and not (part.kind == "number" and piece.has("scout"))]
    is_heading = len(anchors) == 1 and len(piece.parts) <= 4 and not piece.has("cue", "there", "they")
    return anchors[0] if is_heading and anchors[0].means("march", "scout", "patrol", "buy", "sell", "build") else None


def holds_an_order(parts: Sequence[Part]) -> bool:
    """Whether a line that starts like a sheet's goes on to give one: "Army: 3 march on K12"."""
    said = Piece([part for piece in pieces_of(parts) if not piece.bracketed for part in piece.parts])
    verbs = [part for part in said.parts if part.kind == "verb" and not part.form]
    is_commanded = said.has("square", "thing") and any(not v.means("stay", "get", "go", "garrison") for v in verbs)
    is_a_fort = parts[0].word == "fort" and said.has("wood", "stone")
    is_repaid = [part.word for part in parts[:2]] == ["debt", "-"]
    return is_commanded or is_a_fort or is_repaid or (said.has("square") and said.has("to", ">"))


def is_income(frame: Frame) -> bool:
    """As in "+2 gold (9)". Goods are income if they are listed with gold, or are just what the lord gains."""
    things, income = frame.find("thing"), frame.holdings.income
    is_signed = bool(things) and all(frame.before(part, past=()).means("+") for part in things)
    return is_signed and (bool(frame.find("gold")) or all(income.get(part.value) == part.count for part in things))


def stay_at_home(frame: Frame) -> bool:
    """Whether armies are told only to stay where they are, which needs no order."""
    troops, verbs = frame.find("armies", "number", "special"), frame.find("stay", "home")
    if not troops or not verbs or frame.find("player", "wood", "stone", "gold"):
        return False
    if verbs[0].word == "leave" and frame.parts.index(troops[0]) < frame.parts.index(verbs[0]):
        return False  # They leave, and are not left.
    if frame.find("fort"):  # Not "leave 2 in the fort", which changes its garrison.
        return frame.parts.index(troops[0]) < frame.parts.index(verbs[0]) and troops[0].count != ALL
    return all(part.means("castle") for part in frame.find("site", "square"))


def may_be_an_order(frame: Frame, unclear: UnclearError | None) -> bool:
    """Talk about the game names things too, but seldom counts them or begins with a verb."""
    first, opening, has = frame.parts[0], frame.pieces[0].parts, frame.find
    is_story = bool(first.tokens[0].style & Style.ITALIC) or frame.pieces[0].after == '"'
    if has("same") or (has("artefact") and not has("state", "report")):
        return True
    if has("report") or (unclear is None and frame.pieces[0].bracketed):
        return False
    amounts = [
        part
        for part in frame.amounts("thing", "special", "feature")
        if (not is_story or part.word[0].isdigit()) and not (part.kind == "feature" and frame.before(part).means("for"))
    ]
    pairs = (("stay", "fort"), ("siege", "square"), ("joint", "march"))
    is_counted = any(frame.after(part).kind == "number" and not frame.after(part).soft for part in has("thing"))
    is_a_crossing = has("via") and has("county") and has("verb")
    if amounts or is_counted or is_a_crossing or any(has(a) and has(b) and has(a)[0].form != "past" for a, b in pairs):
        return True
    if unclear is None:
        is_a_path = any(frame.after(part).means("-", ">") for part in has("square")) and has("square")[1:]
        is_aimed = has("square") and (has("vague") or frame.amounts("number") or is_a_path)
        is_told = is_story or any(part.is_strange and part.word.endswith(("s", "ed")) for part in opening)
        is_unknown_command = first.is_strange and 1 < len(opening) <= 8 and has("site", "square") and not is_told
        return bool(is_aimed or is_unknown_command) and not has("state")
    is_made_conditional = bool(frame.verbs) and frame.pieces[-1].before.startswith(("if", "unless"))
    is_a_deed = has("self") and has("sell", "buy", "repair", "repay")  # In a story, "The Count sold his wood".
    return bool(has("square") or is_a_deed) or is_made_conditional or (_is_a_command(frame) and not is_story)


def is_faint(frame: Frame) -> bool:
    """Whether it is talk if the post has orders besides: a question or a tale with no figures, or another's doings."""
    first, verbs = frame.parts[0], frame.find("verb")
    has_figures = any(part.word[0].isdigit() or part.kind == "square" for part in frame.parts if part.is_anchor)
    is_a_tale = bool(first.tokens[0].style & Style.ITALIC) and any(verb.form == "past" for verb in verbs[:1])
    is_asked = frame.pieces[-1].before == "?" and not frame.amounts("thing", "feature")
    lead = frame.parts[: frame.parts.index(verbs[0])] if verbs else []
    is_theirs = any(part.means("foe", "player") for part in lead) and verbs[0].form == "past"
    is_the_lords = frame.find("self") or not {"i", "my", "our"}.isdisjoint(frame.words())
    return is_theirs or ((is_a_tale or is_asked) and not (has_figures or is_the_lords or frame.amounts("thing")))


def is_an_address(piece: Piece) -> bool:
    """The "man" of "Sell it, man, and be quick"."""
    return len(piece.parts) == 1 and piece.parts[0].word in _ADDRESSES and "," in (piece.after, piece.before)


def goes_on_with_an_order(frame: Frame) -> bool:
    """Whether words that follow one in its sentence would add to it: "and wood", "then head north", "doubled"."""
    is_joined = frame.pieces[0].after in ("and", "n", "plus") and not frame.find("verb")
    is_short = len(frame.parts) <= 4 and not frame.find("cue")
    adds = (is_joined and frame.parts[0].means("thing", "special", "number")) or frame.find(*UNCERTAIN)
    return not frame.find("state", "site") and (frame.parts[0].kind == "square" or bool(is_short and adds))


def is_a_scouts_report(frame: Frame) -> bool:
    verbs = frame.find("verb")
    return len(verbs) == 1 and verbs[0].means("scout") and frame.after(verbs[0]).means("report")


def _is_a_command(frame: Frame) -> bool:
    """A verb with an object, and nothing before it that would make it talk."""
    has, lead = frame.find, takewhile(lambda part: part.kind != "verb", frame.parts)
    is_requested = frame.words()[:2] == ["can", "you"]
    is_talk = any(part.is_strange or part.means("cue", "state", "you", "foe") or part.word == "can" for part in lead)
    if is_talk and not is_requested:
        return False
    if any(verb.form == "past" for verb in has("verb")[:1]) and not has("thing", "feature"):
        return False  # A story's "and looked at the forest".
    objects = ("site", "foe", "thing", "feature", "vague", "roughly", "bearing", "withdraw", "home")
    has_object = has(*objects) or (has("there") and has("build", "buy", "sell")) or len(has("verb")) > 1
    return bool(has_object and (frame.verbs or has("vague", "site")))
