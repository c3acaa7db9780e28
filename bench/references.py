"""What Reckon is measured against: DuckDB, the textbook design, and a bare load of its own table."""

import json
import sys
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from days import Day
from deployment import Deployment, require_planted
from measure import Cost, measure_command, measuring

VERDICT = (
    "CASE WHEN f.merchant_ref IS NULL THEN 'CHANNEL_ONLY' WHEN b.merchant_ref IS NULL THEN 'INTERNAL_ONLY'"
    " ELSE 'AMOUNT_MISMATCH' END"
)
DIFFER = (
    "f.merchant_ref IS NULL OR b.merchant_ref IS NULL OR b.channel_ref <> f.channel_ref OR b.status <> f.status"
    " OR b.currency <> f.currency OR b.amount <> f.amount OR b.fee <> f.fee"
)
TEXTBOOK_TABLE = """(
  id BIGINT AUTO_INCREMENT PRIMARY KEY, batch_no VARCHAR(32), channel VARCHAR(32), recon_date DATE, shard INT,
  merchant_ref VARCHAR(64), channel_ref VARCHAR(64), kind VARCHAR(16), status VARCHAR(16), currency CHAR(3),
  amount DECIMAL(18, 2), fee DECIMAL(18, 2), trade_time DATETIME, line_no INT,
  created_at DATETIME DEFAULT CURRENT_TIMESTAMP, UNIQUE (batch_no, channel, merchant_ref), KEY (recon_date, shard))"""
TEXTBOOK_COLUMNS = (
    "batch_no, channel, recon_date, shard, merchant_ref, channel_ref, kind, status, currency, amount, fee, trade_time,"
    " line_no"
)


def duckdb_join(day: Day) -> Cost:
    """In a process of its own, for its memory. Starting Python and loading DuckDB are left out of its time."""
    cost, printed = measure_command([sys.executable, __file__, day.bill, day.flows], day.bill.parent)
    cost.wall, found = json.loads(printed)
    require_planted("DuckDB", found, day)
    return cost


def _join_in_duckdb(bill: str, flows: str) -> None:
    import duckdb

    database = duckdb.connect(config={"threads": 2})
    database.execute("SET enable_progress_bar = false")
    start = time.perf_counter()
    # The summary has fewer columns than the rows.
    rows = database.execute(
        f"""WITH b AS (
              SELECT 商户订单号[2:] AS merchant_ref, 微信订单号[2:] AS channel_ref, 交易状态[2:] AS status,
                     货币种类[2:] AS currency, 订单金额[2:]::DECIMAL(18, 2) AS amount, 手续费[2:]::DECIMAL(18, 2) AS fee
              FROM read_csv($bill, header = true, delim = ',', quote = '', all_varchar = true, ignore_errors = true)),
            f AS (
              FROM read_csv($flows, header = true, types = {{'merchant_ref': 'VARCHAR', 'channel_ref': 'VARCHAR',
                                                           'amount': 'DECIMAL(18, 2)', 'fee': 'DECIMAL(18, 2)'}}))
            SELECT {VERDICT}, COUNT(*) FROM b FULL JOIN f ON b.merchant_ref = f.merchant_ref
            WHERE {DIFFER} GROUP BY 1""",
        {"bill": bill, "flows": flows},
    ).fetchall()
    print(json.dumps([time.perf_counter() - start, dict(rows)]))


def _textbook_inserts(table: str, day: Day, path: Path, places: tuple[int, ...]) -> Iterator[str]:
    def values(number: int, cells: list[str]) -> str:
        order, trade, amount, fee, at = (cells[place] for place in places)
        return (
            f"('B1','wechat','{day.date}',{hash(order) % 64},'{order}','{trade}','PAYMENT','SUCCESS','CNY',"
            f"{amount},{fee},'{at[:19]}',{number})"
        )

    with path.open(encoding="utf-8") as lines:
        split = enumerate((line.replace("`", "").split(",") for line in islice(lines, 1, None)), 2)
        rows = (values(number, cells) for number, cells in split if len(cells) > max(places))
        while thousand := list(islice(rows, 1000)):
            yield f"INSERT INTO {table} ({TEXTBOOK_COLUMNS}) VALUES {','.join(thousand)}"


def textbook(deployment: Deployment, day: Day) -> Cost:
    """Only the server's work is timed: the statements are made beforehand, and the merchant's records are loaded."""
    with deployment.connect() as connection, connection.cursor() as sql:
        for table in ("textbook_bill", "textbook_flow"):
            sql.execute(f"CREATE TABLE {table} {TEXTBOOK_TABLE}")
        for insert in _textbook_inserts("textbook_flow", day, day.flows, (2, 3, 5, 6, 8)):
            sql.execute(insert)
        inserts = list(_textbook_inserts("textbook_bill", day, day.bill, (6, 5, 24, 22, 0)))
        same = "b.batch_no = f.batch_no AND b.channel = f.channel AND b.merchant_ref = f.merchant_ref"
        with measuring() as cost:
            for insert in inserts:
                sql.execute(insert)
            sql.execute(
                f"SELECT {VERDICT}, COUNT(*) FROM textbook_bill b LEFT JOIN textbook_flow f ON {same}"
                f" WHERE {DIFFER} GROUP BY 1 UNION ALL"
                f" SELECT {VERDICT}, COUNT(*) FROM textbook_flow f LEFT JOIN textbook_bill b ON {same}"
                " WHERE b.id IS NULL GROUP BY 1"
            )
            found = dict(sql.fetchall())
    require_planted("the textbook design", found, day)
    return cost


def floor(deployment: Deployment) -> Cost:
    """Loads the rows that a run has stored, in their order, into an empty copy of their table."""
    rows = deployment.folder / "sorted.tsv"
    with deployment.connect() as connection, connection.cursor() as sql:
        stored = sql.execute("SELECT * INTO OUTFILE %s CHARACTER SET binary FROM channel_bill_detail", [str(rows)])
        sql.execute("CREATE TABLE floor_bill LIKE channel_bill_detail")
        with measuring() as cost:
            loaded = sql.execute("LOAD DATA INFILE %s INTO TABLE floor_bill CHARACTER SET binary", [str(rows)])
    if loaded != stored:
        raise RuntimeError(f"the floor loaded {loaded} of {stored} rows")
    return cost


if __name__ == "__main__":
    _join_in_duckdb(*sys.argv[1:3])
