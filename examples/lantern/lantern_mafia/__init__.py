"""Mafia with one new role. The Lamplighter lights a player's door, and learns how many came to it but not who."""

from pathlib import Path

from threadmod.mafia import Ability, Action, Effect, OpenOptions, Report, Resolution, RoleEntry, VillagePhase, rule_set

HERE = Path(__file__).parent


def count_visitors(night: Resolution, action: Action) -> None:
    door = action.targets[0]  # Where the action landed, after any swap or redirection.
    visitors = {other.actor for other in night.actions if door in night.visited(other)} - {action.actor}
    night.trace.append(f"{night.name(action.actor)} lights {night.name(door)}'s door, and counts {len(visitors)}.")
    # The result names the player who was aimed at, so that it gives no swap away.
    night.reports.append(
        Report(to=action.actor, kind="visitors", about=action.submitted[0], finding=str(len(visitors)))
    )


LIGHT = Ability(
    name="light",
    effects=("count_visitors",),
    verbs=("lamp", "light up"),
    text="Each night you may light another player's door, and learn how many others targeted them.",
)


class LanternOptions(OpenOptions):
    """The game file's `[rules]`: every key of `mafia`, with one more role to list under `roles`."""

    new_roles = {"Lamplighter": RoleEntry(abilities=(LIGHT,))}
    new_effects = {"count_visitors": Effect(apply=count_visitors, reports=True, ranks_with="watch")}

    def usual_setup(self, players: int) -> list[str]:
        return [*super().usual_setup(players), "Lamplighter"]


class LanternRules(VillagePhase):
    """What is set here holds in every phase."""

    opening_template = "lantern/opening"
    result_template = "lantern/result"


RULES = rule_set(
    "lantern", LanternOptions, rules=LanternRules, templates=HERE / "templates", example=HERE / "game.toml"
)
