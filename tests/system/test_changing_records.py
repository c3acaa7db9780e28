"""Results follow the merchant's records and re-issued statements, whenever those come."""

import dataclasses
import random

import pytest

from books import DAY, DAYS, NOON, Books, Row, troubled_books
from harness import Reckon, eventually


def suspended(reckon):
    return sorted(
        (s["side"], s["merchant_ref"], s["channel_ref"]) for s in reckon.json("suspensions", "--channel", "wechat")
    )


def only(*rows, days=1):
    books = Books(days)
    books.booked = list(rows)
    return books


def test_a_lagging_feed_never_looks_like_lost_orders(reckon):
    books = troubled_books(days=2)
    books.write_bills(reckon.folder / "bills")
    reckon.import_flows(only(*(row for row in books.booked if row.at < NOON - 100)), covers=False)
    day = reckon.run()
    reckon.run(1)
    assert day["suspended"] > 25
    assert {d["type"] for d in reckon.diffs()} == {"DUPLICATE_RECORD"}

    reckon.import_flows(books)
    assert reckon.open_findings() == books.expected
    assert suspended(reckon) == []


def test_a_run_waits_for_the_feed_and_an_import_wakes_it(reckon):
    books = troubled_books()
    reckon.configure(feed_wait="1h")
    books.write_bills(reckon.folder / "bills")
    waiting = reckon.start_run()
    eventually(lambda: "not declared complete" in waiting.log.read_text())
    reckon.import_flows(books)
    assert waiting.wait(120) == 0
    assert reckon.open_findings() == books.expected


def test_a_payment_at_midnight_waits_for_the_next_bill(reckon):
    books = Books(days=2)
    books.book("noon")
    books.book("midnight", at=DAY - 1)
    reckon.load(books)
    reckon.run(0)
    assert reckon.open_findings() == [("INTERNAL_ONLY", "PAYMENT", "noon")]
    assert [s[1] for s in suspended(reckon)] == ["midnight"]

    reckon.run(1)
    assert reckon.diff("midnight")["date"] == DAYS[0]
    assert suspended(reckon) == []


def test_a_reference_that_returns_after_the_lookback_is_another_order(reckon):
    books = Books(days=6)
    books.both("reused", at=NOON)
    books.bill("reused", at=5 * DAY + NOON, channel_ref="second")
    books.bill("slow", at=NOON)
    books.book("slow", at=3 * DAY + NOON)
    reckon.configure(lookback="3d")
    reckon.load(books)
    for day in (5, 0, 3):
        reckon.run(day)
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "reused")]


