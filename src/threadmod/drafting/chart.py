"""A game's votes as a picture: a panel for each day, a lane for each player, a bar for as long as a vote stood."""

import colorsys
import io
from collections.abc import Iterator, Mapping, Sequence

from PIL import Image, ImageDraw

from threadmod.drafting.voting_record import Day, Vote
from threadmod.fonts import font

_WIDTH, _MARGIN, _LANES_FROM = 1080, 24, 410
_TITLE, _HEADING, _LANE, _FOOT = 76, 36, 28, 34
_PAPER, _STRIPE, _INK, _FADED, _NOBODY = "#fbf9f4", "#f0ece2", "#26221c", "#6f6759", "#c9c5bc"


def vote_history(title: str, days: Sequence[Day], names: Mapping[int, str], roles: Mapping[int, str]) -> bytes:
    heights = [_HEADING + _LANE * len(day.players) + _FOOT for day in days]
    page = Image.new("RGB", (_WIDTH, _TITLE + sum(heights)), _PAPER)
    draw = ImageDraw.Draw(page)
    _write(draw, title, (_MARGIN, 30), 24, _WIDTH - 2 * _MARGIN)
    _write(draw, "Who voted for whom, in order. A bar has its target's colour.", (_MARGIN, 58), 13, _WIDTH, _FADED)
    for index, day in enumerate(days):
        _panel(draw, day, _TITLE + sum(heights[:index]), names, roles)
    saved = io.BytesIO()
    page.save(saved, "PNG")
    return saved.getvalue()


def _panel(draw: ImageDraw.ImageDraw, day: Day, top: int, names: Mapping[int, str], roles: Mapping[int, str]) -> None:
    right = _WIDTH - _MARGIN
    step = (right - _LANES_FROM - 100) / max(len(day.votes) - 1, 1)  # The last vote gets room for a name.
    edges = [_LANES_FROM + step * order for order in range(len(day.votes))] + [right - 3]
    _write(draw, day.name, (_MARGIN, top + _HEADING // 2), 17, right)
    for row, player in enumerate(day.players):
        y = top + _HEADING + row * _LANE
        middle = y + _LANE // 2
        draw.rectangle((_MARGIN, y, right, y + _LANE - 1), _PAPER if row % 2 else _STRIPE)
        draw.ellipse((_MARGIN + 6, middle - 7, _MARGIN + 20, middle + 7), _colour(player))
        _write(draw, names[player], (_MARGIN + 28, middle), 13, 125)
        _write(draw, roles.get(player, ""), (_MARGIN + 160, middle), 11, 220, _FADED)
        for target, start, end in _bars(day.votes, player):
            left, width = edges[start], max(edges[end] - edges[start] - 2, 1)
            draw.rounded_rectangle((left, y + 3, left + width, y + _LANE - 4), 4, _colour(target))
            _write(draw, names[target], (left + 6, middle), 12, width - 10)
    foot, free = top + _HEADING + _LANE * len(day.players), 0.0
    for edge, vote in zip(edges, day.votes, strict=False):
        if vote.post is not None and edge >= free:
            draw.line((edge, foot, edge, foot + 16), _FADED)
            _write(draw, f"#{vote.post}", (edge + 4, foot + 12), 10, 60, _FADED)
            free = edge + 56


def _bars(votes: Sequence[Vote], player: int) -> Iterator[tuple[int, int, int]]:
    """Each target that the player held, with the places in the day's order at which that began and ended."""
    changes: list[tuple[int, int | None]] = []
    for order, vote in enumerate(votes):
        if vote.voter == player and (not changes or changes[-1][1] != vote.target):
            changes.append((order, vote.target))
    for (start, target), (end, _) in zip(changes, [*changes[1:], (len(votes), None)], strict=False):
        if target is not None:
            yield target, start, end


def _colour(player: int) -> str | tuple[int, ...]:
    """Hues a golden angle apart, so that neighbours differ however many play, and all pale enough to write on."""
    if player < 0:
        return _NOBODY
    shade = colorsys.hls_to_rgb((0.58 + player * 0.382) % 1, (0.76, 0.66, 0.84)[player // 5 % 3], 0.62)
    return tuple(round(255 * part) for part in shade)


def _write(
    draw: ImageDraw.ImageDraw, text: str, at: tuple[float, float], size: int, room: float, colour: str = _INK
) -> None:
    """Shortened to fit, or left out."""
    shown = text = " ".join(text.split())[:120]
    while text and font(size).getlength(shown) > room:
        text = text[:-1]
        shown = f"{text.rstrip()}…"
    if text:
        draw.text(at, shown, colour, font(size), "lm")
