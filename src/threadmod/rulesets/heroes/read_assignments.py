"""From a post to who goes on which mission."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from threadmod.rulesets.heroes.city import Mission, Team
from threadmod.rulesets.heroes.prose import (
    HEDGE,
    MARK,
    NEGATION,
    PASS,
    TAKING_BACK,
    Marked,
    Named,
    Reading,
    find_names,
    find_numbers,
    find_titles,
    is_plain,
)

# Meanings below zero are not names. Those from zero are the team's people, then the missions.
_ALL, _REST, _WE, _ME, _HOME = range(-5, 0)
_WORDS = {
    _REST: r"every(one|body) else|the (rest|others)( of (us|the team))?|all (the )?others",
    _ALL: r"every(one|body)|(whole|entire|full) (team|crew|gang|squad)|(all|both) of (us|them)|we all|all hands"
    r"|(all|both) ((of )?(my|our) )?(heroes|members)|send(ing)? all",
    _WE: r"we|us|the team",
    _ME: r"i|me|myself|(my|our|the) leader",
    _HOME: r"(stay|remain)\w* (at |in )?(the )?(home|base|behind|back|put|in|hq)|sit\w* (this one |this |it )?out"
    r"|rests|resting|holds? the fort|guards? the base|at (home|base)",
}
_ORDER_WORD = re.compile(
    r"(send|assign|head|tak|handl|tackl|deal|cover|investigat|respond|deploy|stop|join|check|get|hit|fight|put|help|rush"
    r"|do|hav|us|mission|cross|crossover|call|sav|rescu|find|look|pass|rest|sort|support|back|assist|attend|dispatch|hero"
    r"|alone|solo|full|force|care|job|can|member|himself|herself|personally|done)(e|s|es|ed|ing|ping|ting|ment|ments)?"
)
_SENDING = re.compile(r"\b(send\w*|assign\w*|deploy\w*|swap\w*|switch\w*|instead|go|goes|going|head\w*|same as)\b")
_COMPANY = re.compile(
    rf"{MARK.pattern},? (?:(?:along )?with (?:the )?{MARK.pattern}(?: and {MARK.pattern})?|{MARK.pattern})\W*$"
)
_DONE = re.compile(r"\bthat['’]?s (all|it)\b|^\W*(and )?done\W*$")
_SPEAKER = re.compile(r"(?i)\S* ?(?:\w+ ){0,3}(send|assign|put|deploy|want|have|think|guess|mov|switch|pass|us[ei])")


class Assignment(NamedTuple):
    who: str
    mission: str  # "" for staying in.

    def __str__(self) -> str:
        return f"{self.who} to {self.mission}" if self.mission else f"{self.who} stays home"


def read_assignments(text: str, team: Team, missions: Sequence[Mission], sent: Sequence[str]) -> Reading[Assignment]:
    """`sent` are those whom earlier posts have placed, and so are not among "the rest"."""
    return _Reader(text, team, missions, sent).read()


class _Reader:
    def __init__(self, text: str, team: Team, missions: Sequence[Mission], sent: Sequence[str]) -> None:
        self.team = team
        self.heroes = [hero.name for hero in team.available]
        self.people = [hero.name for hero in team.members] + team.crossovers
        self.missions = missions
        self.sent = sent
        self.marked = Marked(text, self._find(text))
        self.reading: Reading[Assignment] = Reading()
        self.heading: int | None = None  # A mission named on a line of its own, until heroes follow it.
        self.heading_used = True

    def _find(self, text: str) -> Iterator[Named]:
        first = len(self.people)
        people = list(find_names(text, self.people))
        titles = [
            *find_titles(text, [mission.name for mission in self.missions], first),
            *find_titles(text, [mission.neighbourhood for mission in self.missions], first),
            *find_numbers(text, "mission", len(self.missions), first),
        ]
        for named in people + titles:
            rivals = [other for other in people + titles if other[:2] == named[:2] and other != named]
            yield named._replace(meanings=tuple({*named.meanings, *(m for each in rivals for m in each.meanings)}))
        for match in re.finditer(rf"(?i)\b{re.escape(self.team.name.removeprefix('The '))}\b", text):
            yield Named(match.start(), match.end(), (_WE,))
        for meaning, pattern in _WORDS.items():
            for match in re.finditer(rf"(?i)\b(?:{pattern})\b", text):
                # In "I send Lynxxx", the player is speaking, not going.
                if meaning not in (_ME, _WE) or not _SPEAKER.match(text[match.end() : match.end() + 40]):
                    yield Named(match.start(), match.end(), (meaning,))

    def read(self) -> Reading[Assignment]:
        passes = False
        for sentence in self.marked.sentences():
            is_shaky = bool(HEDGE.search(sentence) or NEGATION.search(sentence) or TAKING_BACK.search(sentence))
            runs = self._runs(sentence)
            says_pass = PASS.search(sentence) or _DONE.search(sentence)
            passes |= bool(says_pass)
            if says_pass and not is_plain(PASS.sub("", sentence), _ORDER_WORD):
                self._doubt("it may only be talk")
            before = len(self.reading.orders)
            self._read_sentence(sentence, runs)
            has_orders = len(self.reading.orders) > before
            if (is_shaky and (has_orders or says_pass)) or TAKING_BACK.search(sentence) or (says_pass and has_orders):
                self._doubt("it is hedged, or takes something back")
            if has_orders and re.search(r"\b(but|minus|save|bar|apart|besides|other than|from)\b", sentence):
                self._doubt("it makes an exception")
        if not self.heading_used:
            self._doubt("it names a mission, but not who goes", faint=True)
        placed = dict(self.reading.orders)
        if len(set(self.reading.orders)) > len(placed):
            self._doubt("it sends someone to two places")
        if passes:
            if self.sent and not placed and PASS.search(self.marked.text) and "rest" not in self.marked.text:
                self._doubt("the pass may take back earlier orders, or be for the rest")
            self.reading.orders += [Assignment(hero, "") for hero in self._rest()]
        return self.reading

    def _runs(self, sentence: str) -> list[list[Named]]:
        """The sentence's names, in alternating runs of people and places."""
        named = self.marked.names_in(sentence)
        people = [each for each in named if not self._is_place(each)]
        if any(each.meanings != (_WE,) for each in people) and not re.search(r"\b(while|and|but)\b|,", sentence):
            named = [each for each in named if each.meanings != (_WE,)]
        runs = [list(run) for _, run in groupby(named, self._is_place)]
        # "I'll take the bank myself", "Ann to the bank with Bob".
        if len(runs) == 3 and self._is_place(runs[1][0]) and _COMPANY.search(sentence):
            return [runs[0] + runs[2], runs[1]]
        return runs

    def _is_place(self, named: Named) -> bool:
        return all(meaning == _HOME or meaning >= len(self.people) for meaning in named.meanings)

    def _read_sentence(self, sentence: str, runs: list[list[Named]]) -> None:
        is_terse = len(re.findall(r"\w+", re.sub(r"\b(and|with|plus|the)\b", "", sentence))) == 0
        if len(runs) == 1 and self._is_place(runs[0][0]):
            if not self.heading_used or _SENDING.search(sentence):
                self._doubt("it names a mission, but not who goes", faint=not _SENDING.search(sentence))
            self.heading, self.heading_used = self._place(runs[0]), False
        elif len(runs) == 1 and self.heading is not None and is_terse:
            self._assign(runs[0], self.heading)
            self.heading_used = True
        elif len(runs) % 2 == 0 and runs:
            for pair in zip(runs[::2], runs[1::2], strict=True):
                place, people = sorted(pair, key=lambda run: not self._is_place(run[0]))
                self._assign(people, self._place(place))
            order, _, reason = re.sub(r"\b(since|as)\b", "because", sentence).partition("because")
            if MARK.search(reason) or not is_plain(order, _ORDER_WORD):
                self._doubt("it has words that may change its meaning")
        elif len(runs) > 1:
            self._doubt("it is not clear who goes where")
        elif _SENDING.search(sentence):
            self._doubt("it names no mission")
        elif any(meaning >= 0 or meaning == _ALL for run in runs for each in run for meaning in each.meanings):
            self._doubt("it names a hero, but no mission", faint=not is_terse)

    def _place(self, run: list[Named]) -> int | None:
        meanings = set.intersection(*(set(each.meanings) for each in run))
        if len(meanings) != 1:
            self._doubt("it is not clear which mission is meant")
            return None
        return meanings.pop()

    def _assign(self, people: list[Named], place: int | None) -> None:
        if place is None:
            return
        mission = "" if place == _HOME else self.missions[place - len(self.people)].name
        if any(each.meanings not in ((_WE,), (_ALL,)) for each in people):
            if any(each.meanings == (_ALL,) for each in people):
                self._doubt("it names both the whole team and some of it")
            people = [each for each in people if each.meanings != (_WE,)]
        for named in people:
            if not named.sure or len(named.meanings) > 1:
                self._doubt("a name is unclear")
            self.reading.orders += [Assignment(name, mission) for name in self._who(min(named.meanings))]

    def _who(self, meaning: int) -> list[str]:
        if meaning in (_ALL, _WE):
            return self.heroes
        if meaning == _REST:
            return self._rest()
        return self.people[:1] if meaning == _ME else self.people[meaning : meaning + 1]

    def _rest(self) -> list[str]:
        placed = {*self.sent, *dict(self.reading.orders)}
        return [hero for hero in self.heroes if hero not in placed]

    def _doubt(self, why: str, *, faint: bool = False) -> None:
        if not self.reading.doubt or (self.reading.faint and not faint):
            self.reading.doubt, self.reading.faint = why, faint
