"""The work of a bad day follows its rows, whatever the optimiser's statistics say."""

import pytest

import servers
from books import Books
from harness import Reckon, eventually

# More than the second level judges at once.
ROWS = 12_000


@pytest.fixture(scope="module", params=["mariadb", "mysql"])
def own_database(request):
    """The counters are the whole server's. Its statistics change only when a test says so."""
    options = [*servers.QUICK, "--sync-binlog=0", "--innodb-stats-auto-recalc=OFF"]
    with getattr(servers, request.param)(*options) as database:
        yield database


def falsify_statistics(reckon, rows):
    """Every table has so many rows, and all are different from their first column on."""
    for table, assignment in [
        ("innodb_table_stats", f"n_rows = {rows}, clustered_index_size = 1"),
        ("innodb_index_stats", f"stat_value = IF(stat_name LIKE 'n_diff%', {rows}, 1)"),
    ]:
        reckon.sql(f"UPDATE mysql.{table} SET {assignment} WHERE database_name = DATABASE()")
    # Flushing has them read again. It would wait for the statement that the test holds.
    tables = {name for (name,) in reckon.sql("SHOW TABLES")} - {
        "current_bill_detail",
        "current_flow_recon",
        "recon_task",
    }
    reckon.sql("FLUSH TABLES " + ", ".join(tables))


def rows_read(reckon):
    return sum(int(count) for _, count in reckon.sql("SHOW GLOBAL STATUS LIKE 'Handler_read%'"))


def without_our_reference(row):
    row.merchant_ref = ""


def without_any_counterpart(row):
    row.merchant_ref, row.channel_ref = "", "x" + row.channel_ref


def one_fen_more(row):
    row.fen += 1


TROUBLES = [without_our_reference, without_any_counterpart, one_fen_more]


@pytest.mark.parametrize("claimed_rows", [1, 10**6])
def test_each_step_reads_few_rows_for_each_record(tmp_path, own_database, temporal, claimed_rows):
    right, troubled = Books(clean=ROWS), Books(clean=ROWS)
    for n, row in enumerate(troubled.booked):
        TROUBLES[n % len(TROUBLES)](row)
    with Reckon(tmp_path, own_database, temporal) as reckon:
        right.write_bills(reckon.folder / "bills")
        reckon.import_flows(Books(clean=1), covers=False)
        with reckon.holding("INSERT ON recon_task", "NEW.stage = 'match'") as reached:
            run = reckon.start_run()
            eventually(reached)
            falsify_statistics(reckon, claimed_rows)
            before = rows_read(reckon)
        assert run.wait(140) == 0
        reads = [rows_read(reckon) - before]
        for books in (troubled, right):
            falsify_statistics(reckon, claimed_rows)
            before = rows_read(reckon)
            reckon.import_flows(books)
            reads.append(rows_read(reckon) - before)
            assert bool(reckon.sql("SELECT 1 FROM recon_diff WHERE status <> 'FIXED' LIMIT 1")) == (books is troubled)
        assert max(reads) / ROWS < 100, reads
