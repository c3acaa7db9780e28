"""Runs clang-tidy on source files in parallel, and not again on one that passed with the very same inputs."""

import argparse
import functools
import hashlib
import json
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build/lint"
PASSED = BUILD / "tidy-passed"
# The compile commands are GCC's, with warning options that Clang does not know. And Clang blames us for the deprecated
# call inside libstdc++'s own stable_sort; the build still refuses any of ours.
FLAGS = ["-Werror", "-Wno-unknown-warning-option", "-Wno-deprecated-declarations"]
COMMON_HEADERS = ROOT / "cmake/common_headers.h"
PRECOMPILED = BUILD / "common_headers.pch"
# Clang refuses a precompiled header unless it was made with the same language flags as the file.
LANGUAGE = ["-std=c++20", "-O2", "-pthread", "-DNDEBUG", "-DFMT_SHARED"]
EXTRA = [*FLAGS, *LANGUAGE, "-include-pch", str(PRECOMPILED)]
TIDY = ["clang-tidy-22", "-p", str(BUILD), "--quiet", *(f"--extra-arg={flag}" for flag in EXTRA)]


def output_of(command: list[str], folder: Path | str = ROOT) -> str:
    return subprocess.run(command, cwd=folder, check=True, stdout=subprocess.PIPE, text=True).stdout


def make_generated_files() -> None:
    targets = (line.rpartition(": ") for line in output_of(["ninja", "-t", "targets", "all"], BUILD).splitlines())
    generated = [
        name
        for name, _, rule in targets
        if rule == "CUSTOM_COMMAND" and name.endswith((".h", ".inc")) and not name.startswith("/")
    ]
    if generated:
        subprocess.run(["ninja", "--quiet", *generated], cwd=BUILD, check=True)


def precompile_common_headers() -> None:
    options = [*LANGUAGE, "-fpch-instantiate-templates", "-x", "c++-header"]
    subprocess.run(["clang++-22", *options, str(COMMON_HEADERS), "-o", str(PRECOMPILED)], check=True)


@functools.cache
def digest_of(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()


def fingerprint(entry: dict[str, str], tidy_version: str) -> str:
    """Covers all that a verdict depends on: the checks, the flags, the file and everything that it includes."""
    command = shlex.split(entry["command"])
    output = command.index("-o")
    rule = output_of([*command[:output], *command[output + 2 :], "-M"], entry["directory"])
    inputs = [Path(entry["directory"], name) for name in shlex.split(rule.replace("\\\n", " "))[1:]]
    digests = [digest_of(path) for path in [ROOT / ".clang-tidy", COMMON_HEADERS, *inputs]]
    return hashlib.sha256(repr([TIDY, tidy_version, command, digests]).encode()).hexdigest()


def passes(source: Path, entry: dict[str, str] | None, tidy_version: str) -> bool:
    if entry is None:
        print(f"{source}: no CMake target builds this file", flush=True)
        return False
    try:
        stamp = PASSED / fingerprint(entry, tidy_version)
    except subprocess.CalledProcessError:
        return False  # The compiler has said why.
    if stamp.exists():
        return True
    result = subprocess.run([*TIDY, source], check=False, capture_output=True, text=True)
    if result.returncode != 0:
        print(result.stdout + result.stderr, end="", flush=True)
        return False
    stamp.touch()
    return True


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--jobs", type=int, required=True)
    parser.add_argument("sources", type=Path, nargs="+")
    arguments = parser.parse_args()

    make_generated_files()
    precompile_common_headers()
    PASSED.mkdir(exist_ok=True)
    entries = {Path(e["file"]).resolve(): e for e in json.loads((BUILD / "compile_commands.json").read_text())}
    version = output_of([TIDY[0], "--version"])
    # Large files go first, so that no core waits for one of them at the end.
    sources = sorted(arguments.sources, key=lambda source: -source.stat().st_size)
    with ThreadPoolExecutor(arguments.jobs) as pool:
        verdicts = list(pool.map(lambda source: passes(source, entries.get(source.resolve()), version), sources))
    print(f"clang-tidy: {sum(verdicts)} of {len(verdicts)} files pass")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
