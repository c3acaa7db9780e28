"""Times the console's lists, filters and search on a large database, checks each answer, and prints Markdown.

The database is filled by SQL: two channels over 100 days. A tenth of the statement rows is in a difference, and a
tenth of those is open. The merchant's side holds one order in a hundred, which are those that are searched for.
"""

import argparse
import http.client
import json
import re
import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from days import FIRST_DAY
from deployment import PROGRAM, Deployment

DAYS, CHANNELS, LIMIT_MS, TRIES = 100, 2, 300, 5
PASSWORD = "a benchmark's password"
SECOND_CHANNEL = f'[channels.second]\nformat = "wechat_trade"\nsource = "none/{{date}}.csv"\nstart_date = {FIRST_DAY}\n'

# Order n is M<n> to the merchant and 4200<n> to the channel.
REFS = "CONCAT('M', LPAD(n, 15, '0')) AS merchant_ref, CONCAT('4200', LPAD(n, 24, '0')) AS channel_ref"
ORDERS = f"(SELECT n, 100 + n % 90000 AS fen, {REFS} FROM (SELECT seq AS n FROM seq_{{first}}_to_{{last}}{{step}}) s) o"
RECORD = """kind, status, currency, amount_minor, occurred_ms, merchant_ref, channel_ref, order_ref, account, method,
  file_id, line_no"""
FIGURES = (
    "'PAYMENT', 'SUCCESS', 'CNY', fen, UNIX_TIMESTAMP(@day) * 1000, merchant_ref, channel_ref, '', '', '', @batch, 2"
)
EVIDENCE = """JSON_OBJECT('side', '{side}', 'kind', 'PAYMENT', 'status', 'SUCCESS', 'merchant_ref', merchant_ref,
  'channel_ref', channel_ref, 'tenant', tenant, 'biz_type', biz_type, 'currency', 'CNY', 'amount_minor', fen,
  'occurred_ms', 0, 'date', @day, 'file_id', @batch, 'line', 2)"""
FILL_DAY = [
    """INSERT INTO recon_batch (id, batch_no, channel_id, recon_date, revision, state, counts, shard_count,
       repairs_allowed) VALUES (@batch, @batch, @channel, @day, 1, 'WAIT_MANUAL_REVIEW', 1, 64, TRUE)""",
    "INSERT INTO recon_source_file VALUES (@batch, @channel, @batch, '', 0, 'bill', '', '', '', NOW())",
    "INSERT INTO recon_feed_change SELECT @channel, @day, seq, 0 FROM seq_0_to_255",
    """INSERT INTO recon_bucket_total SELECT @batch, seq, side, 'CNY', outcome, @rows DIV 512, 0 FROM seq_0_to_255,
       (SELECT 'channel' AS side UNION SELECT 'internal') s,
       (SELECT 'MATCHED' AS outcome UNION SELECT 'LEFT_OVER') o""",
    f"""INSERT INTO channel_bill_detail (recon_date, batch_id, ref_hash, row_no, {RECORD}, settlement_only,
        payout_batch, part_id) SELECT @day, @batch, CRC32(merchant_ref), n, {FIGURES}, FALSE, '', ''
        FROM {ORDERS.replace("{step}", "")} ORDER BY 3""",
    f"""INSERT INTO payment_flow_recon (recon_date, channel_id, ref_hash, flow_no, since_position, {RECORD}, payment_id,
        tenant, biz_type) SELECT @day, @channel, CRC32(merchant_ref), n, 0, {FIGURES}, n, 'tenant-1', ''
        FROM {ORDERS.replace("{step}", "_step_100")} ORDER BY 3""",
    f"""INSERT INTO recon_diff (id, group_id, channel_id, recon_date, version, status, type, risk, kind, merchant_ref,
        channel_ref, tenant, biz_type, currency, at_risk_minor, evidence, fingerprint, note, ticket, handled_by,
        closed_by_person, unanswered, owner, opened_at)
        SELECT n + 1, n, @channel, @day, 2, status, type, IF(type LIKE '%ONLY', 'P0', IF(type LIKE 'FEE%', 'P2', 'P1')),
        'PAYMENT', merchant_ref, channel_ref, tenant, biz_type, 'CNY', fen,
        JSON_OBJECT('differing', JSON_ARRAY(), 'record_count', 2, 'run_type', 'matching', 'others', JSON_ARRAY(),
          'channel', {EVIDENCE.format(side="channel")}, 'internal', {EVIDENCE.format(side="internal")}),
        n, 'only a person can settle this', '', '', FALSE, 0, IF(n % 13 = 0, CONCAT('clerk-', n % 3), ''), @day
        FROM (SELECT *, IF(CRC32(n) % 10 = 0, 'WAIT_MANUAL_REVIEW', IF(n % 7 = 0, 'IGNORED', 'FIXED')) AS status,
          IF(n % 99991 = 0, 'CURRENCY_MISMATCH', ELT(1 + n DIV 10 % 4, 'CHANNEL_ONLY', 'INTERNAL_ONLY',
            'AMOUNT_MISMATCH', 'FEE_MISMATCH')) AS type,
          IF(n % 9973 = 0, 'small', CONCAT('tenant-', n % 11)) AS tenant,
          IF(n % 11 < 4, 'retail', CONCAT('line-', n % 3)) AS biz_type
          FROM {ORDERS.replace("{step}", "_step_10")}) d""",
    """INSERT INTO recon_group_move SELECT seq, @channel, @day, 'channel', 'CNY', 'LEFT_OVER', 'DIFFERENCE', 1, 100
       FROM seq_{first}_to_{last}_step_10""",
]


