import csv
import gzip
import io
import json
import zipfile
from concurrent.futures import ThreadPoolExecutor

import pytest

from books import DAY, DAYS, MERCHANT_ID, Books, publish, troubled_books
from harness import eventually, findings

RESULT_TABLES = ["recon_batch", "recon_task", "recon_diff", "recon_audit", "recon_group", "outbox_event"]


def totals(day, side):
    return {
        t["outcome"]: (t["count"], t["amount_minor"])
        for t in day["totals"]
        if (t["side"], t["currency"]) == (side, "CNY")
    }


def test_three_days_give_the_planted_differences(reckon_on_each_database):
    reckon, books = reckon_on_each_database, troubled_books(days=3)
    reckon.configure(shards=None)
    reckon.load(books)
    for day in (2, 0, 1):
        reckon.run(day)

    assert reckon.open_findings() == books.expected
    assert reckon.json("suspensions", "--channel", "wechat") == []
    stages = reckon.status(1)["stages"]
    assert [s["shard"] for s in stages if s["stage"] == "match"] == [0]
    assert {s["state"] for s in stages} == {"SUCCEEDED"}


@pytest.mark.parametrize(("order", "shards"), [((0, 1, 2), 1), ((2, 1, 0), 7), ((1, 2, 0), 2)])
def test_the_order_of_days_and_the_shard_count_play_no_part(reckon, order, shards):
    books = troubled_books(days=3)
    reckon.configure(shards=shards)
    reckon.load(books)
    for day in order:
        reckon.run(day)
    assert findings(reckon.diffs()) == books.expected


def test_days_may_run_at_the_same_time(reckon_on_each_database):
    reckon, books = reckon_on_each_database, troubled_books(days=4)
    reckon.load(books)
    with ThreadPoolExecutor() as pool:
        list(pool.map(reckon.run, [0, 1, 2, 3, 1]))
    assert findings(reckon.diffs()) == books.expected


def test_the_summary_accounts_for_every_record(reckon):
    books = Books()
    books.both("paid", 1000)
    books.both("refund", 300, order_ref="paid")
    books.bill("lost", 70)
    books.book("unpaid", 5, status="INIT")
    books.book("midnight", 11, at=DAY - 1)
    reckon.load(books)
    day = reckon.run()

    assert (day["batch_no"], day["state"]) == ("20260301WECHAT001", "WAIT_MANUAL_REVIEW")
    assert totals(day, "channel") == {"READ": (3, 770), "MATCHED": (2, 700), "DIFFERENCE": (1, 70)}
    assert totals(day, "internal") == {
        "READ": (4, 716),
        "MATCHED": (2, 700),
        "SUSPENDED": (1, 11),
        "NO_MATCH_NEEDED": (1, 5),
    }
    assert [(d["risk"], d["type"], d["count"], d["at_risk_minor"]) for d in day["differences"]] == [
        ("P0", "CHANNEL_ONLY", 1, 70)
    ]


@pytest.mark.parametrize(
    "tampering",
    [
        "DELETE FROM channel_bill_detail LIMIT 1",
        "UPDATE payment_flow_recon SET amount_minor = amount_minor + 1 LIMIT 1",
    ],
)
def test_the_summary_fails_when_the_stored_rows_are_off_by_one(reckon, tampering):
    reckon.load(Books(clean=10))
    reckon.run()
    reckon.sql(tampering)
    failed = reckon("retry", "--channel", "wechat", "--date", DAYS[0], "--stage", "summary", status=4)
    assert "fails the conservation check" in failed.stderr
    assert reckon.status()["state"] == "FAILED"


def test_a_finished_day_with_unchanged_inputs_changes_nothing(reckon):
    books = troubled_books()
    reckon.load(books)
    first = reckon.run()
    before = [reckon.sql(f"SELECT * FROM {table}") for table in RESULT_TABLES]

    assert reckon.load(books)["added"] == 0
    assert reckon.run() == first
    for bill in (reckon.folder / "bills").iterdir():
        bill.unlink()
    assert reckon.run() == first
    assert [reckon.sql(f"SELECT * FROM {table}") for table in RESULT_TABLES] == before


