"""A dry run says what an import would do, and stores nothing."""

import contextlib
import csv
import dataclasses

from bank_files import import_bank_file, mt940
from books import DAY, DAYS, NOON, Books, books_of, troubled_books
from money_trail import IBAN, Trail, day
from statement_files import put

FLOW_COUNTS = ("read", "added", "updated", "outdated", "unchanged", "withdrawn", "kept", "feed_position")
BANK_COUNTS = ("statements_added", "statements_replaced", "statements_unchanged", "entries")


def stored(reckon):
    tables = [name for name, _ in reckon.sql("SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'")]
    # Ids are never given twice, even after a rollback.
    tables.remove("recon_sequence")
    rows = dict(reckon.sql(f"CHECKSUM TABLE {', '.join(tables)}"))
    partitions = reckon.sql(
        "SELECT table_name, partition_name FROM information_schema.partitions WHERE table_schema = DATABASE()"
    )
    return rows, set(partitions), set((reckon.folder / "data/files").rglob("*"))


@contextlib.contextmanager
def storing_nothing(reckon):
    reckon("imports", "--channel", "wechat")
    before = stored(reckon)
    yield
    assert stored(reckon) == before


def try_flows(reckon, books, covers=True, *options):
    with storing_nothing(reckon):
        return reckon.import_flows(books, covers, "--dry-run", *options)


def import_file(reckon, books, *options, status=0):
    books.write_flows(reckon.folder / "ours.csv")
    return reckon("flows", "import", "--channel", "wechat", "ours.csv", *options, status=status)


def pick(document, names):
    return [document[name] for name in names]


def matches(preview):
    return [pick(s, ("date", "rows", "matched_now", "matched_after")) for s in preview["statements"]]


def open_counts(preview):
    return [pick(d, ("type", "open_now", "open_after")) for d in preview["differences"]]


def test_rows_are_summed_by_day_and_kind(reckon):
    books = Books(days=2)
    books.book("A", 1000)
    books.book("B", 250)
    books.book("cart", 70, status="INIT")
    books.book("R", 300, order_ref="A")
    books.book("C", 5, at=DAY + NOON, currency="USD")
    preview = try_flows(reckon, books)
    assert (preview["added"], preview["import_id"], preview["statements"]) == (5, None, [])

    lines = import_file(reckon, books, "--partial", "--dry-run", "--output", "csv").stdout.splitlines()
    assert list(csv.reader(lines)) == [
        ["date", "kind", "currency", "settled", "settled_amount_minor", "other", "other_amount_minor"],
        [DAYS[0], "PAYMENT", "CNY", "2", "1250", "1", "70"],
        [DAYS[0], "REFUND", "CNY", "1", "300", "0", "0"],
        [DAYS[1], "PAYMENT", "USD", "1", "5", "0", "0"],
    ]
    table = import_file(reckon, books, "--partial", "--dry-run")
    assert "12.50" in table.stdout and "nothing was stored" in table.stderr


def test_wrong_units_and_a_wrong_year_show_before_they_are_stored(reckon_on_each_database):
    reckon = reckon_on_each_database
    books = books_of(*"ABC")
    reckon.load(books)
    reckon.run()

    books.booked = [dataclasses.replace(row, fen=row.fen * 100) for row in books.booked]
    preview = try_flows(reckon, books)
    assert (preview["updated"], preview["differences_opened"]) == (3, 3)
    assert matches(preview) == [[DAYS[0], 3, 3, 0]]
    assert open_counts(preview) == [["AMOUNT_MISMATCH", 0, 3]]
    assert preview["differences"][0]["at_risk_after_minor"] == 3 * 99_000

    books.booked = [dataclasses.replace(row, fen=1000, at=NOON - 365 * DAY) for row in books.booked]
    preview = try_flows(reckon, books, False)
    assert matches(preview) == [[DAYS[0], 3, 3, 0]]
    assert open_counts(preview) == [["CHANNEL_ONLY", 0, 3]]
    assert pick(preview, FLOW_COUNTS) == pick(reckon.import_flows(books, False), FLOW_COUNTS)
    assert len(reckon.open_findings()) == 3


def test_it_foretells_the_import_of_troubled_days(reckon):
    books = troubled_books(days=2)
    late, books.booked = books.booked, books.booked[::2]
    reckon.load(books)
    reckon.run(0)
    reckon.run(1)
    before = {d["id"] for d in reckon.diffs("--open")}

    def matched():
        return [reckon.json("report", "--date", date)[0]["matched_count"] for date in books.days]

    books.booked = late
    preview = try_flows(reckon, books)
    assert [s["matched_now"] for s in preview["statements"]] == matched()
    assert pick(preview, FLOW_COUNTS) == pick(reckon.import_flows(books), FLOW_COUNTS)
    assert [s["matched_after"] for s in preview["statements"]] == matched()
    after = {d["id"] for d in reckon.diffs("--open")}
    assert preview["differences_closed"] == len(before - after) > 0
    assert preview["differences_opened"] == len(after - before)
    assert sum(d["open_after"] - d["open_now"] for d in preview["differences"]) == len(after) - len(before)


