"""The shipped user units, with this machine's paths in them."""

import re
from pathlib import Path

from threadmod.errors import Problem
from threadmod.paths import shipped


def user_unit(program: Path, state: Path) -> str:
    return _filled("threadmod-user.service", f"{_quoted(program)} run", state)


def web_unit(program: Path, state: Path, port: int | None, proxy_host: str | None) -> str:
    options = (f" --port {port}" if port else "") + (f" --proxy-host {proxy_host}" if proxy_host else "")
    return _filled("threadmod-web-user.service", f"{_quoted(program)} review --web{options}", state)


def _filled(name: str, command: str, state: Path) -> str:
    unit = (shipped("systemd") / name).read_text(encoding="utf-8")
    settings = {"ExecStart": f"{command} --state {_quoted(state)}", "ReadWritePaths": _quoted(state)}
    return re.sub(r"(?m)^(ExecStart|ReadWritePaths)=.*$", lambda line: f"{line[1]}={settings[line[1]]}", unit)


def _quoted(path: Path) -> str:
    if re.search(r"""[\x00-\x1f"'\\$]""", str(path)):
        raise Problem(f"systemd cannot take a path with a quote, a backslash or a dollar sign in it: {path}")
    escaped = str(path).replace("%", "%%")
    return f'"{escaped}"' if " " in escaped else escaped
