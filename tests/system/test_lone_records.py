"""Days on which the first level leaves nearly all over, and which are large enough to keep that in lists."""

import collections
import datetime
import time

from books import DAY, DAYS, NOON, Books, channel_ref_of
from scraping import Scrape, listening
from test_daily_run import totals
from test_warehouse import assert_sums_are_the_reports, export, query

# About 13 to a bucket, so that a few buckets have too few for a list.
ROWS = 3300
FEN = 100


def bill_many(books, first_second=3600):
    return [books.bill(f"M{n}", FEN, first_second + 10 * n) for n in range(ROWS)]


def book_without_merchant_ref(books, row, **changes):
    return books.book("", **({"fen": row.fen, "at": row.at, "channel_ref": row.channel_ref} | changes))


def suspended(reckon):
    return [s["merchant_ref"] for s in reckon.json("suspensions", "--channel", "wechat")]


def outcomes_of(reckon, reference):
    return [found["outcome"] for found in reckon.json("search", reference)]


def assert_few_groups_are_stored(reckon):
    assert len(reckon.sql("SELECT id FROM recon_group")) < ROWS / 10


def test_rows_wait_in_plain_sight_until_our_records_come(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books(days=2)
    rows = bill_many(books)
    books.write_bills(reckon.folder / "bills")
    day = reckon.run(0, "--wait", "0s")
    assert_few_groups_are_stored(reckon)
    assert totals(day, "channel") == {"READ": (ROWS, ROWS * FEN), "SUSPENDED": (ROWS, ROWS * FEN)}
    assert reckon.json("status", "--from", DAYS[0], "--to", DAYS[0])[0]["suspended"] == ROWS
    assert suspended(reckon) == [row.merchant_ref for row in rows]
    assert outcomes_of(reckon, "M7") == ["SUSPENDED"]
    export(reckon)
    assert_sums_are_the_reports(reckon, DAYS[0], DAYS[0])

    # The oldest two find their records on the next day: one by its key, and one by its other reference.
    books.book("M0", FEN, DAY + NOON)
    book_without_merchant_ref(books, rows[1], at=DAY + NOON)
    reckon.import_flows(books, False)
    reckon.run(0, "--wait", "0s")
    assert suspended(reckon) == [row.merchant_ref for row in rows[2:]]
    metric = Scrape(listening(reckon))
    assert metric("recon_suspensions") == ROWS - 2
    oldest = datetime.datetime.fromisoformat(f"{rows[2].time}+08:00").timestamp()
    assert abs(metric("recon_oldest_suspension_age_seconds") - (time.time() - oldest)) < 10

    for row in rows[3:]:
        books.book(row.merchant_ref, FEN, row.at)
    reckon.import_flows(books)
    day = reckon.run()
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "M2")]
    assert totals(day, "channel")["MATCHED"] == (ROWS - 1, (ROWS - 1) * FEN)
    assert suspended(reckon) == []


def test_records_without_a_merchant_ref_match_by_the_other(reckon):
    books = Books(days=2)
    rows = bill_many(books)
    book_without_merchant_ref(books, rows[1], fen=FEN + 1)
    for row in rows[2:]:
        book_without_merchant_ref(books, row)
    books.expect("CHANNEL_ONLY", "M0")
    books.expect("AMOUNT_MISMATCH", "M1")
    reckon.load(books)
    day = reckon.run()
    assert_few_groups_are_stored(reckon)
    assert reckon.open_findings() == books.expected
    assert totals(day, "internal")["MATCHED"] == totals(day, "channel")["MATCHED"] == (ROWS - 2, (ROWS - 2) * FEN)
    assert outcomes_of(reckon, "M7") == ["MATCHED", "MATCHED"]
    export(reckon)
    assert_sums_are_the_reports(reckon, DAYS[0], DAYS[0])
    matches = "SELECT COUNT(*), COUNT(DISTINCT channel_ref) FROM records WHERE outcome = 'MATCHED' GROUP BY match_id"
    assert collections.Counter(query(reckon, matches)) == {(2, 1): ROWS - 2}

    # The next day repeats one order and one of our records, and another of ours turns out to be wrong.
    books.bill("M5", FEN, DAY + NOON, channel_ref="again")
    book_without_merchant_ref(books, rows[6], at=DAY + NOON)
    books.booked[6].fen += 1
    books.expect("DUPLICATE_RECORD", "M5")
    books.expect("DUPLICATE_RECORD", "M6")
    books.expect("AMOUNT_MISMATCH", "M7")
    reckon.load(books)
    reckon.run(1)
    assert reckon.open_findings() == books.expected
    assert totals(reckon.status(), "channel")["MATCHED"] == (ROWS - 5, (ROWS - 5) * FEN)


def test_a_row_on_a_sealed_day_shows_when_it_loses_its_record(reckon):
    march_31, april_2, april_4 = 30, 32, 34
    books = Books(april_4 + 1)
    books.both("march", at=march_31 * DAY + NOON)
    for row in bill_many(books, april_2 * DAY + 3600):
        book_without_merchant_ref(books, row)
    # Of two rows with its reference, a record joins the one whose key comes first.
    books.bill("A", FEN, april_4 * DAY + NOON, channel_ref=channel_ref_of("M7"))
    reckon.configure(start_date=DAYS[march_31], lookback="2d", shards=1)
    reckon.load(books)
    for day in range(march_31, april_4):
        reckon.run(day)
    assert [month["result"] for month in reckon.json("prune", "--before", "2026-04", "--confirm")] == ["DROPPED"]
    reckon.run(april_4)
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "M7")]


def test_an_unpaid_attempt_of_the_day_before_is_found(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books(days=2)
    books.book("M7", FEN, status="INIT")
    bill_many(books, DAY + 3600)
    reckon.load(books, False)
    for day in (0, 1):
        reckon.run(day, "--wait", "0s")
    assert reckon.open_findings() == [("STATUS_MISMATCH", "PAYMENT", "M7")]
    assert totals(reckon.status(1), "channel")["SUSPENDED"] == (ROWS - 1, (ROWS - 1) * FEN)
