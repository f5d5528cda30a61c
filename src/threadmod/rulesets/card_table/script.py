"""Players who build decks and play whatever they hold, roll dice, and wear down each other's life."""

from collections.abc import Iterator

from threadmod.engine import Act, Rules, Says, Scene, Script, Writes
from threadmod.rulesets.card_table.state import CardTable

_LAST_TURN = 8


def _acts(scene: Scene) -> Iterator[Act]:
    state: CardTable = scene.phase.state
    if not state.seats:
        yield from (Writes(scene.name(slot), _deck_list(scene, state)) for slot in scene.phase.roster.slots)
        return
    player = scene.name(state.order[0])
    if state.turn > _LAST_TURN:
        healthiest = max(state.order, key=lambda slot: state.seats[slot].counters.get("life", 0))
        yield Rules("win", (scene.name(healthiest),))
    elif state.part == 2 and scene.phase.options.dice and state.turn % 3 == 0:
        yield Says(player, scene.rng.choice(("Rolling 2d6.", "I flip a coin")))
    elif state.part == 1:
        yield Says(player, scene.rng.choice(("Draw.", "I'll draw a card", "[b]drawing for turn[/b]")))
    else:
        yield from _main_phase(scene, state, player)


def _deck_list(scene: Scene, state: CardTable) -> str:
    names = scene.rng.sample([card.name for card in state.cards if not card.token and "ILLEGAL" not in card.tags], 6)
    lines = [scene.rng.choice(("{n}x {name}", "{name} x{n}", "{n} {name}")).format(n=3, name=name) for name in names]
    return "Here's my deck:\n" + "\n".join(lines).lower()


def _main_phase(scene: Scene, state: CardTable, player: str) -> Iterator[Act]:
    rng, cards = scene.rng, {card.id: card for card in state.cards}
    hand = [cards[piece.card].name for piece in state.seats[state.order[0]].hand]
    rival = scene.name(state.order[-1])
    if hand:
        yield Says(player, rng.choice(("I play {}.", "[b]Play {}[/b]", "ok, casting {}")).format(rng.choice(hand)))
        yield Says(rival, rng.choice(("Ouch.", "Nice play!", "I should have seen that coming.")))
        if scene.phase.options.counter_posts == "ignore":
            yield Rules("counter", (rival, "life", f"-{rng.randint(1, 2)}"))
        else:
            yield Says(player, f"{rival} takes {rng.randint(1, 2)} damage.")
    token = rng.choice([card.name for card in state.cards if card.token])
    yield Says(player, rng.choice((f"Make two {token} tokens, then end my turn.", "End turn", "That's all for me.")))


SCRIPT = Script(_acts)