def test_a_difference_keeps_its_id_and_closes_by_itself(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books()
    books.bill("order")
    reckon.load(books)
    reckon.run()
    seen = [reckon.diff("order")]
    for version, fields in enumerate([{"fen": 999}, {}, {"at": NOON + 40 * DAY}], start=1):
        reckon.import_flows(only(Row("order", payment_id="1", version=version, **fields)))
        seen.append(reckon.diff("order"))
        assert reckon.status()["state"] == ("FINISHED" if version == 2 else "WAIT_MANUAL_REVIEW")

    assert [(d["id"], d["type"], d["status"]) for d in seen] == [
        (1, "CHANNEL_ONLY", "WAIT_MANUAL_REVIEW"),
        (1, "AMOUNT_MISMATCH", "WAIT_MANUAL_REVIEW"),
        (1, "AMOUNT_MISMATCH", "FIXED"),
        (1, "CHANNEL_ONLY", "WAIT_MANUAL_REVIEW"),
    ]
    assert [step["version"] for step in seen[-1]["history"]] == list(range(1, seen[-1]["version"] + 1))


def test_old_versions_change_nothing(reckon):
    books = Books()
    books.bill("numbered")
    books.bill("unnumbered")
    books.book("numbered", payment_id="n", version=5)
    books.book("unnumbered", payment_id="u")
    reckon.load(books)
    reckon.run()

    late = only(Row("numbered", 1, payment_id="n", version=4), Row("unnumbered", payment_id="u", status="PROCESSING"))
    assert reckon.import_flows(late)["outdated"] == 2
    late.book("other", status="INIT", payment_id="o")
    again = reckon.import_flows(late)
    assert (again["added"], again["unchanged"]) == (1, 2)
    assert reckon.diffs() == []


def test_a_refused_file_of_records_stores_and_declares_nothing(reckon):
    reckon.import_flows(only(Row("a", payment_id="1", version=1)), covers=False)
    only(Row("b", payment_id="2"), Row("a", 7, payment_id="1", version=1)).write_flows(reckon.folder / "bad.csv")
    refused = reckon("flows", "import", "--channel", "wechat", "bad.csv", "--covers", DAYS[0], status=3)
    assert "bad.csv: line " in refused.stderr
    assert "payment_id 1 came before with the same version and other content" in refused.stderr
    assert reckon.sql("SELECT COUNT(*) FROM payment_flow_recon UNION ALL SELECT COUNT(*) FROM recon_feed_coverage") == [
        (1,),
        (0,),
    ]


def test_a_reissued_statement_becomes_the_next_revision(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books(clean=10)
    wrong, _ = books.bill("corrected", 999), books.book("corrected")
    books.book("added")
    removed = books.bill("removed")
    books.bill("ignored")
    books.bill("still-lost")
    reckon.load(books)
    reckon.run()
    before = {d["merchant_ref"]: d["id"] for d in reckon.diffs()}
    reckon("resolve", before["ignored"], "--action", "ignore", "--reason", "a test order", "--by", "finance")

    wrong.fen = 1000
    books.billed.remove(removed)
    books.billed.insert(0, Row("added"))
    books.write_bills(reckon.folder / "bills")
    day = reckon.run()

    assert [day[key] for key in ("batch_no", "rows_added", "rows_removed", "rows_changed")] == [
        "20260301WECHAT002",
        1,
        1,
        1,
    ]
    after = {d["merchant_ref"]: d for d in reckon.diffs()}
    assert {reference: d["id"] for reference, d in after.items()} == before
    for mended in ("corrected", "added", "removed"):
        assert after[mended]["status"] == "FIXED"
        assert "re-issued statement 20260301WECHAT002" in after[mended]["note"]
    assert (after["ignored"]["status"], after["still-lost"]["status"]) == ("IGNORED", "WAIT_MANUAL_REVIEW")
    assert [revision["counts"] for revision in reckon.status()["revisions"]] == [False, True]
    assert reckon.sql("SELECT COUNT(*) FROM channel_bill_detail GROUP BY batch_id") == [(14,), (14,)]


def test_the_same_file_read_another_way_is_a_new_revision_and_a_broken_one_changes_nothing(reckon):
    books = troubled_books()
    reckon.load(books)
    reckon.run()
    reckon.configure(merchant_id="1")
    reckon.run(status=3)
    assert reckon.open_findings() == books.expected

    reckon.sql("UPDATE recon_batch SET content_key = 'an older parser' WHERE revision = 1")
    reckon.configure()
    day = reckon.run()
    assert (day["batch_no"], day["rows_changed"]) == ("20260301WECHAT002", 0)
    assert len(reckon.diffs()) == len(books.expected)


def test_a_decision_stands_until_the_evidence_changes(reckon):
    books = Books()
    books.bill("order")
    booked = books.book("order", 999, version=1)
    reckon.load(books)
    reckon.run()
    reckon("resolve", 1, "--action", "ignore", "--reason", "one fen")
    reckon("retry", "--channel", "wechat", "--date", DAYS[0], "--stage", "match")
    books.book("order", status="FAILED", at=NOON - 60)
    reckon.import_flows(books)
    assert [(d["id"], d["status"]) for d in reckon.diffs()] == [(1, "IGNORED")]

    booked.fen, booked.version = 500, 2
    reckon.import_flows(books)
    assert [(d["id"], d["status"]) for d in reckon.diffs()] == [(1, "IGNORED"), (2, "WAIT_MANUAL_REVIEW")]
    assert reckon.diff("order")["predecessor_id"] == 1


def test_what_rows_are_stored_by_cannot_change_once_there_are_any(reckon):
    reckon.configure(match_on="channel_ref")
    reckon.diffs()
    reckon.configure()
    reckon.import_flows(Books(clean=1))
    reckon.configure(match_on="channel_ref")
    assert "match_on = merchant_ref" in reckon.run(status=2).stderr


def tangled_row(rng, days, **fields):
    """Few references for many rows, so that groups collide in every way."""
    order = f"T{rng.randrange(60)}"
    at = rng.randrange(days) * DAY + rng.choice([1, NOON, NOON, DAY - 1])
    row = Row(order, rng.choice([1000] * 9 + [7]), at, **fields)
    if rng.random() < 0.1:
        row.channel_ref = Row(f"T{rng.randrange(60)}").channel_ref
    return row


def tangled_record(rng, books, payment_id, version):
    row = tangled_row(rng, len(books.days) + 1)
    if rng.random() < 0.6:
        row = dataclasses.replace(rng.choice(books.billed))
    row.payment_id, row.version = payment_id, version
    row.status = rng.choice(["SUCCESS"] * 4 + ["PROCESSING", "FAILED"])
    if rng.random() < 0.25:
        row.merchant_ref = ""
    return row


def results(reckon, days):
    columns = ("date", "type", "merchant_ref", "channel_ref", "channel_amount_minor", "internal_amount_minor")
    differences = sorted(str([d[column] for column in columns]) for d in reckon.diffs("--open"))
    return differences, suspended(reckon), [reckon.status(day)["totals"] for day in range(days)]


@pytest.mark.parametrize("seed", range(3))
def test_any_history_ends_like_one_run_on_the_final_inputs(reckon, tmp_path_factory, seed):
    rng, days = random.Random(seed), 5
    books = Books(days)
    books.billed = [tangled_row(rng, days) for _ in range(60)]
    books.write_bills(reckon.folder / "bills")
    reckon.configure(lookback="2d")
    current = {}
    steps = [*range(days), *["import"] * 5, "reissue", "reissue"]
    rng.shuffle(steps)
    for version, step in enumerate(steps):
        if step == "import":
            changed = {str(rng.randrange(80)) for _ in range(25)}
            current |= {key: tangled_record(rng, books, key, version) for key in sorted(changed)}
            reckon.import_flows(only(*(current[key] for key in sorted(changed))), rng.choice([False, *books.days]))
        elif step == "reissue":
            day = rng.randrange(days)
            books.billed = [row for row in books.billed if row.at // DAY != day or rng.random() < 0.7]
            books.billed += [row for row in (tangled_row(rng, days) for _ in range(20)) if row.at // DAY == day]
            books.write_bills(reckon.folder / "bills")
            reckon.run(day)
        else:
            reckon.run(step)
    books.booked = list(current.values())
    reckon.import_flows(books)

    with Reckon(tmp_path_factory.mktemp("fresh"), reckon.database, reckon.temporal) as fresh:
        fresh.configure(lookback="2d", shards=1)
        fresh.load(books)
        fresh("backfill", "--channel", "wechat", "--from", DAYS[0], "--to", DAYS[days - 1])
        assert results(reckon, days) == results(fresh, days)
