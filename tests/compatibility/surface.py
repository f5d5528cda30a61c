"""The names that a script, a game file or a plug-in can lean on, each as one line of text.

python -m tests.compatibility.surface > tests/compatibility/released-surface.txt    with the release's Python
"""

import inspect
import json
import tempfile
from importlib import import_module
from pathlib import Path

import click
import httpx
import msgspec
from click.testing import CliRunner

from tests.daemon.town import day_one
from tests.rig import Rig
from threadmod import cli, engine, testing
from threadmod.desk import rulings
from threadmod.forums import errors, model, session
from threadmod.gamefile import Settings
from threadmod.sites import Site

RULESETS = ("mafia", "jk9", "role_madness", "karma", "lists", "cards", "spheres", "hedge", "heroes", "card_table")
NIGHT = 'ruleset = "jk9"\nplayers = { Ann = "Tracker", Bob = "Goon", Cy = "Vanilla" }\nmessages = { Bob = "kill cy" }'


def flags(command=cli.threadmod, path="threadmod"):
    context = click.Context(command)
    yield path
    for position in range(sum(isinstance(each, click.Argument) for each in command.params)):
        yield f"{path} takes argument {position + 1}"
    for option in (each for each in command.params if isinstance(each, click.Option)):
        for name in (*option.opts, *option.secondary_opts):
            yield f"{path} {name}" + " VALUE" * (not option.is_flag)
            yield from (f"{path} {name} {choice}" for choice in getattr(option.type, "choices", ()))
    for name in command.list_commands(context) if isinstance(command, click.Group) else ():
        yield from flags(command.get_command(context, name), f"{path} {name}")


def file_keys():
    yield from _keys(msgspec.inspect.type_info(Settings), "game file:")
    yield from _keys(msgspec.inspect.type_info(Site), "site profile:")
    for package in RULESETS:
        rules = import_module(f"threadmod.rulesets.{package}").RULES
        yield f"threadmod.rulesets.{package}.RULES is {rules.name}"
        yield from _keys(msgspec.inspect.type_info(rules.options), f"{rules.name} rules:")
        yield from (f"{rules.name} ruling: {usage.split()[0]}" for usage in rules.rulings)


def _keys(shape, path):
    for field in getattr(shape, "fields", ()):
        yield f"{path} {field.encode_name}"
        if path.count(" ") < 6:
            yield from _keys(field.type, f"{path} {field.encode_name}")
    yield from (f"{path} = {value}" for value in getattr(shape, "values", ()))
    inner = [getattr(shape, name) for name in ("type", "item_type", "value_type") if hasattr(shape, name)]
    for each in (*inner, *getattr(shape, "types", ())):
        yield from _keys(each, path)


def python_names():
    offered = {f"engine.{name}": getattr(engine, name) for name in engine.__all__}
    offered |= {"testing.Game": testing.Game, "forums.session.Session": session.Session}
    for module in (model, errors):
        own = {name: each for name, each in vars(module).items() if inspect.isclass(each) and name[0] != "_"}
        prefix = module.__name__.removeprefix("threadmod.")
        offered |= {f"{prefix}.{name}": each for name, each in own.items() if each.__module__.startswith("threadmod")}
    for path, thing in offered.items():
        yield path
        if inspect.isclass(thing) and thing.__module__.startswith("threadmod") and not issubclass(thing, Exception):
            yield from _parameters(thing, path)
            for name in (name for name in dir(thing) if name[0] != "_"):
                yield f"{path}.{name}"
                if inspect.isfunction(method := getattr(thing, name)):
                    yield from _parameters(method, f"{path}.{name}")


def _parameters(function, path):
    for position, each in enumerate(inspect.signature(function).parameters.values()):
        yield f"{path}({each.name})"
        yield from [f"{path}({each.name}) is at {position}"] * (each.kind is not each.KEYWORD_ONLY)
        yield from [f"{path}({each.name}) is optional"] * (each.default is not each.empty)


def json_keys():
    with tempfile.TemporaryDirectory() as folder, Rig(Path(folder)) as rig:
        day_one(rig).vote("Ann", "Bob")
        rig.vote("Bob", "Vote: the quiet one")
        rig.pm("Dee", "Hello?")
        rig.poll()
        rig.rule("count")
        yield from (f"ruling: {usage.split()[0]}" for usage in rulings.usages(rig.game))
        page, night, state = Path(folder) / "page.html", Path(folder) / "night.toml", ("--state", rig.stage.state)
        page.write_bytes(httpx.get(rig.game.link("topic", topic=rig.game.topic), trust_env=False).content)
        night.write_text(NIGHT)
        for command, more in {
            "status": ("--secrets", *state),
            "log": state,
            "review": state,
            "posts": (page, "--site", "bay12"),
            "count": (page, "--site", "bay12", "--players", "Ann,Bob,Cy"),
            "resolve": (night,),
            "hedge odds": ("--attackers", 2, "--defenders", 1, "--enemy", "lord"),
            "cards pack": ("standard", "--count", 1, "--seed", 1),
        }.items():
            run = CliRunner().invoke(cli.threadmod, [*command.split(), *map(str, more), "--json"])
            assert run.exit_code == 0, (command, run.exception, run.output)
            yield from _json_keys(json.loads(run.stdout), f"{command} --json:")


def _json_keys(value, path):
    if isinstance(value, dict):
        for key, each in value.items():
            yield f"{path} {key}" + f" is {type(each).__name__}" * (each is not None)
            yield from _json_keys(each, f"{path} {key}")
    for each in value if isinstance(value, list) else ():
        yield from _json_keys(each, path)


def surface():
    return {*flags(), *file_keys(), *python_names(), *json_keys()}


if __name__ == "__main__":
    print("\n".join(sorted(surface())))