def test_each_step_of_a_batch_is_audited(reckon):
    books = Books(clean=5)
    books.bill("lost", 70)
    reckon.load(books)
    reckon.run()
    books.both("late", 30)
    reckon.load(books)
    reckon.run()
    with reckon.holding("INSERT ON recon_task", "NEW.stage = 'download'") as reached:
        unchanged = reckon.start_run()
        eventually(reached)
        reckon("cancel", "--channel", "wechat", "--date", "2026-03-01")
    unchanged.wait(60)
    reckon.run()

    steps = reckon.sql("SELECT reason, action, status_after FROM recon_audit WHERE action LIKE 'batch%' ORDER BY id")
    run = [
        ("batch_reconcile", "RECONCILING"),
        ("batch_judge", "AUTO_REPAIRING"),
        ("batch_await_review", "WAIT_MANUAL_REVIEW"),
    ]
    by_batch = [[step[1:] for step in steps if step[0].startswith(b"20260301WECHAT00%d" % n)] for n in (1, 2, 3)]
    assert by_batch == [
        [*run, ("batch_replace", "FINISHED")],
        run,
        [("batch_fail", "FAILED"), ("batch_fetch", "BILL_DOWNLOADING"), ("batch_discard", None)],
    ]


def test_temporal_shows_readable_payloads_and_no_rows(reckon):
    reckon.load(troubled_books())
    reckon.run()
    show = ["workflow", "show", "--workflow-id", f"recon/wechat/{DAYS[0]}"]
    history = reckon.temporal_cli(*show, "--detailed")
    assert "input[0].channel: wechat" in history and f"input[0].date: {DAYS[0]}" in history
    events = json.loads(reckon.temporal_cli(*show, "--output", "json"))["events"]
    queues = {
        e["activityTaskScheduledEventAttributes"]["taskQueue"]["name"]
        for e in events
        if "SCHEDULED" in e["eventType"] and "ACTIVITY" in e["eventType"]
    }
    assert queues == {"reckon-workflows", "reckon-ingest", "reckon-match", "reckon-repair"}
    assert "one-fen" not in history


def spoil(path, fault):
    text = path.read_text()
    lines = text.splitlines(keepends=True)
    if fault == "checksum":
        return path.write_text(text.replace("OK3", "OK4"))
    spoilt = {
        "cut": "".join(lines[:5]),
        "amount": text.replace("`1.02,", "`1.O2,"),
        "footer": "".join(lines[:3] + lines[4:]),
        "day": text.replace(DAYS[0], DAYS[1]),
        "merchant": text.replace(MERCHANT_ID, "1700000002"),
    }
    return publish(path, spoilt[fault].encode())


@pytest.mark.parametrize(
    ("fault", "words"),
    [
        ("checksum", ["MD5"]),
        ("cut", ["line 5", "cut"]),
        ("amount", ["line 4", "1.O2"]),
        ("footer", ["line 12", "总交易单数"]),
        ("day", ["line 3", f"not the statement for {DAYS[0]}"]),
        ("merchant", ["line 2", "1700000002"]),
    ],
)
def test_a_faulty_bill_is_refused_once_and_a_sound_one_then_passes(reckon, fault, words):
    books = Books(clean=10)
    reckon.configure(merchant_id=MERCHANT_ID)
    reckon.load(books)
    spoil(reckon.folder / "bills" / f"{DAYS[0]}.csv", fault)

    (message,) = [line for line in reckon.run(status=3).stderr.splitlines() if words[-1] in line]
    assert all(word in message for word in words), message
    failed = reckon.status()
    assert (failed["state"], failed["totals"], reckon.diffs()) == ("FAILED", [], [])
    assert [s["attempts"] for s in failed["stages"] if s["state"] == "FAILED"] == [1]
    assert reckon.sql("SELECT COUNT(*) FROM channel_bill_detail") == [(0,)]

    reckon.load(books)
    day = reckon.run()
    assert (day["batch_no"], day["state"]) == ("20260301WECHAT001", "FINISHED")


