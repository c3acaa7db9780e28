"""Backup and restore, as docs/deployment.md describes them."""

import shutil
import subprocess

from books import DAYS


def back_up(reckon, folder):
    folder.mkdir(parents=True, exist_ok=True)
    server = ["--no-defaults", f"--socket={reckon.database.socket}", "--user=root"]
    with (folder / "database.sql").open("wb") as dump:
        options = ["--single-transaction", "--hex-blob", "--skip-comments"]
        subprocess.run(["mariadb-dump", *server, *options, reckon.name], stdout=dump, check=True)
    shutil.copytree(reckon.folder / "data/files/raw", folder / "raw")


def restore(folder, socket, database, file_store):
    client = ["mariadb", "--no-defaults", f"--socket={socket}", "--user=root"]
    subprocess.run([*client, "-e", f"DROP DATABASE IF EXISTS {database}; CREATE DATABASE {database}"], check=True)
    with (folder / "database.sql").open("rb") as dump:
        subprocess.run([*client, database], stdin=dump, check=True)
    shutil.copytree(folder / "raw", file_store / "raw")


def results(reckon):
    """What must be the same after a restore or an upgrade."""
    kept = ("id", "type", "status", "merchant_ref", "channel_amount_minor", "internal_amount_minor")
    return {
        "differences": [{key: difference[key] for key in kept} for difference in reckon.diffs()],
        "totals": reckon.status()["totals"],
        "events": [event["event_key"] for event in reckon.json("events")],
        "suspended": sorted(s["merchant_ref"] for s in reckon.json("suspensions", "--channel", "wechat")),
        "raw_lines": DAYS[0] in reckon("diffs", "show", reckon.diff("one-fen-0")["id"]).stdout.partition("`")[2],
    }
