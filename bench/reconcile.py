"""Measures Reckon and its references on the same files, checks every answer, and prints Markdown. Run it alone."""

import argparse
import collections
import itertools
import statistics
import sys
from pathlib import Path

import references
from days import Day, Trouble, make_day
from deployment import Deployment, embed_mysql
from measure import Cost, median

BAD_DAYS = [trouble.value for trouble in Trouble if trouble is not Trouble.USUAL]
PARTS = ["diff", "day", "floor", "textbook", "no-records", *BAD_DAYS, "small-day", "history"]
SMALL_DAY_ROWS = 500
RATIOS = [
    ("DuckDB in memory", "diff"),
    ("run", "DuckDB, durable"),
    ("flows import", "DuckDB, durable"),
    ("run", "floor"),
    ("textbook", "run"),
    *((f"run, {bad_day}", "run") for bad_day in ["no-records", *BAD_DAYS]),
    ("records arrive", "run"),
    ("run, last day", "run, first day"),
    ("flows import, last day", "flows import, first day"),
]


class Benchmark:
    def __init__(self, inputs: Path, work: Path, random_ids: bool) -> None:
        self.inputs, self.work, self.random_ids = inputs, work, random_ids
        self.costs: dict[tuple[int, str], list[Cost]] = collections.defaultdict(list)

    def note(self, rows: int, name: str, cost: Cost) -> None:
        figures = f"{cost.wall:6.2f} s {cost.cpu:6.2f} s of CPU {cost.peak_mib:5.0f} MiB"
        print(f"{rows:>10} {name:<24} {figures}", file=sys.stderr, flush=True)
        self.costs[rows, name].append(cost)

    def make_day(self, rows: int, number: int = 0, trouble: Trouble = Trouble.USUAL) -> Day:
        return make_day(self.inputs, rows, number, trouble, self.random_ids)

    def diff(self, rows: int) -> None:
        day = self.make_day(rows)
        reckon = Deployment(self.work, day.bill.parent)
        for name, join in (("diff", reckon.diff), ("DuckDB in memory", references.duckdb)):
            # Untimed, or the first of the two would pay for reading the files and for waking idle memory.
            for _ in range(2):
                join(day)
            self.note(rows, name, join(day))

    def clean_day(self, rows: int, with_floor: bool, with_textbook: bool) -> None:
        day = self.make_day(rows)
        with Deployment(self.work, day.bill.parent) as reckon:
            self.note(rows, "DuckDB, durable", references.duckdb(day, self.work / "day.duckdb"))
            self.note(rows, "flows import", reckon.import_flows(day))
            self.note(rows, "run", reckon.run(day))
            if with_floor:
                with reckon.servers_up():
                    self.note(rows, "floor", references.floor(reckon))
            if with_textbook:
                with reckon.servers_up():
                    self.note(rows, "textbook", references.textbook(reckon, day))

    def late_records(self, rows: int) -> None:
        day = self.make_day(rows)
        with Deployment(self.work, day.bill.parent) as reckon:
            self.note(rows, "run, no-records", reckon.run(day, has_records=False))
            # The import judges the day itself, so the run that follows has little left to do.
            imported, run = reckon.import_flows(day), reckon.run(day)
            both = Cost(imported.wall + run.wall, imported.cpu + run.cpu, max(imported.peak_mib, run.peak_mib))
            self.note(rows, "records arrive", both)

    def bad_day(self, rows: int, trouble: Trouble) -> None:
        day = self.make_day(rows, trouble=trouble)
        with Deployment(self.work, day.bill.parent) as reckon:
            reckon.import_flows(day)
            self.note(rows, f"run, {trouble.value}", reckon.run(day))

    def days_in_a_row(self, rows: int, count: int) -> tuple[list[Cost], list[Cost]]:
        """The costs of the imports, and of the runs."""
        days = [self.make_day(rows, number) for number in range(count)]
        imports, runs = [], []
        with Deployment(self.work, days[0].bill.parent) as reckon, reckon.servers_up():
            for day in days:
                imports.append(reckon.import_flows(day))
                runs.append(reckon.run(day))
        return imports, runs

    def small_day(self) -> None:
        _, runs = self.days_in_a_row(SMALL_DAY_ROWS, 5)
        self.note(SMALL_DAY_ROWS, "run, servers up", median(runs))

    def history(self, rows: int, days: int) -> None:
        for name, costs in zip(("flows import", "run"), self.days_in_a_row(rows, days), strict=True):
            print(f"{name}, each day:", *(f"{cost.wall:.1f}" for cost in costs), file=sys.stderr)
            self.note(rows, f"{name}, first day", costs[0])
            self.note(rows, f"{name}, last day", costs[-1])

    def report(self) -> None:
        print("| Rows a side | Work | Wall, s | CPU, s | Peak, MiB |\n|--:|---|--:|--:|--:|")
        for (rows, name), costs in sorted(self.costs.items()):
            cost = median(costs)
            print(f"| {rows:,} | {name} | {cost.wall:.2f} | {cost.cpu:.2f} | {round(cost.peak_mib) or ''} |")
        print("\n| Rows a side | Wall time of | Ratio |\n|--:|---|--:|")
        sizes = sorted({rows for rows, _ in self.costs})
        for rows in sizes:
            for above, below in RATIOS:
                self.print_ratio(f"{rows:,} | {above} / {below}", (rows, above), (rows, below))
        for smaller, rows in itertools.pairwise(sizes):
            for name in ("diff", "flows import", "run"):
                self.print_ratio(f"{rows:,} | {name} / that of {smaller:,}", (rows, name), (smaller, name))

    def print_ratio(self, label: str, above: tuple[int, str], below: tuple[int, str]) -> None:
        pairs = zip(self.costs.get(above, []), self.costs.get(below, []), strict=False)
        if ratios := [a.wall / b.wall for a, b in pairs]:
            print(f"| {label} | {statistics.median(ratios):.2f} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, nargs="+", default=[1_000_000, 10_000_000], help="a side, smallest first")
    parser.add_argument("--repeats", type=int, default=3)
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--days", type=int, default=36, help="of the history, whose days have the first size")
    parser.add_argument("--random-ids", action="store_true", help="the records' ids are UUIDs, and do not rise")
    parser.add_argument(
        "--mysql", action="store_true", help="MySQL 8.4 in place of MariaDB; the floor cannot run on it"
    )
    parser.add_argument("--inputs", type=Path, default=Path("build/bench/inputs"), help="made once, and used again")
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="needs 1.5 GB for each million rows")
    options = parser.parse_args()

    if options.mysql:
        embed_mysql()
    benchmark = Benchmark(options.inputs.resolve(), options.folder.resolve() / "work", options.random_ids)
    smallest, parts = options.rows[0], set(options.parts)
    for _, rows in itertools.product(range(options.repeats), options.rows):
        with_floor, with_textbook = "floor" in parts and not options.mysql, "textbook" in parts and rows == smallest
        if "diff" in parts:
            benchmark.diff(rows)
        if "day" in parts or with_floor or with_textbook:
            benchmark.clean_day(rows, with_floor, with_textbook)
        if "no-records" in parts:
            benchmark.late_records(rows)
        for bad_day in filter(parts.__contains__, BAD_DAYS):
            benchmark.bad_day(rows, Trouble(bad_day))
    if "small-day" in parts:
        benchmark.small_day()
    if "history" in parts:
        benchmark.history(smallest, options.days)
    benchmark.report()


if __name__ == "__main__":
    main()
