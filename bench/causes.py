"""A new fee rate opens a difference for every payment of a day. They are grouped, and closed by one decision."""

import argparse
import csv
import json
import random
import subprocess
import tempfile
from pathlib import Path

from days import FIRST_DAY
from deployment import PROGRAM, Deployment
from measure import Cost, measuring

CHANNEL = ("--channel", "shop")
COLUMNS = ["kind", "merchant_ref", "channel_ref", "status", "amount", "currency", "time", "fee"]
JOURNAL = 'journal = { clearing = "1360", gain = "4830", loss = "6300" }\n'


def write_day(folder: Path, rows: int, settings: str) -> None:
    (folder / "reckon.toml").write_text(
        f'[channels.shop]\nformat = "mapped"\nsource = "{{date}}.csv"\n'
        f'start_date = {FIRST_DAY}\nrun_at = "never"\n{settings}'
    )
    dice = random.Random(1)
    with (folder / f"{FIRST_DAY}.csv").open("w") as theirs, (folder / "ours.csv").open("w") as ours:
        statement, records = csv.writer(theirs), csv.writer(ours)
        statement.writerow(COLUMNS)
        records.writerow(["payment_id", *COLUMNS])
        for n in range(rows):
            cents = dice.randrange(500, 200_000)
            payment = ["PAYMENT", f"M{n}", f"C{n}", "SUCCESS", f"{cents / 100:.2f}", "EUR", f"{FIRST_DAY}T12:00:00Z"]
            statement.writerow([*payment, f"{(cents * 10 + 500) // 1000 / 100:.2f}"])
            records.writerow([n, *payment, f"{(cents * 6 + 500) // 1000 / 100:.2f}"])


def signed_in(deployment: Deployment, *arguments: str) -> tuple[Cost, str]:
    command = [str(PROGRAM), *arguments, "--password-stdin", "--output", "json"]
    with measuring() as cost:
        done = subprocess.run(
            command, cwd=deployment.folder, input="a long enough password", capture_output=True, text=True, check=True
        )
    return cost, done.stdout


def approve(deployment: Deployment, rows: int) -> Cost:
    (request,) = json.loads(deployment.call("approvals", "--output", "json")[1])
    approval = ("approvals", "approve", str(request["id"]), "--digest", request["digest"], "--by", "checker")
    cost, result = signed_in(deployment, *approval)
    if json.loads(result)["decided"] != rows:
        raise RuntimeError(f"not all were decided: {result}")
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--journals", action="store_true")
    parser.add_argument("--only-causes", action="store_true")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "reckon-bench")
    options = parser.parse_args()

    with Deployment(options.folder / "causes", options.folder) as deployment:
        write_day(deployment.folder, options.rows, JOURNAL if options.journals else "")
        with deployment.servers_up():
            deployment.call("flows", "import", *CHANNEL, "ours.csv", "--covers", str(FIRST_DAY))
            deployment.call("run", *CHANNEL, "--date", str(FIRST_DAY), "--wait", "0s")
            cost, listing = deployment.call("causes", *CHANNEL, "--output", "json")
            (cause,) = json.loads(listing)
            print(f"causes: {cost.wall:.1f} s, {cost.peak_mib:.0f} MiB, for: {cause['cause']}", flush=True)
            if options.only_causes:
                return
            for name in ("clerk", "checker"):
                signed_in(deployment, "users", "add", name, "--role", "reviewer")
            decision = ("--cause", cause["id"], "--action", "ignore", "--reason", "the new rate", "--by", "clerk")
            print(f"the request: {signed_in(deployment, 'resolve', '--all', *CHANNEL, *decision)[0].wall:.1f} s")
            print(f"approving and applying it: {approve(deployment, options.rows).wall:.1f} s", flush=True)
            if options.journals:
                print(f"approving and publishing the journals: {approve(deployment, options.rows).wall:.1f} s")


if __name__ == "__main__":
    main()
