"""Where shipped data and the moderator's state live, in a checkout and in an installed copy."""

import os
from importlib import resources
from pathlib import Path

_PACKAGE = Path(__file__).parent
_INSTALLED = (_PACKAGE / "_data").is_dir()
_DATA = _PACKAGE / "_data" if _INSTALLED else _PACKAGE.parent.parent


def shipped(folder: str) -> Path:
    """One of `templates`, `sites`, `systemd` and `examples`."""
    return _DATA / folder


def packaged(package: str, name: str) -> str:
    """The text of a data file that lies beside a package's code."""
    return resources.files(package).joinpath(name).read_text(encoding="utf-8")


def default_state() -> Path:
    if not _INSTALLED:
        return _DATA / "state"
    return Path(os.environ.get("XDG_STATE_HOME") or Path.home() / ".local/state") / "threadmod"
