"""Times `reckon diff` on a statement of each format, with random references, and checks each answer."""

import argparse
import gzip
import random
import zipfile
from collections.abc import Iterator
from pathlib import Path

from deployment import PROGRAM, count_types
from measure import measure_command, median
from statement_writers import CURRENCIES, DAY, FORMATS, Format, Payment

# One in so many payments is missing from the merchant's records.
PLANTED_EVERY = 10_000
SETTINGS = f"""
[channels.shop]
format = "mapped"
source = "unused/{{date}}.csv"
start_date = {DAY}

[channels.shop.mapping]
time_format = "%d %b %Y %H:%M:%S"
decimal_mark = ","
constants = {{ status = "SUCCESS" }}
kinds = {{ Sale = "PAYMENT" }}

[channels.shop.mapping.columns]
merchant_ref = "Order"
channel_ref = "Id"
kind = "Type"
amount = "Gross"
currency = "Ccy"
time = "At"
"""


def make_payments(rows: int, currencies: list[str]) -> Iterator[Payment]:
    chance = random.Random(rows)
    for n in range(rows):
        second = 1800 + n * 80_000 // rows
        yield Payment(
            order=f"O{chance.getrandbits(chance.randint(60, 120)):x}",
            trade=f"T{chance.getrandbits(80):020X}",
            minor=int(10 ** chance.uniform(2, 6)),
            currency=chance.choice(currencies),
            clock=f"{second // 3600:02}:{second // 60 % 60:02}:{second % 60:02}",
        )


def write_files(folder: Path, kind: Format, rows: int) -> tuple[Path, Path]:
    """Files that are already there are used again."""
    statement, flows = folder / kind.file_name, folder / f"flows-{kind.currency or 'many'}.csv"
    if statement.exists():
        return statement, flows
    payments = list(make_payments(rows, [kind.currency] if kind.currency else list(CURRENCIES)))
    if not flows.exists():
        booked = [
            f"{n},PAYMENT,{p.order},{p.trade},SUCCESS,{p.amount},{p.currency},{DAY}T{p.clock}Z\n"
            for n, p in enumerate(payments)
            if n % PLANTED_EVERY
        ]
        random.Random(0).shuffle(booked)
        flows.write_text("payment_id,kind,merchant_ref,channel_ref,status,amount,currency,time\n" + "".join(booked))
    content = kind.write(payments)
    if statement.suffix == ".zip":
        with zipfile.ZipFile(statement, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
            archive.writestr(statement.stem, content)
    else:
        statement.write_bytes(gzip.compress(content, 1) if statement.suffix == ".gz" else content)
    return statement, flows


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=300_000)
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--folder", type=Path, default=Path("build/bench/formats"))
    options = parser.parse_args()
    folder = options.folder.resolve() / str(options.rows)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "reckon.toml").write_text(SETTINGS)
    planted = {"CHANNEL_ONLY": len(range(0, options.rows, PLANTED_EVERY))}

    print("| Statement | MB | Wall, s | CPU, s | Peak, MiB |\n|---|--:|--:|--:|--:|")
    for name in options.formats:
        statement, flows = write_files(folder, FORMATS[name], options.rows)
        command: list[str | Path] = [PROGRAM, "diff", "--statement", statement, "--internal", flows, "--output", "csv"]
        runs = [measure_command([*command, *FORMATS[name].options], folder, status=1) for _ in range(options.repeats)]
        if (found := count_types(runs[0][1])) != planted:
            raise RuntimeError(f"in {name}, reckon diff found {found}, but {planted} was planted")
        cost, size = median([cost for cost, _ in runs]), statement.stat().st_size / 1e6
        print(f"| {name} | {size:.0f} | {cost.wall:.2f} | {cost.cpu:.2f} | {cost.peak_mib:.0f} |", flush=True)


if __name__ == "__main__":
    main()
