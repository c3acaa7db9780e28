#!/usr/bin/env python3
"""Times a ledger that is posted row by row: its import, its tie, the month's close, and `verify` of that bundle.

The channel has one payment a day for the sum of that day's postings, so that the ledger is all that takes time.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path

from measure import measure_command

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "reckon"
BUDGET_MIB = 1024
DAYS = ("2026-08-29", "2026-08-30", "2026-08-31")
COVERS = ("--covers", f"{DAYS[0]}..{DAYS[-1]}")
ON_CARDS = ("--channel", "cards")
RECORDS = "payment_id,kind,merchant_ref,status,amount_minor,currency,time"
SETTINGS = f"""
[channels.cards]
format = "mapped"
source = "{{date}}.csv"
timezone = "UTC"
start_date = {DAYS[0]}
run_at = "never"
opening_balance = {{ EUR = "0.00" }}

[channels.cards.ledger]
columns = {{ date = "Date", amount = "Amount", payment_id = "Entry", merchant_ref = "Reference", text = "Memo" }}
constants = {{ currency = "EUR" }}
"""


def write_files(folder: Path, postings: int) -> None:
    sums = dict.fromkeys(DAYS, 0)
    with (folder / "ledger.csv").open("w") as ledger:
        ledger.write("Date,Entry,Amount,Reference,Memo\n")
        for n in range(postings):
            day, cents = DAYS[n * len(DAYS) // postings], 100 + n * 7919 % 49_999
            sums[day] += cents
            ledger.write(
                f"{day},JE-{n:08},{cents // 100}.{cents % 100:02},ORDER-2026-{n:09},Card sale to customer {n}\n"
            )
    rows = {day: f"P{day},PAYMENT,M{day},SUCCESS,{cents},EUR,{day} 12:00:00\n" for day, cents in sums.items()}
    for day, row in rows.items():
        (folder / f"{day}.csv").write_text(f"{RECORDS}\n{row}")
    (folder / "ours.csv").write_text(f"{RECORDS}\n{''.join(rows.values())}")
    (folder / "reckon.toml").write_text(SETTINGS)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--postings", type=int, default=1_000_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_files(folder, options.postings)
        measure_command([PROGRAM, "flows", "import", *ON_CARDS, "ours.csv", *COVERS], folder)
        for day in DAYS:
            measure_command([PROGRAM, "run", *ON_CARDS, "--date", day, "--wait", "0s"], folder)
        steps = {
            "ledger import": (*ON_CARDS, "ledger.csv", *COVERS),
            "ledger tie": ON_CARDS,
            "close": ("--month", "2026-08", "--bundle", "august.zip"),
            "verify": ("august.zip",),
        }
        print("The processor's time includes the embedded servers and their start. The memory does not.")
        for command, arguments in steps.items():
            cost, output = measure_command([PROGRAM, *command.split(), *arguments, "--output", "json"], folder)
            print(f"{command}: {cost.wall:.1f} s, {cost.cpu:.1f} s of CPU, {cost.peak_mib:.0f} MiB at the peak")
            if command == "ledger tie" and json.loads(output)["items"]:
                sys.exit(f"the ledger should tie, but: {output}")
            if cost.peak_mib > BUDGET_MIB:
                sys.exit(f"over the budget of {BUDGET_MIB} MiB")


if __name__ == "__main__":
    main()
