"""Causes on real runs. tests/domain/cause_cases.txt has each kind of cause."""

from books import DAY, DAYS, Books
from console import Console, load_with_tenants
from many import excess_fen, overcharged, reconcile

HOUR = 3600


def causes(reckon):
    return reckon.json("causes", "--channel", "wechat")


def test_a_cause_is_a_filter_that_outlasts_its_differences(reckon_on_each_database):
    reckon, books = reckon_on_each_database, overcharged(60)
    books.billed = [row for row in books.billed if not 14 * HOUR <= row.at < 15 * HOUR]
    books.booked = [row for row in books.booked if not 14 * HOUR <= row.at < 15 * HOUR]
    for n in range(36):
        books.bill(f"outage{n}", at=14 * HOUR + 120 + 60 * n)
    books.book("abandoned", at=14 * HOUR + 1230, status="INIT")
    reconcile(reckon, books)
    fees, outage, _ = found = causes(reckon)
    assert [(cause["count"], cause["cause"]) for cause in found] == [
        (57, "57 fees are 1.00% instead of 0.60%"),
        (36, f"no paid records of yours from 14:02 to 14:37 on {DAYS[0]}"),
        (1, "1 CHANNEL_ONLY, grouped by type alone"),
    ]
    assert (fees["at_risk"], fees["first_date"], fees["code"]) == ({"CNY": excess_fen(books)}, DAYS[0], "fee_rate")
    members = [[d["id"] for d in reckon.diffs("--cause", cause["id"])] for cause in found]
    assert sorted(sum(members, [])) == sorted(d["id"] for d in reckon.diffs("--open"))
    assert [cause["example_id"] for cause in found] == [min(ids) for ids in members]

    reckon("resolve", reckon.diff("outage0")["id"], "--action", "fixed", "--reason", "booked elsewhere")
    assert len(reckon.diffs("--cause", outage["id"])) == 35
    assert [d["merchant_ref"] for d in reckon.diffs("--cause", outage["id"], "--ref", "outage7")] == ["outage7"]
    assert reckon.diffs("--cause", "0" * 12) == []
    assert "12 characters" in reckon("diffs", "--channel", "wechat", "--cause", "fees", status=2).stderr


def test_an_export_in_the_wrong_zone_is_one_cause_and_hides_no_lost_order(reckon):
    books = Books()
    for n in range(32 * 6):
        at = n * 600 + 30
        if at < DAY:
            books.bill(f"P{n}", at=at)
        if at >= 8 * HOUR and n != 72:
            books.book(f"P{n}", at=at - 8 * HOUR + 2)
    reconcile(reckon, books)
    shifted, rest = causes(reckon)
    assert shifted["cause"] == "times are 8 hours apart: yours are earlier"
    assert shifted["count"] == len(reckon.diffs("--open")) - 1 > 90
    assert [d["merchant_ref"] for d in reckon.diffs("--cause", rest["id"])] == ["P72"]


def test_a_user_who_is_limited_to_a_tenant_sees_and_decides_only_its_differences(reckon):
    load_with_tenants(reckon, overcharged(10), {f"F{n}": "acme" for n in range(4)})
    reckon.run(0)
    console = Console(reckon)
    acme, anyone = console.user("acme", "operator", tenants=["acme"]), console.user("anyone", "operator")
    assert [cause["count"] for cause in anyone.get("/api/causes")["items"]] == [10, 1]
    (cause,) = acme.get("/api/causes")["items"]
    assert (cause["count"], cause["values"]) == (4, {"ours": "0.60%", "theirs": "1.00%"})
    selection = {"channel": "wechat", "cause": cause["id"]}
    page = acme.get("/api/diffs", limit=3, **selection)
    rest = acme.get("/api/diffs", cursor=page["next_cursor"], **selection)
    assert sorted(d["merchant_ref"] for d in page["items"] + rest["items"]) == ["F0", "F1", "F2", "F3"]

    def decide(client):
        digest = client.get("/api/bulk-decisions/preview", action="ignore", **selection)["digest"]
        return client.post("/api/bulk-decisions", action="ignore", reason="the new rate", digest=digest, **selection)

    own, others = decide(acme), decide(anyone)
    assert [(bulk["state"], bulk["decided"]) for bulk in (own, others)] == [("DONE", 4), ("DONE", 6)]
    assert [bulk["id"] for bulk in acme.get("/api/bulk-decisions")["items"]] == [own["id"]]
    acme.get(f"/api/bulk-decisions/{others['id']}", 404)
    acme.get(f"/api/bulk-decisions/{others['id']}/members", 404)
