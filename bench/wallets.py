#!/usr/bin/env python3
"""Times a wallet check of one million accounts with ten million entries, against a budget of 30 s and 1 GiB.

The entries come in no order of account, and some faults are planted: a run that finds anything else fails.
"""

import argparse
import csv
import sys
import tempfile
from pathlib import Path

from measure import Cost, measure_command

PROGRAM = Path(__file__).resolve().parents[1] / "build" / "reckon"
BUDGET_SECONDS, BUDGET_MIB = 30, 1024
DAY = "2026-03-01"
PARTS = ("available", "frozen", "pending", "total")
FAULT_EVERY = 10_000
# A prime, so that stepping by it visits every account.
STRIDE = 7_368_787


def write_files(folder: Path, accounts: int, entries: int, hot_share: int) -> set[str]:
    """Returns the accounts that do not balance."""
    moved, frozen = [0] * accounts, [0] * accounts
    with (folder / f"ledger-{DAY}.csv").open("w") as ledger:
        ledger.write(f"request_no,account_no,{','.join(f'delta_{part}' for part in PARTS)},time\n")
        for n in range(entries):
            account = 0 if n % 100 < hot_share else n * STRIDE % accounts
            amount = n % 19_997 - 9_000
            moved[account] += amount
            frozen[account] += 5
            ledger.write(f"REQ{n * STRIDE:017},W{account:011},{amount - 5},5,0,{amount},{DAY}T12:00:00\n")
    with (folder / f"accounts-{DAY}.csv").open("w") as listed:
        listed.write(f"account_no,currency,{','.join(f'{end}_{p}' for end in ('opening', 'closing') for p in PARTS)}\n")
        for n in range(accounts):
            total = 500_000 + moved[n] + (n % FAULT_EVERY == 1)
            listed.write(f"W{n:011},CNY,500000,0,0,500000,{total - frozen[n]},{frozen[n]},0,{total}\n")
    return {f"W{n:011}" for n in range(1, accounts, FAULT_EVERY)}


def report(label: str, cost: Cost) -> None:
    print(f"{label}: {cost.wall:.1f} s, {cost.peak_mib:.0f} MiB at the peak")


def require_planted(listing: str, column: str, planted: set[str]) -> None:
    found = sorted((row[column], row["type"]) for row in csv.DictReader(listing.splitlines()))
    if found != sorted((account, "ACCOUNT_NOT_BALANCED") for account in planted):
        sys.exit(f"the {len(found)} findings are not the {len(planted)} that were planted")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--accounts", type=int, default=1_000_000)
    parser.add_argument("--entries", type=int, default=10_000_000)
    parser.add_argument("--hot-share", type=int, default=0, metavar="PERCENT", help="of the entries, on one account")
    parser.add_argument("--workflow", action="store_true", help="also time `reckon run`, on embedded servers")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        planted = write_files(folder, options.accounts, options.entries, options.hot_share)
        reckon = [str(PROGRAM), "--output", "csv"]
        files = ["--accounts", f"accounts-{DAY}.csv", "--ledger", f"ledger-{DAY}.csv"]
        cost, listing = measure_command([*reckon, "balances", *files], folder, status=1)
        report("reckon balances", cost)
        require_planted(listing, "account_no", planted)
        if options.workflow:
            (folder / "reckon.toml").write_text(
                f'[wallets.main]\ntimezone = "UTC"\nstart_date = {DAY}\n'
                'accounts = "accounts-{date}.csv"\nledger = "ledger-{date}.csv"\n'
            )
            run, _ = measure_command([*reckon, "run", "--channel", "main", "--date", DAY], folder)
            report("reckon run, with the servers' start but not their memory", run)
            _, listing = measure_command([*reckon, "diffs", "--channel", "main"], folder)
            require_planted(listing, "merchant_ref", planted)
    if cost.wall > BUDGET_SECONDS or cost.peak_mib > BUDGET_MIB:
        sys.exit(f"over the budget of {BUDGET_SECONDS} s and {BUDGET_MIB} MiB")


if __name__ == "__main__":
    main()
