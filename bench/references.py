"""What Reckon is measured against: DuckDB, the textbook design, and a bare load of its own table."""

import itertools
import json
import sys
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from days import Day
from deployment import Deployment, require_planted
from measure import Cost, measure_command, measuring
from verdicts import DIFFER, VERDICT

DUCKDB_SCRIPTS = Path(__file__).with_name("duckdb_scripts.py")
FLOOR_FILES = 12
TEXTBOOK_TABLE = """(
  id BIGINT AUTO_INCREMENT PRIMARY KEY, batch_no VARCHAR(32), channel VARCHAR(32), recon_date DATE, shard INT,
  merchant_ref VARCHAR(64), channel_ref VARCHAR(64), kind VARCHAR(16), status VARCHAR(16), currency CHAR(3),
  amount DECIMAL(18, 2), fee DECIMAL(18, 2), trade_time DATETIME, line_no INT,
  created_at DATETIME DEFAULT CURRENT_TIMESTAMP, UNIQUE (batch_no, channel, merchant_ref), KEY (recon_date, shard))"""
TEXTBOOK_COLUMNS = (
    "batch_no, channel, recon_date, shard, merchant_ref, channel_ref, kind, status, currency, amount, fee, trade_time,"
    " line_no"
)


def duckdb(day: Day, database_file: Path | None = None) -> Cost:
    """In a process of its own, for its memory. Without a file, it stores nothing."""
    stored = [database_file] if database_file else []
    cost, printed = measure_command([sys.executable, DUCKDB_SCRIPTS, day.bill, day.flows, *stored], day.bill.parent)
    cost.wall, found = json.loads(printed)
    require_planted("DuckDB", found, day)
    return cost


def _textbook_inserts(table: str, day: Day, path: Path, places: tuple[int, ...]) -> Iterator[str]:
    def values(number: int, cells: list[str]) -> str:
        order, trade, amount, fee, at = (cells[place] for place in places)
        return (
            f"('B1','wechat','{day.date}',{hash(order) % 64},'{order}','{trade}','PAYMENT','SUCCESS','CNY',"
            f"{amount},{fee},'{at[:19]}',{number})"
        )

    with path.open(encoding="utf-8") as lines:
        split = enumerate((line.replace("`", "").split(",") for line in itertools.islice(lines, 1, None)), 2)
        rows = (values(number, cells) for number, cells in split if len(cells) > max(places))
        while thousand := list(itertools.islice(rows, 1000)):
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


def _load_at_once(deployment: Deployment, files: list[Path], connections: int) -> Cost:
    def load(share: int) -> int:
        with deployment.connect() as connection, connection.cursor() as sql:
            statement = "LOAD DATA INFILE %s INTO TABLE floor_bill CHARACTER SET binary"
            own = files[share * len(files) // connections : (share + 1) * len(files) // connections]
            return sum(sql.execute(statement, [str(file)]) for file in own)

    with deployment.connect() as connection, connection.cursor() as sql:
        sql.execute("CREATE TABLE floor_bill LIKE channel_bill_detail")
        with measuring() as cost, ThreadPoolExecutor(connections) as threads:
            loaded = sum(threads.map(load, range(connections)))
        sql.execute("SELECT SUM(record_count) FROM recon_batch_total")
        if (loaded,) != sql.fetchone():
            raise RuntimeError(f"the floor loaded {loaded} rows, which are not all")
        sql.execute("DROP TABLE floor_bill")
    return cost


def floor(deployment: Deployment) -> Cost:
    """Loads the rows that a run has stored into an empty copy of their table, on as many connections as is fastest."""
    files = [deployment.folder / f"sorted-{number}.tsv" for number in range(FLOOR_FILES)]
    with deployment.connect() as connection, connection.cursor() as sql:
        sql.execute("SELECT recon_date, id FROM recon_batch")
        ((date, batch_id),) = sql.fetchall()
        for number, file in enumerate(files):
            sql.execute(
                "SELECT * INTO OUTFILE %s CHARACTER SET binary FROM channel_bill_detail"
                " WHERE recon_date = %s AND batch_id = %s AND ref_hash >= %s AND ref_hash < %s",
                [str(file), date, batch_id, number * 2**32 // FLOOR_FILES, (number + 1) * 2**32 // FLOOR_FILES],
            )
    fastest = _load_at_once(deployment, files, 2)
    for connections in itertools.count(3):
        cost = _load_at_once(deployment, files, connections)
        if cost.wall >= fastest.wall:
            break
        fastest = cost
    return fastest
