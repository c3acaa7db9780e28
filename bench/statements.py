"""A month's statement is imported as one file, and held against the same days run singly from a source."""

import argparse
import tempfile
from decimal import Decimal
from pathlib import Path

from days import BILL_FOOTER, BILL_HEADER, Day, make_day
from deployment import Deployment, count_types, require_planted
from measure import measuring


def join_bills(days: list[Day], month: Path) -> None:
    totals = [Decimal(0)] * (BILL_FOOTER.count(",") + 1)
    with month.open("w", encoding="utf-8") as out:
        out.write(BILL_HEADER)
        for day in days:
            _, *rows, _, footer = day.bill.read_text(encoding="utf-8").splitlines(keepends=True)
            out.writelines(rows)
            totals = [total + Decimal(cell.strip("`\n")) for total, cell in zip(totals, footer.split(","), strict=True)]
        out.write(BILL_FOOTER + ",".join(f"`{total}" for total in totals) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--rows", type=int, default=1_000_000, help="of all days together")
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "reckon-bench")
    options = parser.parse_args()
    days = [make_day(options.folder, -(-options.rows // options.days), number) for number in range(options.days)]
    month = options.folder / "month.csv"
    join_bills(days, month)

    def run_singly(deployment: Deployment) -> float:
        run = ("run", "--channel", "wechat", "--wait", "0s", "--date")
        return max(deployment.call(*run, day.date)[0].peak_mib for day in days)

    def import_month(deployment: Deployment) -> float:
        covers = f"{days[0].date}..{days[-1].date}"
        return deployment.call("statements", "import", "--channel", "wechat", month, "--covers", covers)[0].peak_mib

    seconds = []
    for name, reconcile in (("the days singly", run_singly), ("the month as one file", import_month)):
        with Deployment(options.folder / "statements", days[0].bill.parent) as deployment, deployment.servers_up():
            for day in days:
                deployment.import_flows(day)
            with measuring() as cost:
                peak = reconcile(deployment)
            for day in days:
                _, listing = deployment.call("diffs", "--channel", "wechat", "--date", day.date, "--output", "csv")
                require_planted(name, count_types(listing), day)
        seconds.append(cost.wall)
        print(f"{name}: {cost.wall:.1f} s, {cost.cpu:.0f} s of CPU, {peak:.0f} MiB", flush=True)
    print(f"the month takes {seconds[1] / seconds[0]:.2f} times as long")


if __name__ == "__main__":
    main()
