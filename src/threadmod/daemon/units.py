"""The shipped user unit, with this machine's paths in it."""

import re
from pathlib import Path

from threadmod.errors import Problem
from threadmod.paths import shipped


def user_unit(program: Path, state: Path) -> str:
    unit = (shipped("systemd") / "threadmod-user.service").read_text(encoding="utf-8")
    settings = {"ExecStart": f"{_quoted(program)} run --state {_quoted(state)}", "ReadWritePaths": _quoted(state)}
    return re.sub(r"(?m)^(ExecStart|ReadWritePaths)=.*$", lambda line: f"{line[1]}={settings[line[1]]}", unit)


def _quoted(path: Path) -> str:
    if re.search(r"""[\x00-\x1f"'\\$]""", str(path)):
        raise Problem(f"systemd cannot take a path with a quote, a backslash or a dollar sign in it: {path}")
    escaped = str(path).replace("%", "%%")
    return f'"{escaped}"' if " " in escaped else escaped
