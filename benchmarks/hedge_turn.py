"""Time a Hedge Lords turn for 12 lords in mid-game: read the posts, play, draft the report and draw the map."""

import random
import sys
import time

from threadmod.engine import Scene, TextFile
from threadmod.rulesets.hedge import RULES
from threadmod.rulesets.hedge.script import SCRIPT
from threadmod.rulesets.hedge.tables import load_tables
from threadmod.testing import Game

LIMIT_SECONDS = 2
TURNS = 8
CASTLES = ("A15", "C13", "C15", "E14", "G13", "H15", "J13", "K15", "M13", "N15", "P13", "Q15")
TWELFTH = TextFile("tables", "[backgrounds]\nMerchant = { gets = { gold = 3 } }")


def main() -> None:
    game, rng = Game(RULES, options={"tables": TWELFTH}), random.Random(1)
    backgrounds = load_tables(TWELFTH.text).backgrounds
    for castle, (name, background) in zip(CASTLES, backgrounds.items(), strict=True):
        features = "Mustering Yard, Marketplace, Barracks" + ", Moat" * background.features
        sheet = f"Background: {name}\nCastle Name: Keep {castle}\nCastle Location: {castle}\nFeatures: {features}"
        player = name.split()[-1]
        game.post(player, f"Marquess {player}\n{sheet}\nBorder Colour: Red\nEquipment: 2 bows")
    timings = []
    for turn in range(TURNS + 1):
        posts = [act for act in SCRIPT.acts(Scene(game.phase, rng)) if turn and hasattr(act, "author")]
        began = time.perf_counter()
        for post in posts:
            game.post(post.author, post.bbcode)
        while not game.close():
            question = next(question for question in game.questions if question.holds)
            game.answer(question, SCRIPT.answer(question))
            began = time.perf_counter()  # Closing reads every post again, so this still times a whole turn.
        timings.append(time.perf_counter() - began)
    report = game.drafts[-1]
    print(f"{len(game.state.lords)} lords, slowest of {TURNS} turns: {max(timings[1:]):.2f} s")
    print(f"last report: {len(report.text):,} characters, map {len(report.event.image.png):,} bytes")
    sys.exit(max(timings[1:]) >= LIMIT_SECONDS)


if __name__ == "__main__":
    main()
