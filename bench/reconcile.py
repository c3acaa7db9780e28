"""Measures Reckon and its references on the same files, checks every answer, and prints Markdown. Run it alone."""

import argparse
import collections
import itertools
import statistics
import sys
from pathlib import Path

import references
from days import Trouble, make_day
from deployment import Deployment
from measure import Cost, median

PARTS = ["compare", "textbook", "small-day", "month", "bad-days"]
SMALL_DAY = "run, servers up"
RATIOS = [
    ("DuckDB", "diff"),
    ("run", "floor"),
    ("run", "DuckDB"),
    ("textbook", "run"),
    ("flows import", "floor"),
    ("run, last day", "run, first day"),
    ("run, half-differ", "run"),
    ("run, one-reference", "run"),
]


class Benchmark:
    def __init__(self, folder: Path) -> None:
        self.inputs, self.work = folder / "inputs", folder / "work"
        self.costs: dict[tuple[int, str], list[Cost]] = collections.defaultdict(list)

    def note(self, rows: int, name: str, cost: Cost) -> None:
        print(f"{rows:>10} {name:<20} {cost.wall:6.2f} s {cost.peak_mib:5.0f} MiB", file=sys.stderr, flush=True)
        self.costs[rows, name].append(cost)

    def compare(self, rows: int, with_textbook: bool) -> None:
        day = make_day(self.inputs, rows)
        with Deployment(self.work, day.bill.parent) as reckon:
            for name, join in (("diff", reckon.diff), ("DuckDB", references.duckdb_join)):
                # Untimed, or the first of the two would pay for reading the files and for waking idle memory.
                join(day)
                self.note(rows, name, join(day))
            self.note(rows, "flows import", reckon.import_flows(day))
            self.note(rows, "run", reckon.run(day))
            with reckon.servers_up():
                self.note(rows, "floor", references.floor(reckon))
                if with_textbook:
                    self.note(rows, "textbook", references.textbook(reckon, day))

    def days_in_a_row(self, rows: int, count: int) -> list[Cost]:
        days = [make_day(self.inputs, rows, number) for number in range(count)]
        costs = []
        with Deployment(self.work, days[0].bill.parent) as reckon, reckon.servers_up():
            for day in days:
                reckon.import_flows(day)
                costs.append(reckon.run(day))
        return costs

    def small_day(self) -> None:
        self.note(1000, SMALL_DAY, median(self.days_in_a_row(1000, 3)))

    def month(self, rows: int, days: int) -> None:
        costs = self.days_in_a_row(rows, days)
        self.note(rows, "run, first day", costs[0])
        self.note(rows, "run, last day", costs[-1])

    def bad_day(self, rows: int, trouble: Trouble) -> None:
        day = make_day(self.inputs, rows, trouble=trouble)
        with Deployment(self.work, day.bill.parent) as reckon:
            reckon.import_flows(day)
            self.note(rows, f"run, {trouble.value}", reckon.run(day))

    def report(self) -> None:
        print("| Rows a side | Work | Wall, s | CPU, s | Peak, MiB |\n|--:|---|--:|--:|--:|")
        for (rows, name), costs in sorted(self.costs.items()):
            cost = median(costs)
            print(f"| {rows:,} | {name} | {cost.wall:.2f} | {cost.cpu:.1f} | {round(cost.peak_mib) or ''} |")
        print("\n| Rows a side | Wall time of | Ratio |\n|--:|---|--:|")
        sizes = sorted({rows for rows, name in self.costs if name != SMALL_DAY})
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
    parser.add_argument("--days", type=int, default=30, help="of the month, whose days have a tenth of the first size")
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="needs 1.5 GB for each million rows")
    options = parser.parse_args()

    benchmark = Benchmark(options.folder.resolve())
    smallest = options.rows[0]
    for _ in range(options.repeats):
        if "compare" in options.parts:
            for rows in options.rows:
                benchmark.compare(rows, with_textbook=rows == smallest and "textbook" in options.parts)
        if "small-day" in options.parts:
            benchmark.small_day()
        if "month" in options.parts:
            benchmark.month(smallest // 10, options.days)
        if "bad-days" in options.parts:
            benchmark.bad_day(smallest, Trouble.HALF_DIFFER)
            benchmark.bad_day(smallest, Trouble.ONE_REFERENCE)
    benchmark.report()


if __name__ == "__main__":
    main()
