"""A month under the wrong key is rebuilt, with a kill halfway, and held against a deployment that had the right one."""

import argparse
import subprocess
import tempfile
import time
from pathlib import Path

from days import Day, make_day
from deployment import PROGRAM, Deployment
from measure import measuring, peak_mib

REBUILD = ("channel", "rebuild", "--channel", "wechat", "--reason", "the wrong key")


def load(deployment: Deployment, days: list[Day]) -> None:
    for day in days:
        deployment.import_flows(day)
        deployment.call("run", "--channel", "wechat", "--date", day.date, "--wait", "0s")


def results(deployment: Deployment, days: list[Day]) -> tuple[str, list[str]]:
    _, report = deployment.call("report", "--from", days[0].date, "--to", days[-1].date, "--output", "csv")
    with deployment.connect() as connection, connection.cursor() as cursor:
        cursor.execute("SELECT recon_date, type, merchant_ref, at_risk_minor FROM recon_diff WHERE status <> 'VOID'")
        return report, sorted(map(str, cursor.fetchall()))


def rebuild_until_halfway(deployment: Deployment, records: int) -> float:
    """Kills it when it has stored half of the records. Returns its peak memory."""
    peak = 0.0
    with (
        subprocess.Popen([PROGRAM, *REBUILD], cwd=deployment.folder, stderr=subprocess.DEVNULL) as process,
        deployment.connect() as connection,
        connection.cursor() as cursor,
    ):
        while not cursor.execute("SELECT 1 FROM recon_rebuild WHERE step = 'RECORDS' AND done >= %s", (records // 2,)):
            if process.poll() is not None:
                raise RuntimeError("the rebuild ended before it could be killed")
            peak = max(peak, peak_mib(process.pid))
            time.sleep(0.1)
        process.kill()
    return peak


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--days", type=int, default=30)
    parser.add_argument("--rows", type=int, default=100_000)
    parser.add_argument("--folder", type=Path, default=Path(tempfile.gettempdir()) / "reckon-bench")
    options = parser.parse_args()
    days = [make_day(options.folder, options.rows, number) for number in range(options.days)]
    bills = days[0].bill.parent

    with Deployment(options.folder / "fresh", bills) as fresh, fresh.servers_up():
        with measuring() as fresh_cost:
            load(fresh, days)
        expected = results(fresh, days)
    print(f"a fresh deployment: {fresh_cost.wall:.0f} s, {fresh_cost.cpu:.0f} s of CPU", flush=True)

    wrong_key = 'match_on = "channel_ref"\n'
    with Deployment(options.folder / "rebuilt", bills, wrong_key) as rebuilt, rebuilt.servers_up():
        load(rebuilt, days)
        settings = rebuilt.folder / "reckon.toml"
        settings.write_text(settings.read_text().replace(wrong_key, ""))
        with measuring() as cost:
            peak = rebuild_until_halfway(rebuilt, options.days * options.rows)
            peak = max(peak, rebuilt.call(*REBUILD)[0].peak_mib)
        if results(rebuilt, days) != expected:
            raise RuntimeError("the rebuilt channel differs from the fresh one")
        print(
            f"a rebuild, killed halfway: {cost.wall:.0f} s, {cost.cpu:.0f} s of CPU, {peak:.0f} MiB; "
            f"{cost.wall / fresh_cost.wall:.2f} times the fresh deployment"
        )
        _, listing = rebuilt.call("imports", "--channel", "wechat", "--output", "csv")
        first = listing.splitlines()[1].split(",")[0]
        undo, _ = rebuilt.call("imports", "undo", first, "--reason", "the wrong file")
        print(f"undoing the first day's export: {undo.wall:.1f} s, {undo.peak_mib:.0f} MiB")


if __name__ == "__main__":
    main()
