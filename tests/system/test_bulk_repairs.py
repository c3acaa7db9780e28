"""A repair in bulk leaves out what automation warns about."""

import json

from books import Books, channel_ref_of
from console import Console
from many import add_two_people, approval_of, ask, reconcile
from test_paid_twice import Shop

LOST = ("--type", "CHANNEL_ONLY")


def test_doubtful_payments_are_left_out_when_asked_and_skipped_when_applied(reckon_on_each_database, merchant):
    reckon, books = reckon_on_each_database, Books(clean=20)
    for n, order in enumerate(("lost", "elsewhere", "later", "returned", "parted")):
        books.bill(order, 100 + n)
    books.book("typo", 101, channel_ref="")
    books.both("refund", 103, order_ref="returned")
    books.book("parted?", 104, channel_ref=channel_ref_of("parted"))
    merchant.learn(books)
    reckon.configure(repair=merchant.settings(actions=[]), run_at="never")
    reckon.load(books)
    reckon.run(0)
    match, _ = reckon.json("matches", "--channel", "wechat")
    reckon("matches", "break", match["match_id"], "--reason", "another order", "--by", "lee")
    add_two_people(reckon)
    repair = ("resolve", "--all", "--channel", "wechat", *LOST, "--action", "record-payment", "--reason", "why")
    told = "1 may be booked already, 1 has a refund, reversal or chargeback, 1 was matched or parted by a rule"
    assert told in reckon(*repair, "--dry-run").stderr
    clerk = Console(reckon).user("chooser", "operator")
    chosen = [{key: clerk.diff("elsewhere")[key] for key in ("id", "version")}]
    (result,) = clerk.post("/api/diffs/bulk", action="record-payment", reason="why", items=chosen)["results"]
    assert "needs a decision of its own: our records may have" in result["error"]["message"]
    asked = reckon.signed_in("clerk", *repair)
    assert told in asked.stderr
    assert sorted(m["merchant_ref"] for m in reckon.json("bulk", "members", 1)) == ["later", "lost"]

    books.book("slip", 102, channel_ref="")
    reckon.import_flows(books)
    done = reckon.signed_in("checker", *approval_of(json.loads(asked.stdout)))
    assert "Skipped: 1 may be booked already" in done.stderr
    skipped = reckon.json("bulk", "members", 1, "--skipped")
    assert [(m["merchant_ref"], m["outcome"]) for m in skipped] == [("later", "MAY_BE_BOOKED")]
    assert merchant.applied == [("RECORD_PAYMENT", "lost")]


def test_an_order_that_is_paid_already_is_not_booked_in_bulk_but_may_be_refunded(reckon, merchant):
    shop = Shop(reckon, merchant)
    shop.configure(wallet={"repair": merchant.settings(actions=[])})
    shop.add("cards", "A1", order="O1")
    shop.run("cards")
    shop.add("wallet", "O1", day=1, ours=None)
    shop.run("wallet", 1)
    add_two_people(reckon)
    wallet = ("--channel", "wallet", *LOST)
    assert "1 is of an order that is paid already" in ask(reckon, *wallet, action="record-payment", status=3).stderr
    assert ask(reckon, *wallet, "--dry-run", action="refund")["count"] == 1


def test_what_a_person_has_decided_before_is_not_repaired_in_bulk(reckon, merchant):
    books = Books()
    books.bill("lost")
    decided = books.bill("decided")
    reckon.configure(repair=merchant.settings(actions=[]))
    reconcile(reckon, books)
    reckon("resolve", reckon.diff("decided")["id"], "--action", "fixed", "--reason", "booked by hand")
    decided.fen += 1
    reconcile(reckon, books)
    repair = ("resolve", "--all", "--channel", "wechat", *LOST, "--action", "record-payment", "--reason", "why")
    assert "Left out: 1 was repaired or decided before" in reckon(*repair, "--dry-run").stderr
