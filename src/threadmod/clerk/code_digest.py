"""Telling that threadmod or a plug-in has changed. A version number would miss a pull into a checkout."""

import hashlib
import sys
from functools import cache
from pathlib import Path

import threadmod
from threadmod.clerk.game import Game


def of(game: Game) -> str:
    return _digest(game.file.rules.start.__module__)


@cache
def _digest(rules_module: str) -> str:
    digest = hashlib.sha256()
    for name in dict.fromkeys([threadmod.__name__, rules_module.partition(".")[0]]):
        module = sys.modules[name]
        files = [file for folder in getattr(module, "__path__", ()) for file in Path(folder).rglob("*")]
        for file in sorted(files or [Path(module.__file__ or "")]):
            if file.suffix in (".py", ".toml"):
                digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