def fill(reckon: Deployment, rows: int) -> None:
    per_batch = rows // (DAYS * CHANNELS)
    reckon.call("status")
    with reckon.servers_up(), reckon.connect() as db, db.cursor() as sql:
        sql.execute(f"SELECT DISTINCT EXTRACT(YEAR_MONTH FROM '{FIRST_DAY}' + INTERVAL seq DAY) FROM seq_0_to_{DAYS}")
        months = ", ".join(f"PARTITION p{month} VALUES IN ({month})" for (month,) in sql.fetchall())
        for table in ("channel_bill_detail", "payment_flow_recon"):
            sql.execute(f"ALTER TABLE {table} ADD PARTITION ({months})")
        for n in range(DAYS * CHANNELS):
            day = f"CAST('{FIRST_DAY}' AS DATE) + INTERVAL {n // CHANNELS} DAY"
            sql.execute(f"SET @batch = {n + 1}, @channel = {n % CHANNELS + 1}, @day = {day}, @rows = {per_batch}")
            for statement in FILL_DAY:
                sql.execute(statement.format(first=n * per_batch, last=(n + 1) * per_batch - 1))
        sql.execute("ANALYZE TABLE recon_diff, recon_group_move, channel_bill_detail, payment_flow_recon")


class Client:
    def __init__(self, address: str, name: str) -> None:
        self.address, self.cookie = address, ""
        self.send("/api/session/sign-in", json.dumps({"name": name, "password": PASSWORD}))

    def send(self, target: str, body: str | None = None) -> Any:
        connection = http.client.HTTPConnection(self.address)
        headers = {"Content-Type": "application/json", "Cookie": self.cookie}
        connection.request("POST" if body else "GET", target, body, headers)
        with connection.getresponse() as response:
            answer = json.load(response)
        if response.status != 200:
            raise RuntimeError(f"{target} gave {answer}")
        self.cookie = response.headers.get("Set-Cookie", self.cookie).split(";")[0]
        return answer


@contextmanager
def console_of(reckon: Deployment) -> Iterator[str]:
    log = reckon.folder / "console.log"
    command: list[str | Path] = [PROGRAM, "worker", "--queues", "console", "--listen", "127.0.0.1:0"]
    with log.open("w") as output, subprocess.Popen(command, cwd=reckon.folder, stderr=output) as server:
        try:
            while not (found := re.search(r"listening on http://([\d.:]+)", log.read_text())):
                if server.poll() is not None:
                    raise RuntimeError(log.read_text())
                time.sleep(0.05)
            yield found[1]
        finally:
            server.terminate()


