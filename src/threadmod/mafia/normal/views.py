"""A role as templates/daynight/powers.j2 and wincon.j2 describe it."""

from typing import Any

from msgspec.structs import asdict

from threadmod.engine import MODERATOR, Event
from threadmod.mafia.roles import Role, split_trait
from threadmod.mafia.village.options import VillageOptions


def role_view(role: Role, options: VillageOptions) -> dict[str, Any]:
    """It holds nothing of any other player, so a flip may show it."""
    limited = [(trait, limit) for trait, limit in map(split_trait, role.traits) if trait != limit.name]
    return {
        "role": role.spoken_title,
        "side": role.side,
        "flavour": role.flavour,
        "abilities": [asdict(ability) for ability in role.abilities],
        "traits": role.traits,
        "limited": [asdict(limit) | {"trait": trait} for trait, limit in limited],
        "vests": role.vests,
        "perks": [asdict(perk) for perk in role.perks],
        "backups": [role_view(each, options) | {"role": each.name, "kind": each.kinds[-1]} for each in role.backups],
        "backup_shots": role.backup_shots,
        "enables": role.enables,
        "immune_to": role.immune_to,
        "wincon": role.wincon,
        "normal": options.is_normal,
        "day_talk": options.day_talk,
        "act_and_kill": options.act_and_kill and "one action" not in role.traits,
        "blocked_are_seen": options.blocked_are_seen,
        "endgame": options.endgame,
        "split_votes": options.split_votes,
    }


def explained(role: Role, options: VillageOptions) -> Event:
    """For the moderator to proofread."""
    view = role_view(role, options) | {"chats": role.all_chats, "informed": role.informed}
    return Event("notice", MODERATOR, role.spoken_title, "daynight/explained", view)
