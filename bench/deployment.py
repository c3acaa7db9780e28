"""Reckon on its embedded default, in a folder of its own."""

import collections
import contextlib
import csv
import dataclasses
import json
import os
import shutil
import subprocess
import time
from collections.abc import Iterator
from pathlib import Path

import pymysql

from days import FIRST_DAY, Day
from measure import Cost, measure_command

ROOT = Path(__file__).resolve().parents[1]
PROGRAM = ROOT / "build" / "reckon"


def embed_mysql() -> None:
    """In place of MariaDB, for all deployments from now on."""
    os.environ["PATH"] = f"{ROOT / '.tools/mysql/bin'}:{os.environ['PATH']}"


def require_planted(who: str, found: dict[str, int], day: Day) -> None:
    if found != day.planted:
        raise RuntimeError(f"{who} found {found}, but {day.planted} was planted")


def count_types(listing: str) -> dict[str, int]:
    return dict(collections.Counter(row["type"] for row in csv.DictReader(listing.splitlines())))


class Deployment:
    def __init__(self, folder: Path, bills: Path, more_settings: str = "") -> None:
        self.folder = folder
        shutil.rmtree(folder, ignore_errors=True)
        folder.mkdir(parents=True)
        (folder / "reckon.toml").write_text(
            f'[channels.wechat]\nformat = "wechat_trade"\nsource = {json.dumps(f"{bills}/{{date}}.csv")}\n'
            f"start_date = {FIRST_DAY}\n{more_settings}"
        )

    def __enter__(self) -> "Deployment":
        # The first start makes the servers' files, which no later day pays for.
        with self.servers_up():
            return self

    def __exit__(self, *error: object) -> None:
        shutil.rmtree(self.folder)

    def call(self, *arguments: str | Path, status: int = 0) -> tuple[Cost, str]:
        return measure_command([PROGRAM, *arguments], self.folder, status)

    def diff(self, day: Day) -> Cost:
        cost, listing = self.call("diff", "--statement", day.bill, "--internal", day.flows, "--output", "csv", status=1)
        require_planted("reckon diff", count_types(listing), day)
        return cost

    def import_flows(self, day: Day) -> Cost:
        return self.call("flows", "import", "--channel", "wechat", day.flows, "--covers", f"{day.date}..{day.date}")[0]

    def run(self, day: Day, has_records: bool = True) -> Cost:
        # The next day's records are not there to be waited for.
        cost, _ = self.call("run", "--channel", "wechat", "--date", day.date, "--wait", "0s")
        _, listing = self.call("diffs", "--channel", "wechat", "--date", day.date, "--output", "csv")
        require_planted(
            "reckon run", count_types(listing), day if has_records else dataclasses.replace(day, planted={})
        )
        return cost

    @contextlib.contextmanager
    def servers_up(self) -> Iterator[None]:
        """By a worker that takes none of the heavy stages."""
        log = self.folder / "worker.log"
        command: list[str | Path] = [PROGRAM, "worker", "--queues", "workflows"]
        with log.open("w") as output, subprocess.Popen(command, cwd=self.folder, stderr=output) as worker:
            try:
                while "ready" not in log.read_text():
                    if worker.poll() is not None:
                        raise RuntimeError(log.read_text())
                    time.sleep(0.05)
                yield
            finally:
                worker.terminate()

    def connect(self) -> "pymysql.Connection[pymysql.cursors.Cursor]":
        """While the servers are up."""
        socket = self.folder / "data/servers/mysql/mysql.sock"
        return pymysql.connect(unix_socket=str(socket), user="root", database="reckon", autocommit=True)