def add_user(reckon: Deployment, name: str, *limits: str) -> None:
    command: list[str | Path] = [PROGRAM, "users", "add", name, "--role", "viewer", "--password-stdin", *limits]
    subprocess.run(command, cwd=reckon.folder, input=PASSWORD.encode(), check=True, capture_output=True)


def requests(rows: int) -> Iterator[tuple[str, str, bool]]:
    """The user, the request, and whether it finds anything."""
    order = rows // 200 * 100
    middle = f"from={FIRST_DAY}&to={FIRST_DAY}"
    for query in [
        "",
        "sort=oldest&limit=200",
        f"cursor={FIRST_DAY}.{rows}",
        "status=open",
        "status=open&risk=P0&channel=second",
        "status=closed&type=FEE_MISMATCH",
        "type=CURRENCY_MISMATCH",
        middle,
        "tenant=small",
        "tenant=tenant-3&biz_type=retail&status=open",
        "owner=clerk-1&status=open&risk=P1",
        "owner=-&biz_type=line-2",
        f"ref=M{order:015}",
        f"ref=4200{order:024}",
    ]:
        yield "all", f"/api/diffs?{query}", True
    # The hardest filters are those that many differences pass one by one, and none together.
    disjoint = ["tenant=tenant-7&biz_type=retail", "owner=clerk-1&biz_type=line-2"]
    for query in ["status=MANUAL_REPAIRING", "biz_type=none", "ref=none", *disjoint]:
        yield "all", f"/api/diffs?{query}", False
    for user in ("small", "large"):
        yield user, "/api/diffs", True
        yield user, "/api/diffs/facets", True
    yield "large", "/api/diffs?status=open&risk=P2", True
    for reference in (f"M{order:015}", f"4200{order:024}", f"4200{order + 1:024}"):
        yield "all", f"/api/search?ref={reference}", True
    yield "all", "/api/search?ref=none", False
    for path in ("diffs/facets", f"diffs/{order + 1}", "runs", "overview"):
        yield "all", f"/api/{path}", True


def measure(reckon: Deployment, address: str, rows: int) -> bool:
    for name, *limits in (["all"], ["small", "--tenants=small"], ["large", "--tenants=tenant-1,tenant-2"]):
        add_user(reckon, name, *limits)
    clients = {name: Client(address, name) for name in ("all", "small", "large")}
    start = time.perf_counter()
    clients["all"].send("/api/search?ref=first")
    print(f"The search was ready {time.perf_counter() - start:.0f} s after the console's first start.\n")
    print(f"| User's tenants | Request | First, ms | Median of {TRIES}, ms |\n|---|---|---|---|")
    slowest = 0.0
    for user, target, finds in requests(rows):
        times = []
        for _ in range(TRIES):
            start = time.perf_counter()
            answer = clients[user].send(target)
            times.append((time.perf_counter() - start) * 1000)
        found = next(answer[name] for name in ("items", "records", "biz_types", "diff", "open") if name in answer)
        if bool(found) != finds:
            raise RuntimeError(f"{target} gave {answer}")
        print(f"| {user} | `{target}` | {times[0]:.0f} | {statistics.median(times):.0f} |", flush=True)
        # The limit is for lists, filters and search. The overview sums up every open difference.
        if target != "/api/overview":
            slowest = max(slowest, statistics.median(times))
    return slowest <= LIMIT_MS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--folder", type=Path, default=Path("build/bench"), help="needs 4 GB while this runs")
    parser.add_argument("--rows", type=int, default=10_000_000, help="statement rows, a multiple of 20,000")
    options = parser.parse_args()
    with Deployment(options.folder.resolve() / "console", Path("none"), SECOND_CHANNEL) as reckon:
        fill(reckon, options.rows)
        with console_of(reckon) as address:
            if not measure(reckon, address, options.rows):
                sys.exit(f"some took more than {LIMIT_MS} ms")


if __name__ == "__main__":
    main()
