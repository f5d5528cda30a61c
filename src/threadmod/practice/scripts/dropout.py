"""A script in which a player vanishes. It takes the passing of hours, so only a `Performance` acts it out."""

from dataclasses import dataclass

from threadmod.practice.scripts import Script


@dataclass(frozen=True, kw_only=True)
class ScriptWithDropout(Script):
    """The last player is silent in the first phase of talk, if that is long enough for a prod to go unanswered."""

    newcomer: str
    small_talk: tuple[str, ...]  # What the others say meanwhile, of `{name}`.
