"""Where shipped data and the moderator's state live, in a checkout and in an installed copy."""

import os
from pathlib import Path

_PACKAGE = Path(__file__).parent
_INSTALLED = (_PACKAGE / "_data").is_dir()
_DATA = _PACKAGE / "_data" if _INSTALLED else _PACKAGE.parent.parent


def shipped(folder: str) -> Path:
    """One of `templates`, `sites`, `systemd` and `examples`."""
    return _DATA / folder


def default_state() -> Path:
    if not _INSTALLED:
        return _DATA / "state"
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "threadmod"
