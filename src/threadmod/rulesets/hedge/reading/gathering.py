"""Whether the next piece of a post belongs to the order before it: it does if the two make one order together."""

from collections.abc import Sequence
from typing import NamedTuple

from threadmod.reading.text import Style
from threadmod.rulesets.hedge import orders as o
from threadmod.rulesets.hedge.reading import armies
from threadmod.rulesets.hedge.reading.frames import Frame, MissingError, SoFar
from threadmod.rulesets.hedge.reading.kinds import Made, made_of, maker_for
from threadmod.rulesets.hedge.reading.parts import Piece

_MOST_PARTS = 40  # In one frame.


def framed(pieces: Sequence[Piece], so_far: SoFar) -> tuple[Frame, Made]:
    """A frame with no verb of its own goes by the heading, or by a scout's run just before it."""
    frame = Frame(pieces, so_far)
    after_a_scout = any(isinstance(order, o.Scout) for order in so_far.orders[-1:])
    is_a_route = len(frame.find("square")) > 1 or {"along", "through"} & set(frame.words())
    verb = "scout" if after_a_scout and is_a_route and not frame.find("state", "each") else so_far.heading
    if verb and not frame.verbs:
        headed = Frame(pieces, so_far, verb)
        made = made_of(headed)
        if isinstance(made, list) or (isinstance(made, MissingError) and headed.find("square")):
            return headed, made
    return frame, made_of(frame)


def joins(gathered: Sequence[Piece], piece: Piece, so_far: SoFar) -> bool:
    last = gathered[-1].parts[-1].tokens[-1]
    is_bracketed = piece.first.line == last.line and (piece.bracketed or gathered[-1].before == ")" == piece.after)
    gap = 0 if is_bracketed else piece.first.sentence - last.sentence
    is_apart = gap > 2 or (last.style ^ piece.first.style) & Style.SPOILER
    has_a_cue = any(part.kind == "cue" and part.word != "may" for part in piece.parts)
    if is_apart or has_a_cue or sum(len(each.parts) for each in gathered) > _MOST_PARTS:
        return False
    if gap and piece.has("artefact"):  # "One of them carries the Orb" sends no further army.
        for part in piece.parts:
            part.soft |= part.count == 1 and part.means("number", "armies")
    trial = _Trial(*framed(gathered, so_far), *framed([piece], so_far), *framed([*gathered, piece], so_far), bool(gap))
    if not isinstance(trial.together, list | MissingError):
        is_a_list = not gap and trial.before is None and trial.together is None
        return is_a_list and not trial.both.find("stay", "state", "home")
    if not gap and _is_its_subject(trial.frame, piece):
        return True
    return _adds_to(trial, piece) if isinstance(trial.before, list) else _completes(trial, piece)


class _Trial(NamedTuple):
    """What the gathered pieces make, what the next makes by itself, and what they make together."""

    frame: Frame
    before: Made
    alone: Frame
    by_itself: Made
    both: Frame
    together: Made
    gap: bool  # They are in different sentences.

    @property
    def stands_alone(self) -> bool:
        is_worded = self.alone.find("verb") or (self.gap and self.alone.find("square"))
        return isinstance(self.by_itself, list) and bool(is_worded)


def _completes(trial: _Trial, piece: Piece) -> bool:
    frame, gap = trial.frame, trial.gap
    if trial.before is None:  # Amounts or a name, which wait for their verb.
        is_a_clause = frame.find("state", "stay", "report") or any(part.is_strange for part in frame.parts)
        is_wanted = not trial.stands_alone or frame.find("thing", "square", "player", "spoils")
        return not gap and not is_a_clause and bool(is_wanted)
    is_talk = gap and not frame.verbs and any(part.is_strange for part in frame.parts)  # "Three misses in a row".
    if is_talk or not isinstance(trial.before, MissingError):
        return False
    if maker_for(frame) is armies.build_fort and isinstance(trial.together, list):
        return not (trial.stands_alone and piece.has("square") and frame.find("square"))
    is_same_kind = maker_for(trial.both) in (maker_for(frame), None if gap else maker_for(trial.alone))
    is_another = trial.stands_alone and (gap or frame.find("square") or frame.verbs != trial.alone.verbs)
    return is_same_kind and not is_another and not (piece.has("home", "stay") and not piece.has("artefact"))


def _adds_to(trial: _Trial, piece: Piece) -> bool:
    frame, before, alone, _, both, together, gap = trial
    if not isinstance(before, list) or not isinstance(together, list) or maker_for(both) is not maker_for(frame):
        return False
    if isinstance(before[0], o.Scout) and piece.has("square"):
        first = next(part for part in piece.parts if part.means("square", "scout", "armies", "number"))
        goes_on = piece.has("there") or alone.find("square")[0].value == before[0].path[-1]
        return not gap and (goes_on or (first.kind == "square" and not piece.has("march", "armies")))
    if together == before:  # It adds nothing, like "and claim it" or "(2 wood)".
        is_idle = piece.bracketed or piece.has("march", "sally") or not (alone.verbs or trial.stands_alone)
        is_idle &= not (piece.parts[0].means("foe") or (piece.after == "then" and piece.has("all")))
        return not gap and not piece.has("square", "bearing") and is_idle
    if piece.bracketed:
        return len(together) == len(before)
    return not trial.stands_alone and (not gap or _says_more(frame, piece))


def _is_its_subject(frame: Frame, piece: Piece) -> bool:
    """As in "The garrison at J10 (3 armies) sallies out"."""
    is_a_noun = set(frame.verbs) <= {"garrison"} and (frame.find("fort", "garrison") or not frame.find("square"))
    verb = piece.parts[0]
    if verb.means("scout") and piece.after == "and" and not frame.verbs and frame.find("go"):
        # "One sails to T14 and scouts T14, T13".
        squares = [part.value for part in (*frame.find("square"), *piece.parts) if part.kind == "square"]
        return len(set(squares[:2])) == 1
    is_its_verb = verb.kind == "verb" and (piece.after == ")" or verb.form == "s")
    return bool(is_a_noun) and is_its_verb and not piece.has("armies", "number")


def _says_more(frame: Frame, piece: Piece) -> bool:
    """Whether a new sentence goes on with an order that was whole: "They go by boat", or the next line of a form."""
    is_a_form = frame.pieces[0].first.line < frame.pieces[-1].first.line and not frame.pieces[-1].has("square")
    is_its_size = maker_for(frame) is armies.patrol and len(piece.parts) == 1
    refers_back = piece.has("they", "with", "including", "artefact", "joint", "state")
    return not piece.has("square") and (is_a_form or is_its_size or refers_back)
