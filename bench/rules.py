"""Times `diff`, or a day's run, on files in which the key matches nothing, so that all goes to the rules."""

import argparse
import collections
import json
import random
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from deployment import PROGRAM
from measure import Cost, measure_command

LIST_PRICES = (999, 2500, 7900, 14900)
STEMS = ("Alt", "Bir", "Cor", "Dün", "Esk", "Fen", "Gra", "Hol", "Iri", "Jun")
WORDS = [stem + end for stem in STEMS for end in ("ach", "berg", "dal", "ford", "ham", "ton")]
CONFIG = """
[channels.bank]
format = "mapped"
source = "{date}.csv"
start_date = 2026-03-01
bank_account = true
mapping.columns.text = "purpose"

[channels.shop]
format = "mapped"
source = "{date}.csv"
start_date = 2026-03-01
mapping.columns.text = "purpose"
"""


class Order(NamedTuple):
    number: int
    cents: int
    party: str


class Row(NamedTuple):
    """What the statement says of an order, and which `channel_ref` we have for it."""

    cents: int
    party: str
    text: str = ""
    merchant_ref: str = ""
    our_channel_ref: str = ""


def transfer(order: Order) -> Row:
    number, cents, party = order
    match number % 20:
        case 0:
            return Row(cents - 2, party, f"RE-26-{number:07}")
        case 1 | 2:
            return Row(cents, party, "Many thanks")
        case 3 | 4 | 5:
            return Row(cents, party.upper(), f"Invoice no. {number} of 2.3.2026")
    return Row(cents, party.upper(), f"Paying re 26 {number:07} customer 5512")


# The channel, the statement's row for an order, and whether all orders are one payer's at one price.
SHAPES: dict[str, tuple[str, Callable[[Order], Row], bool]] = {
    "transfers": ("bank", transfer, False),
    "all-short": ("bank", lambda o: Row(o.cents - 1, o.party, f"RE-26-{o.number:07}"), False),
    "strangers": ("bank", lambda o: Row(o.cents, f"Somebody {o.number}", "Order"), False),
    "one-payer": ("bank", lambda o: Row(o.cents, o.party, "Subscription"), True),
    "one-number": ("bank", lambda o: Row(o.cents, o.party, "Invoice RE-26-0100001"), False),
    "mistyped-orders": ("shop", lambda o: Row(o.cents, "", "", f"X{o.number}", f"T{o.number}"), False),
    "lost-orders": ("shop", lambda o: Row(o.cents, "", "", f"X{o.number + 5_000_000}"), False),
}


def write_files(folder: Path, shape: str, rows: int, one_day: bool) -> None:
    _, row_for, one_payer = SHAPES[shape]
    chance = random.Random(1)
    with (folder / "statement.csv").open("w") as theirs, (folder / "ours.csv").open("w") as ours:
        theirs.write("channel_ref,merchant_ref,kind,status,amount_minor,currency,time,party,purpose\n")
        ours.write("payment_id,merchant_ref,channel_ref,kind,status,amount_minor,currency,time,party\n")
        for number in range(100_000, 100_000 + rows):
            cents = chance.choice(LIST_PRICES) if chance.random() < 0.4 else chance.randrange(500, 300_000)
            party = " ".join(chance.choices(WORDS, k=4)) + " GmbH"
            order = Order(number, LIST_PRICES[0], "Sole Payer Ltd") if one_payer else Order(number, cents, party)
            row = row_for(order)
            day, delay = (1, 0) if one_day else (chance.randrange(1, 29), chance.randrange(3))
            paid = f"PAYMENT,SUCCESS,{row.cents},EUR,2026-03-{day + delay:02}"
            theirs.write(f"T{number},{row.merchant_ref},{paid},{row.party},{row.text}\n")
            billed = f"PAYMENT,SUCCESS,{order.cents},EUR,2026-03-{day:02}"
            ours.write(f"{number},RE-26-{number:07},{row.our_channel_ref},{billed},{order.party}\n")


def count_states(matches: Path) -> dict[str, int]:
    with matches.open() as lines:
        next(lines)
        return dict(collections.Counter(line.split(",", 2)[1] for line in lines))


def time_diff(folder: Path, channel: str, rows: int) -> str:
    diff = ["diff", "--channel", channel, "--statement", "statement.csv", "--internal", "ours.csv"]
    alone, _ = measure_command([PROGRAM, *diff], folder, status=1)
    listed, _ = measure_command([PROGRAM, *diff, "--matches", "matches.csv"], folder, status=1)
    states = count_states(folder / "matches.csv")
    if sum(count for state, count in states.items() if state != "SUGGESTED") != 2 * rows:
        raise RuntimeError(f"{states} does not hold each of {2 * rows} records once")
    return (
        f"{alone.wall:.1f} s, {alone.peak_mib:.0f} MiB; "
        f"with --matches {listed.wall:.1f} s, {listed.peak_mib:.0f} MiB; rows {states}"
    )


def time_run(folder: Path, channel: str, rows: int) -> str:
    def call(*arguments: str) -> tuple[Cost, str]:
        return measure_command([PROGRAM, *arguments, "--channel", channel, "--output", "json"], folder)

    shutil.rmtree(folder / "data", ignore_errors=True)
    (folder / "statement.csv").rename(folder / "2026-03-01.csv")
    call("flows", "import", "ours.csv", "--covers", "2026-03-01..2026-03-09")
    cost, _ = call("run", "--date", "2026-03-01")
    rates = json.loads(call("report", "--by-rule", "--date", "2026-03-01")[1])
    return f"{cost.wall:.1f} s, {cost.peak_mib:.0f} MiB; {sum(rate['rows'] for rate in rates)} of {rows} rows matched"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[100_000, 1_000_000], help="on each side")
    parser.add_argument("--shapes", nargs="+", choices=SHAPES, default=list(SHAPES))
    parser.add_argument("--run", action="store_true", help="time `run` on one day instead of `diff`")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "reckon.toml").write_text(CONFIG)
        for shape in options.shapes:
            for rows in options.rows:
                write_files(folder, shape, rows, one_day=options.run)
                figures = (time_run if options.run else time_diff)(folder, SHAPES[shape][0], rows)
                print(f"{shape}, {rows} a side: {figures}", flush=True)


if __name__ == "__main__":
    main()
