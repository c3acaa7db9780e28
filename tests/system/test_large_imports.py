"""A large import stores its rows on several connections. Nobody may see them before it commits, or after it fails."""

import contextlib

from books import DAY, NOON, Books
from harness import eventually

RECORDS = 21_000
STAGED = "SELECT 1 FROM recon_staging UNION ALL SELECT 1 FROM recon_staged_part"
IMPORT = ("flows", "import", "--channel", "wechat", "large.csv", "--partial")


def write_large_file(reckon, *last_rows):
    """Its ids lie on both sides of the id 5, and one of its records is the order `lost`."""
    books = Books(days=2)
    for n in range(RECORDS - 1):
        books.book(f"L{n}", at=NOON + n % 2 * DAY, payment_id=f"{n}L")
    books.book("lost", payment_id="lost")
    for fields in last_rows:
        books.book(**fields)
    books.write_flows(reckon.folder / "large.csv")


def load_small_day(reckon):
    books = Books()
    books.bill("kept")
    books.book("kept", payment_id="5")
    books.bill("lost")
    reckon.load(books)


def import_one(reckon, reference):
    books = Books()
    books.book(reference, payment_id=reference)
    return reckon.import_flows(books, covers=False)


def stored(reckon):
    """How many records, versions and current records there are."""
    tables = ("payment_flow_recon", "payment_flow_version", "current_flow_recon")
    return [reckon.sql(f"SELECT COUNT(*) FROM {table}")[0][0] for table in tables]


@contextlib.contextmanager
def held_before_its_commit(reckon):
    with reckon.holding("DELETE ON recon_staging", "TRUE") as waiting:
        process = reckon.start(*IMPORT)
        eventually(waiting, "the import to have stored all its rows")
        yield process


def test_the_rows_of_a_killed_import_are_seen_by_nobody_and_go_with_the_next(reckon):
    load_small_day(reckon)
    write_large_file(reckon)
    with held_before_its_commit(reckon) as process:
        process.kill()
    assert stored(reckon) == [RECORDS + 1, RECORDS + 1, 1]
    reckon.run()
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "lost")]

    # It takes the same feed position and flow number, and an id that the killed import had stored.
    assert import_one(reckon, "lost")["added"] == 1
    assert stored(reckon) == [2, 2, 2]
    assert not reckon.sql(STAGED)

    result = reckon.json(*IMPORT)
    assert (result["added"], result["unchanged"]) == (RECORDS - 1, 1)
    assert stored(reckon) == [RECORDS + 1] * 3
    assert not reckon.sql(STAGED)


def test_an_undo_does_not_publish_the_rows_of_a_killed_import(reckon):
    first = import_one(reckon, "lost")
    write_large_file(reckon)
    with held_before_its_commit(reckon) as process:
        process.kill()
    reckon("imports", "undo", first["import_id"], "--reason", "the wrong file")
    assert stored(reckon) == [1, 0, 0]


def test_a_file_that_is_refused_halfway_leaves_no_row(reckon_on_each_database):
    reckon = reckon_on_each_database
    load_small_day(reckon)
    write_large_file(reckon, *({"merchant_ref": "z", "fen": fen, "payment_id": "z", "version": 1} for fen in (1, 2)))
    assert "came before with the same version and other content" in reckon(*IMPORT, status=3).stderr
    assert stored(reckon) == [1, 1, 1]
    assert not reckon.sql(STAGED)


def test_an_import_that_has_lost_its_own_connection_stores_nothing_after_its_successor(reckon):
    load_small_day(reckon)
    write_large_file(reckon)
    with reckon.holding("INSERT ON recon_staged_part", "NEW.part_no = 1") as waiting:
        process = reckon.start(*IMPORT)
        eventually(waiting, "the first part")
        holder = "SELECT trx_mysql_thread_id FROM information_schema.innodb_trx JOIN information_schema.processlist"
        holder += " ON id = trx_mysql_thread_id WHERE db = DATABASE() ORDER BY id LIMIT 1"
        reckon.sql(f"KILL {reckon.sql(holder)[0][0]}")
        books = Books()
        books.book("next", payment_id="next")
        books.write_flows(reckon.folder / "next.csv")
        successor = reckon.start("flows", "import", "--channel", "wechat", "next.csv", "--partial")
        revoking = "SELECT 1 FROM information_schema.processlist WHERE db = DATABASE() AND info LIKE 'DELETE%staging%'"
        eventually(lambda: reckon.sql(revoking), "the successor to wait for that part")
    assert (successor.wait(), process.wait() != 0) == (0, True)
    assert stored(reckon) == [2, 2, 2]
    assert not reckon.sql(STAGED)


def test_a_file_that_changes_many_neighbouring_records_leaves_those_between_them(reckon_on_each_database):
    reckon = reckon_on_each_database
    books = Books(days=2, clean=600)
    reckon.import_flows(books)
    current = "SELECT payment_id, amount_minor FROM current_flow_recon"
    before = sorted(reckon.sql(current))
    for row in books.booked[::2]:
        row.fen += 1
    del books.booked[1:1000:4]
    second = reckon.import_flows(books)
    assert (second["updated"], second["withdrawn"], second["unchanged"]) == (600, 250, 350)
    assert sorted(reckon.sql(current)) == sorted((row.payment_id.encode(), row.fen) for row in books.booked)
    reckon("imports", "undo", second["import_id"], "--reason", "the wrong file")
    assert sorted(reckon.sql(current)) == before
