"""March is pruned. With a lookback of two days, that seals the days up to April 2, or beyond if a group reaches on."""

import datetime

from books import DAY, DAYS, FIRST_MIDNIGHT, NOON, Books, publish
from harness import eventually, findings

MARCH_31, APRIL_1 = 30, 31


def noon(day):
    return day * DAY + NOON


def configure(reckon, **more):
    reckon.configure(**({"start_date": DAYS[MARCH_31], "lookback": "2d", "shards": 1} | more))


def reconcile(reckon, books, last_day):
    configure(reckon)
    reckon.load(books)
    reckon("backfill", "--channel", "wechat", "--from", DAYS[MARCH_31], "--to", DAYS[last_day])


def prune(reckon, *options):
    (march,) = reckon.json("prune", "--before", "2026-04", *options)
    assert march["month"] == "2026-03"
    return march


def rows_of_march(reckon):
    tables = ("channel_bill_detail", "payment_flow_recon")
    return [reckon.sql(f"SELECT COUNT(*) FROM {table} WHERE recon_date < '2026-04-01'")[0][0] for table in tables]


def test_a_month_is_kept_while_anything_needs_it(reckon):
    books = Books(40)
    books.both("march", at=noon(MARCH_31))
    books.bill("lost", at=noon(APRIL_1 + 1))
    reconcile(reckon, books, APRIL_1 + 1)

    def kept_for():
        march = prune(reckon, "--confirm")
        assert (march["result"], rows_of_march(reckon)) == ("KEPT", [1, 1])
        return march["needed_by"]

    assert kept_for() == "wechat has an open difference on 2026-04-02; wechat has no run on 2026-04-03"
    lost = reckon.diff("lost")["id"]
    reckon("resolve", lost, "--action", "ignore", "--reason", "another shop's")

    bill = reckon.folder / "bills" / f"{DAYS[APRIL_1 + 2]}.csv"
    publish(bill, b"broken")
    reckon.run(APRIL_1 + 2, status=3)
    assert kept_for() == "wechat has an unfinished run on 2026-04-03"

    books.book("late", at=(APRIL_1 + 3) * DAY - 1)
    reckon.load(books)
    reckon.run(APRIL_1 + 2)
    assert kept_for() == "wechat has a suspension on 2026-04-03"

    books.bill("late", at=(APRIL_1 + 3) * DAY + 1)
    reckon.load(books)
    reckon.run(APRIL_1 + 3)
    reckon.sql(
        "INSERT INTO recon_repair_record (repair_no, group_id, action, diff_id, channel_id, recon_date, state,"
        " requested_by, currency, amount_minor, claim, request) SELECT 'R1', group_id, 'REFUND', id, channel_id,"
        " recon_date, 'PENDING', 'ann', currency, 1, 1, '{}' FROM recon_diff"
    )
    assert kept_for() == "wechat has a pending repair on 2026-04-02"
    reckon.sql("DELETE FROM recon_repair_record")

    # Partitions are shared, so a channel counts even if this configuration does not have it.
    other = {"format": "wechat_trade", "source": "other/{date}.csv", "start_date": DAYS[0]}
    configure(reckon, top={"channels": {"other": other}})
    reckon("flows", "import", "--channel", "other", "flows.csv", "--partial")
    configure(reckon)
    assert "other has records without a statement on 2026-03-31" in prune(reckon, "--confirm")["needed_by"]
    assert not reckon.sql("SELECT 1 FROM recon_audit WHERE action = 'prune'")


