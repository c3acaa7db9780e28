"""A day with very many differences: each is written once and keeps its history, and one event stands for many."""

import json

from books import DAY, Books

SINGLY = 10_000
MANY = SINGLY + 500


def events_by_type(reckon):
    events = {}
    for (body,) in reckon.sql("SELECT body FROM outbox_event ORDER BY id"):
        event = json.loads(body)
        events.setdefault((event["event_type"], event["type"]), []).append(event)
    return events


def steps_of(reckon, reference):
    return reckon.sql(
        "SELECT action, status_before, status_after, reason FROM recon_audit a JOIN recon_diff d ON d.id = a.diff_id"
        " WHERE merchant_ref = %s ORDER BY diff_version",
        reference,
    )


def assert_each_is_announced_once(reckon, difference_type):
    events = events_by_type(reckon)
    single = {event["diff_id"] for event in events["difference.needs_review", difference_type]}
    rows = reckon.sql(
        "SELECT id, at_risk_minor FROM recon_diff WHERE type = %s AND status = 'WAIT_MANUAL_REVIEW'", difference_type
    )
    others = {diff_id: at_risk for diff_id, at_risk in rows if diff_id not in single}
    (many,) = events["difference.many_need_review", difference_type]
    assert (len(rows), len(single), many["count"]) == (MANY, SINGLY, len(others))
    assert (many["first_diff_id"], many["last_diff_id"]) == (min(others), max(others))
    assert (many["at_risk_minor"], many["currency"], many["date"]) == (sum(others.values()), "CNY", "2026-03-01")


def test_many_differences_that_no_repair_suits_open_for_people(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books()
    for n in range(MANY):
        at = DAY // 4 + n
        books.bill(f"A{n}", 1000, at)
        books.book(f"A{n}", 1001 + n % 7, at, version=0)
    books.bill("lost")
    books.book("unpaid")
    reckon.load(books)
    reckon.run()

    assert_each_is_announced_once(reckon, "AMOUNT_MISMATCH")
    why = b"statement 20260301WECHAT001; no automatic repair suits this AMOUNT_MISMATCH"
    assert steps_of(reckon, "A7") == [("open", None, "WAIT_MANUAL_REVIEW", why)]
    assert reckon.diff("A7")["note"] == "no automatic repair suits this AMOUNT_MISMATCH"
    # The rare ones are not lost among the many, and one that a repair suits is still left to the repair pass.
    events = events_by_type(reckon)
    assert [event["merchant_ref"] for event in events["difference.needs_review", "INTERNAL_ONLY"]] == ["unpaid"]
    assert [event["merchant_ref"] for event in events["difference.needs_review", "CHANNEL_ONLY"]] == ["lost"]
    assert [step[0] for step in steps_of(reckon, "lost")] == ["open", "send_to_people"]
    assert reckon.json("audit", "verify")["entries"] == reckon.sql("SELECT COUNT(*) FROM recon_audit")[0][0]

    # Among new ones, each is known again and none is opened twice.
    for row in books.booked[:MANY:10]:
        row.fen, row.version = 1000, 1
        books.book(f"new-{row.merchant_ref}")
    reckon.import_flows(books)
    reckon.run()
    assert sorted(reckon.sql("SELECT type, status, COUNT(*) FROM recon_diff GROUP BY 1, 2")) == [
        ("AMOUNT_MISMATCH", "FIXED", MANY // 10),
        ("AMOUNT_MISMATCH", "WAIT_MANUAL_REVIEW", MANY - MANY // 10),
        ("CHANNEL_ONLY", "WAIT_MANUAL_REVIEW", 1),
        ("INTERNAL_ONLY", "WAIT_MANUAL_REVIEW", MANY // 10 + 1),
    ]


def test_the_repair_pass_announces_many_lost_orders_together(reckon):
    books = Books(clean=1)
    for n in range(MANY):
        books.bill(f"L{n}", 1000 + n, DAY // 4 + n)
    reckon.load(books)
    reckon.run()

    assert_each_is_announced_once(reckon, "CHANNEL_ONLY")
    assert reckon.sql("SELECT COUNT(*) FROM recon_audit WHERE action = 'send_to_people'") == [(MANY,)]