def test_records_that_await_judging_are_not_put_down_to_the_file(reckon):
    books_of(*"ABC").write_bills(reckon.folder / "bills")
    reckon.import_flows(books_of("A"))
    reckon.run()
    reckon.import_flows(books_of("B"), False, "--no-worker")
    preview = try_flows(reckon, books_of("C"), False)
    assert (matches(preview), preview["differences_closed"]) == ([[DAYS[0], 3, 2, 3]], 1)


def test_it_names_what_would_be_withdrawn_as_the_import_does(reckon):
    orders = [f"M{n}" for n in range(50)]
    reckon.import_flows(books_of(*orders))
    fewer = books_of(*orders[:27])
    preview = try_flows(reckon, fewer)
    (noted,) = preview["noted"]
    assert pick(noted, ("note", "settled", "settled_amount_minor")) == ["WITHDRAWN", 23, 23_000]
    assert (preview["withdrawn"], len(preview["first_notes"])) == (23, 20)

    tried = import_file(reckon, fewer, "--covers", DAYS[0], "--dry-run").stderr.splitlines()
    assert tried[:20] == import_file(reckon, fewer, "--covers", DAYS[0]).stderr.splitlines()[:20]
    assert tried[20] == "and 3 more"
    again = import_file(reckon, fewer, "--covers", DAYS[0], "--dry-run")
    assert "this repeats import" in again.stderr and "WITHDRAWN" not in again.stderr


def test_it_refuses_what_the_import_refuses(reckon):
    reckon.import_flows(books_of(*"ABCD"))
    for books, options, status in [
        (books_of("A"), ("--covers", DAYS[0]), 3),
        (books_of(*"XYZ", day=-400), ("--covers", DAYS[0]), 3),
        (books_of("A", order_ref="B"), ("--partial",), 3),
        (books_of("A", currency="???"), ("--partial",), 3),
        (books_of("A"), ("--covers", "2099-01-01"), 2),
    ]:
        with storing_nothing(reckon):
            tried = import_file(reckon, books, *options, "--dry-run", status=status)
        assert tried.stderr == import_file(reckon, books, *options, status=status).stderr
    assert try_flows(reckon, books_of("A"), True, "--replace")["withdrawn"] == 3


def test_a_banks_file_shows_its_statements_money_and_payouts(reckon):
    trail = Trail(reckon)
    trail.top |= {"banks": {"main": {"format": "mt940", "account": IBAN}}}
    trail.configure()
    trail.payment(0, "M0", 10_000)
    trail.run(0)
    net = trail.net[0]

    def attempt(content):
        put(reckon.folder / "tried.txt", content)
        with storing_nothing(reckon):
            return reckon.json("bank", "import", "--bank", "main", "tried.txt", "--dry-run")

    def outcomes(preview):
        return [s["outcome"] for s in preview["statements"]]

    short = mt940(1, 0, 6, 0, (1, net - 100, trail.reference(0)), (1, -30, "rent"))
    preview = attempt(short)
    assert (outcomes(preview), preview["payouts_confirmed"], preview["import_id"]) == (["ADDED"], 0, None)
    (booked,) = preview["days"]
    assert pick(booked, ("booked_on", "money_in_minor", "money_out_minor")) == [day(1), net - 100, 30]
    real = import_bank_file(reckon, short)
    assert pick(preview, BANK_COUNTS) == pick(real, BANK_COUNTS)
    assert [p["state_after"] for p in preview["payouts"]] == [p["state"] for p in trail.payouts()]
    assert [d["type"] for d in preview["differences"] if d["open_after"]] == [f[0] for f in trail.findings()] != []

    preview = attempt(short)
    assert (outcomes(preview), preview["payouts"], preview["import_id"]) == (["UNCHANGED"], [], real["import_id"])

    preview = attempt(mt940(1, 0, 6, 0, (1, net, trail.reference(0))))
    assert (outcomes(preview), preview["payouts_confirmed"], preview["differences_closed"]) == (["REPLACES"], 1, 1)

    put(reckon.folder / "other.txt", short.replace(IBAN.encode(), b"NL01"))
    command = ("bank", "import", "--bank", "main", "other.txt")
    with storing_nothing(reckon):
        assert "no statement of the account" in reckon(*command, "--dry-run", status=3).stderr
