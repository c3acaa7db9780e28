"""A day does not look clean while your records are not judged, or not complete."""

from books import DAYS, Books
from console import Console

DAY_0 = ["--channel", "wechat", "--date", DAYS[0]]
UNJUDGED = "stored but not judged yet"


def unjudged_day(reckon):
    books = Books(clean=3)
    record = books.both("one-fen")[1]
    reckon.load(books)
    reckon.run()
    record.fen += 1
    # As after a kill, the records are stored and nothing judges them.
    return reckon.import_flows(books, True, "--no-worker")["import_id"]


def who_tells_of_unjudged_records(reckon):
    said = {
        "status": reckon.status()["remark"],
        "diffs": reckon("diffs", "--channel", "wechat", "--open").stderr,
        "report": reckon("report", *DAY_0).stderr,
        "doctor": reckon("doctor").stdout,
    }
    return [command for command, text in said.items() if UNJUDGED in text]


def test_records_that_are_not_judged_are_told_of_until_the_day_is_run_again(reckon):
    unjudged_day(reckon)
    assert who_tells_of_unjudged_records(reckon) == ["status", "diffs", "report", "doctor"]
    assert reckon.diffs() == []
    assert reckon("diffs", "--channel", "wechat", "--date", DAYS[1]).stderr.count(UNJUDGED) == 0
    assert f"`reckon run --channel wechat --date {DAYS[0]}`" in reckon("doctor").stdout

    reckon.run()
    assert who_tells_of_unjudged_records(reckon) == []
    assert reckon.open_findings() == [("AMOUNT_MISMATCH", "PAYMENT", "one-fen")]


def test_a_live_feed_may_be_ahead_for_a_minute(reckon_on_each_database):
    reckon = reckon_on_each_database
    delivery = unjudged_day(reckon)
    reckon.environment["FEED_TOKEN"] = "a-token-that-is-long-enough-for-a-feed"
    reckon.configure(feeds={"shop": {"type": "http", "token_env": "FEED_TOKEN"}})
    reckon.sql("UPDATE recon_import SET kind = 'FEED', source = 'shop', imported_at = NOW(3) WHERE id = %s", delivery)
    assert reckon.status()["remark"] == ""
    reckon.sql("UPDATE recon_import SET imported_at = imported_at - INTERVAL 61 SECOND WHERE id = %s", delivery)
    assert UNJUDGED in reckon.status()["remark"]


def test_a_day_says_how_many_rows_wait_for_your_records(reckon):
    books = Books(clean=3)
    books.write_bills(reckon.folder / "bills")
    remark = "your records are not declared complete for this day; rows that wait: 3"
    assert reckon.run()["remark"] == remark
    shown = Console(reckon).user("oncall", "operator").get(f"/api/runs/wechat/{DAYS[0]}")["summary"]
    assert (shown["remark"], shown["remark_words"]["code"]) == (remark, "rows_wait_for_records")
    assert reckon("report", *DAY_0).stderr == f"{DAYS[0]} of wechat: {remark}\n"

    reckon.import_flows(books)
    assert (reckon.status()["remark"], reckon("report", *DAY_0).stderr) == ("", "")
