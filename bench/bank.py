"""How the time to match payouts with a bank's entries grows with their number. It must stay near linear."""

import argparse
import collections
import csv
import datetime
import tempfile
from collections.abc import Callable
from pathlib import Path

from days import FIRST_DAY
from deployment import Deployment

SETTINGS = f"""
[channels.shop]
format = "mapped"
source = "payouts/{{date}}.csv"
start_date = {FIRST_DAY}
mapping.settlement_only = ["PAYOUT"]
settlement = {{ bank = "main", group_by = "none" }}

[banks.main]
format = "mt940"
account = "1"
"""


def distinct(number: int) -> int:
    return 100_000 + number


# For the payout of each number: its cents, the cents and text of its entry, and the state that it must end in.
Case = Callable[[int], tuple[int, int, str, str]]
CASES: dict[str, Case] = {
    "by reference": lambda n: (5000, 5000, f"PAYOUT TX{n:08}XT", "RECEIVED"),
    "by amount": lambda n: (distinct(n), distinct(n), "PAYOUT", "RECEIVED"),
    # Every entry suits every payout.
    "all amounts equal": lambda n: (5000, 5000, "PAYOUT", "AMBIGUOUS"),
    # Every sum of neighbours is tried, and in vain.
    "none arrives": lambda n: (2 * distinct(n), 4 * distinct(n) + 1, "PAYOUT", "NOT_RECEIVED"),
}


def write_files(folder: Path, case: Case, count: int) -> None:
    day = FIRST_DAY
    payouts = ["kind,merchant_ref,channel_ref,status,amount_minor,currency,time"]
    bank = [":20:1", ":25:1", ":28C:1", f":60F:C{day:%y%m%d}EUR0,"]
    total = 0
    for number in range(count):
        sent, booked, text, _ = case(number)
        payouts.append(f"PAYOUT,,TX{number:08}XT,SUCCESS,{sent},EUR,{day} 12:00:00")
        bank += [f":61:{day:%y%m%d}C{booked // 100},{booked % 100:02}NTRFNONREF//B{number}", f":86:{text}"]
        total += booked
    bank.append(f":62F:C{day + datetime.timedelta(14):%y%m%d}EUR{total // 100},{total % 100:02}")
    (folder / "payouts").mkdir()
    (folder / "payouts" / f"{day}.csv").write_text("\n".join(payouts) + "\n")
    (folder / "bank.sta").write_text("\n".join(bank) + "\n")


def measure(folder: Path, case: Case, count: int) -> str:
    with Deployment(folder, folder, SETTINGS) as reckon, reckon.servers_up():
        write_files(folder, case, count)
        reckon.call("run", "--channel", "shop", "--date", str(FIRST_DAY), "--wait", "0s")
        cost, _ = reckon.call("bank", "import", "--bank", "main", "bank.sta")
        _, listing = reckon.call("payouts", "--channel", "shop", "--output", "csv")
    states = collections.Counter(row["state"] for row in csv.DictReader(listing.splitlines()))
    if states != {case(0)[3]: count}:
        raise RuntimeError(f"the payouts ended as {states}")
    return f"{cost.wall:.1f} s, {cost.peak_mib:.0f} MiB"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--payouts", type=int, nargs="+", default=[10_000, 20_000, 40_000])
    counts = parser.parse_args().payouts
    print("| `bank import`, with matching | " + " | ".join(f"{count:,} payouts" for count in counts) + " |")
    print("|---" * (len(counts) + 1) + "|")
    with tempfile.TemporaryDirectory() as scratch:
        for name, case in CASES.items():
            print(
                f"| {name} | " + " | ".join(measure(Path(scratch) / "run", case, n) for n in counts) + " |", flush=True
            )


if __name__ == "__main__":
    main()
