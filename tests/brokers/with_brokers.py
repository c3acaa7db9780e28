"""Runs a test program, and serves its requests to the brokers of tests/system/brokers.py, started when first needed.

A request is a line such as `kafka create_topic orders 3`; an argument that reads as JSON is taken as JSON.
The answer has a line for each result, and then "." or "!" and an error.
"""

import dataclasses
import importlib
import json
import os
import socket
import subprocess
import sys
from contextlib import ExitStack
from functools import cache
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "system"))
brokers = importlib.import_module("brokers")

STARTERS = {"kafka": brokers.kafka, "rocketmq": lambda: brokers.rocketmq(keys=("reckon", "test-secret"))}


def parse(word: str) -> object:
    try:
        return json.loads(word)
    except ValueError:
        return word


def lines_of(result: object) -> list[str]:
    if isinstance(result, list):
        return [" ".join(map(str, dataclasses.astuple(item))) for item in result]
    return [] if result is None else [str(result)]


def main() -> int:
    ours, theirs = socket.socketpair()
    environment = {**os.environ, "RECKON_BROKERS_FD": str(theirs.fileno())}
    with ExitStack() as stack, subprocess.Popen(sys.argv[1:], env=environment, pass_fds=[theirs.fileno()]) as program:
        theirs.close()
        broker = cache(lambda name: stack.enter_context(STARTERS[name]()))
        for request in ours.makefile(encoding="utf-8"):
            name, member, *arguments = request.split()
            try:
                found = getattr(broker(name), member)
                answer = [*lines_of(found(*map(parse, arguments)) if callable(found) else found), "."]
            except (RuntimeError, OSError, subprocess.SubprocessError) as error:
                answer = [f"!{error!r}"]
            ours.sendall("".join(f"{line}\n" for line in answer).encode())
    return program.returncode


if __name__ == "__main__":
    sys.exit(main())
