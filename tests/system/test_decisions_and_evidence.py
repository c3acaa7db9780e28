"""A decision or a repair holds for the records that it was made on, and for no others."""

import pymysql
import pytest

from books import DAYS, Books, channel_ref_of
from harness import eventually


def mistyped_order():
    books = Books(clean=2)
    books.bill("M1")
    return books, books.book("M1x", channel_ref=channel_ref_of("M1"), version=1)


def match_by_hand(reckon, books):
    reckon.configure(default_rules=False)
    reckon.load(books)
    reckon.run()
    billed, booked = reckon.diff("M1")["id"], reckon.diff("M1x")["id"]
    reckon("resolve", billed, "--action", "match", "--with", booked, "--reason", "mistyped")
    assert reckon.open_findings() == []
    return billed


def test_a_match_lapses_for_both_halves_when_one_of_them_changes(reckon):
    books, ours = mistyped_order()
    billed = match_by_hand(reckon, books)

    ours.status, ours.version = "FAILED", 2
    reckon.import_flows(books)
    reckon.run()
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "M1")]
    assert reckon.diff("M1")["predecessor_id"] == billed

    ours.status, ours.version = "SUCCESS", 3
    reckon.import_flows(books)
    reckon.run()
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "M1"), ("INTERNAL_ONLY", "PAYMENT", "M1x")]


def test_a_match_outlasts_a_rerun_and_the_correction_of_the_reference(reckon):
    books, ours = mistyped_order()
    match_by_hand(reckon, books)
    reckon("retry", "--channel", "wechat", "--date", DAYS[0], "--stage", "match")
    ours.merchant_ref, ours.version = "M1", 2
    reckon.import_flows(books)
    reckon.run()
    assert [d["status"] for d in reckon.diffs()] == ["FIXED", "FIXED"]


def test_an_order_that_we_booked_under_a_mistyped_number_is_not_recorded_again(reckon, merchant):
    books, _ = mistyped_order()
    books.bill("lost")
    merchant.learn(books)
    # The guard holds even where no rule links the two.
    reckon.configure(repair=merchant.settings(), default_rules=False)
    reckon.load(books)
    reckon.run()
    assert merchant.applied == [("RECORD_PAYMENT", "lost")]
    assert "under another reference" in reckon.diff("M1")["note"]


@pytest.mark.parametrize(("paid", "booked", "status"), [(2, 1, "FIXED"), (2, 0, "OPEN"), (3, 1, "OPEN")])
def test_a_refund_closes_a_repeated_payment_only_if_the_rest_adds_up(reckon, merchant, paid, booked, status):
    books = Books()
    for n in range(paid):
        books.bill("M1", channel_ref=f"C{n}", at=1000 + n)
    if booked:
        books.book("M1", channel_ref="C0", at=1000)
    merchant.learn(books)
    reckon.configure(repair=merchant.settings())
    reckon.load(books)
    reckon.run()
    reckon.resolve_with_four_eyes(1, "--action", "refund", "--reason", "paid again", status=None)
    assert merchant.applied == [("REFUND", "M1")]
    assert ("OPEN" if reckon.open_findings() else reckon.diff("M1")["status"]) == status


def test_a_decision_follows_a_row_without_our_reference_into_the_group_that_it_joins(reckon, merchant):
    books = Books()
    books.bill("", channel_ref="C1")
    reckon.load(books)
    reckon.run()
    reckon("resolve", 1, "--action", "ignore", "--reason", "not ours")

    reckon.configure(repair=merchant.settings())
    books.book("M1", channel_ref="C1", status="PROCESSING")
    reckon.import_flows(books)
    reckon.run()
    successor = reckon.diff("M1")
    assert (successor["type"], successor["predecessor_id"]) == ("STATUS_MISMATCH", 1)
    assert (merchant.queries, merchant.calls) == ([], [])


def test_a_cancel_holds_against_the_attempt_that_was_waiting_to_repair(reckon, merchant):
    books = Books()
    books.bill("lost")
    merchant.learn(books)
    reckon.configure(repair=merchant.settings())
    reckon.load(books)
    lock = "CONCAT('reckon/', SHA2(CONCAT(DATABASE(), '/repair/wechat'), 224))"
    with pymysql.connect(unix_socket=str(reckon.database.socket), user="root", database=reckon.name) as holder:
        holder.cursor().execute(f"DO GET_LOCK({lock}, 60)")
        worker = reckon.serve("worker")
        reckon.start_run(0, "--no-worker")
        eventually(lambda: reckon.sql("SELECT 1 FROM recon_task WHERE stage = 'repair'"))
        reckon("cancel", "--channel", "wechat", "--date", DAYS[0], "--no-worker")
        eventually(lambda: reckon.sql("SELECT 1 FROM recon_batch WHERE state = 'FAILED'"))
    worker.terminate()
    worker.wait()
    assert reckon.sql("SELECT repairs_allowed FROM recon_batch") == [(0,)]
    assert merchant.calls == []