def test_results_stand_after_pruning_whatever_comes_later(reckon_on_each_database):
    reckon = reckon_on_each_database
    books = Books(40)
    _, changed = books.both("changed", at=noon(MARCH_31), version=1)
    books.both("replayed", at=noon(MARCH_31))
    _, in_margin = books.both("in-margin", at=noon(APRIL_1 + 1), version=1)
    unpaid = books.book("paid-later", at=noon(MARCH_31), status="INIT", version=1)
    books.bill("ignored", at=noon(MARCH_31))
    books.book("straddles", at=APRIL_1 * DAY - 1), books.bill("straddles", at=APRIL_1 * DAY + 1)
    first_open = APRIL_1 + 3
    reconcile(reckon, books, first_open)
    reckon("resolve", reckon.diff("ignored")["id"], "--action", "ignore", "--reason", "another shop's")

    def results():
        report = reckon.json("report", "--from", DAYS[MARCH_31], "--to", DAYS[APRIL_1])
        return report, reckon.diff("ignored"), [reckon.status(day)["totals"] for day in (MARCH_31, APRIL_1)]

    before = results()
    assert "ignored" in before[1]["sources"][0]["raw_line"]
    assert (prune(reckon)["result"], rows_of_march(reckon)) == ("WOULD_DROP", [3, 4])
    march = prune(reckon, "--confirm", "--by", "ann")
    assert (march["result"], march["sealed_to"], rows_of_march(reckon)) == ("DROPPED", DAYS[first_open - 1], [0, 0])
    assert reckon.sql("SELECT actor FROM recon_audit WHERE action = 'prune'") == [(b"ann",)]
    assert reckon.sql("SELECT payment_id FROM payment_flow_version") == [(in_margin.payment_id.encode(),)]
    assert results() == before

    books.bill("added", at=noon(APRIL_1))
    books.write_bills(reckon.folder / "bills")
    for command, day in (("run", MARCH_31), ("run", APRIL_1), ("retry", APRIL_1 + 2), ("repair", MARCH_31)):
        stage = ["--stage", "match"] if command == "retry" else []
        assert "pruned" in reckon(command, "--channel", "wechat", "--date", DAYS[day], *stage, status=3).stderr

    changed.fen, changed.version = 1, 2
    in_margin.at, in_margin.version = noon(first_open + 1), 2
    unpaid.at, unpaid.status, unpaid.version = noon(first_open + 1), "SUCCESS", 2
    books.book("new-in-march", at=noon(MARCH_31))
    books.bill("paid-later", at=unpaid.at)
    # The second level widens its reach to "in-margin", and so meets what is left of the first "straddles".
    books.bill("in-margin", at=noon(first_open), channel_ref="6")
    books.bill("straddles", at=noon(first_open), channel_ref="7")
    books.book("unbilled", at=noon(first_open))
    imported = reckon.load(books)
    assert (imported["added"], imported["updated"], imported["unchanged"]) == (2, 0, 0)
    reckon.run(first_open)
    reckon.run(first_open + 1)
    assert findings(reckon.diffs("--open")) == [
        ("CHANNEL_ONLY", "PAYMENT", "straddles"),
        ("DUPLICATE_RECORD", "PAYMENT", "in-margin"),
        ("INTERNAL_ONLY", "PAYMENT", "unbilled"),
    ]
    assert results() == before
    assert reckon.json("prune", "--before", "2026-04") == []


def test_a_prune_that_was_stopped_is_finished_by_the_next(reckon):
    books = Books(40)
    books.both("march", at=noon(MARCH_31))
    reconcile(reckon, books, APRIL_1 + 2)
    with reckon.holding("DELETE ON payment_flow_version", "TRUE") as waiting:
        first = reckon.start("prune", "--before", "2026-04", "--confirm")
        eventually(waiting, "the prune")
        first.kill()
    assert "pruned" in reckon.run(MARCH_31, status=3).stderr
    assert (prune(reckon, "--confirm")["result"], rows_of_march(reckon)) == ("DROPPED", [0, 0])
    assert not reckon.sql("SELECT 1 FROM payment_flow_version")
    assert len(reckon.sql("SELECT 1 FROM recon_audit WHERE action = 'prune'")) == 1


def test_a_month_that_days_to_come_look_back_at_is_kept(reckon):
    configure(reckon, start_date="2099-01-01")
    books = Books()
    books.book("today", at=int((datetime.datetime.now() - FIRST_MIDNIGHT).total_seconds()))
    reckon.import_flows(books, covers=False)
    (month,) = reckon.json("prune", "--before", "2099-01", "--confirm")
    assert (month["result"], "look back" in month["needed_by"]) == ("KEPT", True)
    assert "month such as" in reckon("prune", "--before", "2026-04-01", status=2).stderr
