"""Reads Hedge turn posts with the daemon's own reader.

Each line of standard input is `{"post": BBCODE}`; each line of output is `{"orders": [...], "ask": BOOLEAN}`.
"""

import json
import sys

import msgspec

from threadmod.reading.markup import read_bbcode
from threadmod.rulesets.hedge.reading import read_turn


class Line(msgspec.Struct):
    post: str


def main() -> None:
    for number, line in enumerate(sys.stdin.buffer, 1):
        if not line.strip():
            continue
        try:
            post = msgspec.json.decode(line.decode("utf-8-sig"), type=Line).post
        except ValueError as error:
            sys.exit(f"line {number}: {error}")
        turn = read_turn(read_bbcode(post))
        print(json.dumps({"orders": msgspec.to_builtins(turn.orders), "ask": bool(turn.doubt)}), flush=True)


if __name__ == "__main__":
    main()
