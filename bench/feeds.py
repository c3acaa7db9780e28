"""How fast a feed takes records from a real Kafka, MySQL and PostgreSQL, into the embedded database."""

import tempfile
from pathlib import Path

import brokers
import changes
import feeding
import servers
from harness import Reckon
from measure import measuring
from postgres import postgres

RECORDS = 500_000


def measure(name: str, **feed: object) -> None:
    with tempfile.TemporaryDirectory() as folder, Reckon(Path(folder)) as reckon:
        feeding.configure(reckon, **feed)
        feeding.state(reckon)
        with measuring() as cost:
            added = feeding.pull(reckon)["added"]
    if added != RECORDS:
        raise RuntimeError(f"{name}: {added} of {RECORDS} records were stored")
    print(f"{name}: {RECORDS / cost.wall:,.0f} records a second, in {cost.cpu:.1f} processor seconds")


if __name__ == "__main__":
    with brokers.kafka() as kafka:
        log = changes.Debezium(changes.schema())
        kafka.create_topic("payment", 3)
        kafka.produce("payment", (log.insert(changes.row(n, n)) for n in range(RECORDS)))
        measure("Kafka, Debezium with schemas", type="kafka", format="debezium", brokers=kafka.brokers, topic="payment")
    with servers.mysql(*servers.QUICK, "--skip-log-bin") as replica:
        replica.query("CREATE DATABASE shop")
        replica.query(
            f"CREATE TABLE payment (PRIMARY KEY (id), KEY (paid_at)) WITH RECURSIVE digits AS"
            f" (SELECT 0 AS n UNION ALL SELECT n + 1 FROM digits WHERE n < 999),"
            f" ids AS (SELECT a.n * 1000 + b.n AS id FROM digits a, digits b WHERE a.n < {RECORDS // 1000})"
            f" SELECT id, CONCAT('M', id) AS order_no, 'PAID' AS state, 12.34 AS amount,"
            f" TIMESTAMP '{changes.local_time(0)}' + INTERVAL id DIV 10 SECOND AS paid_at FROM ids",
            "shop",
        )
        measure("MySQL", type="mysql", port=replica.port, database="shop", table="payment", changed_column="paid_at")
    with postgres() as server:
        server.query(
            f"CREATE TABLE payment AS SELECT id, 'M' || id AS order_no, 'PAID' AS state, 12.34 AS amount,"
            f" TIMESTAMPTZ '{changes.iso_time(0)}' + id / 10 * INTERVAL '1 second' AS paid_at"
            f" FROM generate_series(1, {RECORDS}) id;"
            f" ALTER TABLE payment ADD PRIMARY KEY (id); CREATE INDEX ON payment (paid_at); ANALYZE payment"
        )
        table = {"database": "postgres", "table": "payment", "changed_column": "paid_at"}
        measure("PostgreSQL", type="postgresql", port=server.port, **table)
