"""Where programs written for `Game.play_out` have always found its types. They belong to `threadmod.engine`."""

from threadmod.engine import Act, Rules, Says, Scene, Script, Writes

__all__ = ["Act", "Rules", "Says", "Scene", "Script", "Writes"]
