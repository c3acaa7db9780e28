"""Two ways to reconcile a day in DuckDB. Each prints its time, without starting Python, and what it found."""

import hashlib
import json
import sys
import time
from pathlib import Path

import duckdb

from verdicts import DIFFER, VERDICT

# The summary has fewer columns than the rows.
BILL_FILE = "read_csv($bill, header = true, delim = ',', quote = '', all_varchar = true, ignore_errors = true)"
BILL = f"""SELECT 商户订单号[2:] AS merchant_ref, 微信订单号[2:] AS channel_ref, 交易状态[2:] AS status,
    货币种类[2:] AS currency, 订单金额[2:]::DECIMAL(18, 2) AS amount, 手续费[2:]::DECIMAL(18, 2) AS fee,
    交易时间[2:]::TIMESTAMP AS time, 商户号[2:] AS account, 交易类型[2:] AS method FROM {BILL_FILE}"""
FLOWS = """FROM read_csv($flows, header = true, types = {'merchant_ref': 'VARCHAR', 'channel_ref': 'VARCHAR',
    'amount': 'DECIMAL(18, 2)', 'fee': 'DECIMAL(18, 2)'})"""
DIFFERING = f"FROM b FULL JOIN f ON b.merchant_ref = f.merchant_ref WHERE {DIFFER}"


def join_in_memory(database: duckdb.DuckDBPyConnection, bill: str, flows: str) -> dict[str, int]:
    query = f"WITH b AS ({BILL}), f AS ({FLOWS}) SELECT {VERDICT}, COUNT(*) {DIFFERING} GROUP BY 1"
    return dict(database.execute(query, {"bill": bill, "flows": flows}).fetchall())


def store_and_join(database: duckdb.DuckDBPyConnection, bill: str, flows: str) -> dict[str, int]:
    """Keeps the bill's hash, the fields of both sides that Reckon keeps, and the differences."""
    with Path(bill).open("rb") as content:
        database.execute("CREATE TABLE files AS SELECT ? AS sha256", [hashlib.file_digest(content, "sha256").digest()])
    database.execute(f"CREATE TABLE b AS {BILL}", {"bill": bill})
    database.execute(f"CREATE TABLE f AS {FLOWS}", {"flows": flows})
    database.execute(f"CREATE TABLE differences AS SELECT {VERDICT} AS type, b, f {DIFFERING}")
    database.execute("CHECKPOINT")
    return dict(database.execute("SELECT type, COUNT(*) FROM differences GROUP BY 1").fetchall())


def main(bill: str, flows: str, database_file: str | None = None) -> None:
    database = duckdb.connect(database_file or ":memory:", config={"threads": 2})
    database.execute("SET enable_progress_bar = false")
    start = time.perf_counter()
    found = (store_and_join if database_file else join_in_memory)(database, bill, flows)
    print(json.dumps([time.perf_counter() - start, found]))


if __name__ == "__main__":
    main(*sys.argv[1:])