def zipped(content):
    archive = io.BytesIO()
    with zipfile.ZipFile(archive, "w", zipfile.ZIP_DEFLATED) as members:
        members.writestr("bill.csv", content)
    return archive.getvalue()


@pytest.mark.parametrize("pack", [gzip.compress, zipped])
def test_a_packed_bill_is_read_and_kept_as_it_came(reckon, pack):
    books = troubled_books()
    reckon.import_flows(books)
    packed = pack(books.bill_text(0).encode())
    publish(reckon.folder / "bills" / f"{DAYS[0]}.csv", packed)
    reckon.run()

    assert reckon.open_findings() == books.expected
    (kept,) = (reckon.folder / "data").rglob(reckon.status()["files"][0]["sha256"] + "*")
    assert kept.read_bytes() == packed
    assert "`lost-0," in reckon.diff("lost-0")["sources"][0]["raw_line"]


def test_a_late_bill_is_waited_for_up_to_the_deadline(reckon):
    books = Books(clean=5)
    reckon.import_flows(books)
    assert "gave up waiting for the statement" in reckon.run(0, "--wait", "1s", status=4).stderr

    waiting = reckon.start_run()
    eventually(lambda: reckon.status()["stages"][0]["state"] == "WAITING")
    assert reckon.status()["stages"][0]["next_try_at"]
    books.write_bills(reckon.folder / "bills")
    assert waiting.wait(120) == 0
    assert reckon.status()["state"] == "FINISHED"


def test_a_day_may_come_as_several_files(reckon):
    payments, refunds = Books(), Books()
    payments.both("order")
    refunds.bill("refund", order_ref="order")
    reckon.configure(source=["bills/{date}.csv", "refunds/{date}.csv"])
    reckon.load(payments)
    reckon.run(0, "--wait", "0s", status=4)
    refunds.write_bills(reckon.folder / "refunds")
    reckon.run()
    assert reckon.open_findings() == [("CHANNEL_ONLY", "REFUND", "refund")]


def test_references_stay_text_in_the_database_and_in_every_output(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books()
    references = ["=1+1", "a'; DROP TABLE recon_diff; --", "b\\N?", "\\", 'c"d,e', "订单", "A1", "a1", "0A1", "f\tg"]
    for reference in references:
        books.book(reference)
    reckon.load(books)
    reckon.run()

    assert sorted(d["merchant_ref"] for d in reckon.diffs()) == sorted(references)
    exported = csv.DictReader(io.StringIO(reckon("diffs", "--channel", "wechat", "--output", "csv").stdout))
    assert sorted(row["merchant_ref"] for row in exported) == sorted(["'=1+1", *references[1:]])
    assert "f\\x09g" in reckon("diffs", "--channel", "wechat").stdout


def test_finance_can_look_a_statement_row_up_in_sql(reckon_on_each_database):
    reckon = reckon_on_each_database
    reckon.load(Books(clean=10))
    reckon.run()
    query = "SELECT amount_minor, line_no FROM current_bill_detail WHERE channel = 'wechat'"
    query += " AND ref_hash = CRC32(%s) AND merchant_ref = %s"
    assert reckon.sql(query, "OK3", "OK3") == [(103, 5)]


def test_a_run_does_not_wait_for_the_lock_of_another_day(reckon):
    reckon.load(Books(days=2, clean=4))
    reckon.run(0)
    with reckon.holding("UPDATE ON recon_day", f"NEW.recon_date = '{DAYS[0]}'") as reached:
        reckon.start_run(0)
        eventually(reached)
        assert reckon.start_run(1).wait(60) == 0
