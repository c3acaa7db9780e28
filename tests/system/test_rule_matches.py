"""Rule matches in the daily run: how they come and go, what people can do to them, and their proof."""

import csv
import json
import zipfile

import pytest
from playwright.sync_api import expect

from books import DAYS, Books
from browser import Visitors, button, card, confirm
from console import Console
from invoices import SETTINGS, Invoices
from money_trail import IBAN, Entry, Trail, day

WEEK = {
    "B1 INV-41001": "MATCHED",
    "B2 INV-41002 INV-41003": "MATCHED",
    "B3 B4 INV-41004": "MATCHED",
    "B5 INV-41005": "DIFFERENCE",
    "B6 INV-41006": "MATCHED",
}
LOST_AND_STRAY = [("CHANNEL_ONLY", "PAYMENT", "lost"), ("INTERNAL_ONLY", "PAYMENT", "stray")]
NO_RULES = {"default_rules": False}
RENT = {"name": "rent", "action": "set_aside", "text_pattern": "rent"}


def a_week(reckon):
    giro = Invoices(reckon)
    giro.bill(0, 41001, 11_900, "Amber Mills GmbH")
    giro.pay(1, "B1", 11_900, "AMBER MILLS GMBH", "Rechnung inv 41001", end_to_end_id="1")
    giro.bill(0, 41002, 3000, "Birch Works AG")
    giro.bill(1, 41003, 4000, "Birch Works AG")
    giro.pay(2, "B2", 7000, "Birch Works", "INV-41002, INV-41003", end_to_end_id="1")
    giro.bill(0, 41004, 50_000, "Cedar Foods BV")
    giro.pay(1, "B3", 20_000, "Cedar Foods BV", "INV-41004 part 1", end_to_end_id="1")
    giro.pay(3, "B4", 30_000, "Cedar Foods BV", "INV-41004 part 2")
    giro.bill(1, 41005, 8250, "Dune Studio Ltd")
    giro.pay(2, "B5", 8000, "Dune Studio Ltd", "INV-41005")
    # No statement is ever run for this invoice's day.
    giro.bill(-2, 41006, 6543, "Elm Logistik KG")
    giro.pay(0, "B6", 6543, "Elm Logistik KG", "Thank you")
    giro.pay(3, "B7", -90_000, "", "Office rent August")
    giro.export()
    return giro


def one_transfer(reckon):
    giro = Invoices(reckon)
    giro.bill(0, 41001, 4900, "Amber Mills GmbH")
    giro.pay(0, "B1", 4900, "&lt;b>Amber Mills GmbH", "for INV 41001")
    giro.export()
    return giro


def break_match(reckon, match, status=0):
    return reckon("matches", "break", match["match_id"], "--reason", "another invoice", "--by", "clerk", status=status)


@pytest.mark.parametrize("days", [(0, 1, 2, 3), (3, 1, 2, 0)])
def test_transfers_find_their_invoices_in_any_order_of_days(reckon_on_each_database, days):
    giro = a_week(reckon_on_each_database)
    giro.run(*days)
    assert giro.outcomes() == WEEK
    assert giro.open_types() == {"B5": "AMOUNT_MISMATCH", "B7": "CHANNEL_ONLY"}
    short = giro.open()["B5"]
    assert (short["at_risk_minor"], giro.matches()["B5 INV-41005"]["diff_id"]) == (250, short["id"])
    assert giro("suspensions") == []
    assert list(giro.matches("--ref", "INV-41003")) == ["B2 INV-41002 INV-41003"]
    assert [found["difference"] for found in giro("search", "INV-41005")] == [short["id"]] * 2
    assert sorted(found["amount_minor"] for found in giro("search", "B2")) == [3000, 4000, 7000]

    rates = giro("report", "--by-rule", "--from", day(0), "--to", day(3))
    assert [(r["rule"], r["rows"]) for r in (rates[0], rates[-1])] == [("key", 0), ("by hand", 0)]
    assert [sum(r[name] or 0 for r in rates) for name in ("matches", "rows", "rows_that_differ")] == [5, 6, 1]
    assert sum(r["match_rate"] for r in rates) == pytest.approx(6 / 7)


def test_diff_agrees_with_the_run(reckon):
    giro = a_week(reckon)
    giro.run(0, 1, 2, 3)
    with zipfile.ZipFile(reckon.folder / "week.zip", "w") as week:
        for on in range(4):
            week.write(reckon.folder / "giro" / f"{day(on)}.xml", f"{on}.xml")
    reckon("diff", "--statement", "week.zip", "--internal", "invoices.csv", "--matches", "m.csv", status=1)
    with (reckon.folder / "m.csv").open(encoding="utf-8-sig", newline="") as lines:
        rows = [row for row in csv.DictReader(lines) if row["state"] != "SUGGESTED" and row["channel_ref"] != "B7"]
    fields = ("rule", "merchant_ref", "channel_ref", "evidence")
    assert {tuple(r[f] for f in fields) for r in rows} == {tuple(r[f] for f in fields) for r in giro("matches")}


@pytest.mark.parametrize("paid_on", [0, 1])
def test_a_payers_own_reference_gives_way_to_the_name_and_the_text(reckon, paid_on):
    giro = Invoices(reckon)
    for number, customer in ((41001, "Amber Mills"), (41002, "Birch Works"), (41003, "Cedar Foods")):
        giro.bill(0, number, 9900, customer)
    giro.pay(paid_on, "B1", 9900, "Birch Works", "Invoice 41002", end_to_end_id="INV-41001")
    giro.pay(paid_on, "B2", 9900, "Amber Mills", "Invoice 41001")
    # A template that keeps its first reference.
    giro.bill(1, 41004, 9900, "Cedar Foods")
    giro.pay(paid_on, "B3", 9900, "Cedar Foods", "Invoice 41003", end_to_end_id="INV-41003")
    giro.pay(2, "B4", 9900, "Cedar Foods", "Invoice 41004", end_to_end_id="INV-41003")
    # Only one of several invoices, or of several instalments, has the reference.
    giro.bill(0, 41005, 7000, "Dune Studio")
    giro.bill(0, 41006, 8000, "Dune Studio")
    giro.pay(paid_on, "B5", 15_000, "Dune Studio", "41005 and 41006", end_to_end_id="INV-41005")
    giro.bill(0, 41007, 5000, "Elm Logistik")
    giro.pay(paid_on, "B6", 2000, "Elm Logistik", "first part", end_to_end_id="INV-41007")
    giro.pay(2, "B7", 3000, "Elm Logistik", "rest of INV-41007")
    giro.bill(0, 41008, 1234, "Fir Handel")
    giro.pay(paid_on, "B8", 1234, "Parent Holding", "", end_to_end_id="INV-41008")
    giro.export()
    giro.run(2, 0, 1)
    groups = [
        "B1 INV-41002",
        "B2 INV-41001",
        "B4 INV-41004",
        "B5 INV-41005 INV-41006",
        "B6 B7 INV-41007",
        "B8 INV-41008",
    ]
    assert (giro.outcomes(), giro.open()) == (dict.fromkeys(groups, "MATCHED"), {})


def test_the_same_transfer_twice_is_still_a_duplicate(reckon):
    giro = Invoices(reckon)
    giro.bill(0, 41001, 9900, "Amber Mills")
    for on in (0, 1):
        giro.pay(on, f"B{on}", 9900, "Amber Mills", "Invoice 41001", end_to_end_id="INV-41001")
    giro.export()
    giro.run(0, 1)
    assert giro.open_types() == {"B1": "DUPLICATE_RECORD"}


def test_applying_rules_fails_while_a_worker_has_the_old_ones(reckon):
    giro = one_transfer(reckon)
    giro.run(0)
    worker = reckon.serve("worker")
    giro.configure(**NO_RULES)
    # The command's own worker may win the task instead.
    done = reckon("rules", "apply", "--channel", "giro", status=None)
    assert (done.returncode, "other rules" in done.stderr) == ((2, True) if giro.outcomes() else (0, False))
    worker.terminate()
    worker.wait()
    assert giro("rules", "apply")["matches"] == 0


def test_a_rival_that_comes_later_ends_a_match_and_an_undo_brings_it_back(reckon):
    giro = Invoices(reckon)
    giro.bill(0, 41001, 4900, "Amber Mills GmbH")
    giro.pay(1, "B1", 4900, "Amber Mills GmbH", "Thank you")
    giro.export()
    giro.run(0, 1)
    assert (giro.outcomes(), giro.open()) == ({"B1 INV-41001": "MATCHED"}, {})

    giro.bill(0, 41002, 4900, "Amber Mills GmbH")
    giro.export()
    assert (giro.outcomes(), giro.open_types()) == ({}, {"B1": "CHANNEL_ONLY"})

    reckon("imports", "undo", giro("imports")[-1]["id"], "--reason", "a draft invoice")
    assert (giro.outcomes(), giro.open()) == ({"B1 INV-41001": "MATCHED"}, {})


def test_a_record_that_a_person_has_closed_is_no_rival_any_more(reckon):
    giro = Invoices(reckon)
    for number in (41001, 41002):
        giro.bill(0, number, 4900, "Amber Mills GmbH")
    giro.pay(1, "B1", 4900, "Amber Mills GmbH", "Thank you")
    giro.export()
    giro.run(*range(5))
    reckon("resolve", giro.open()["INV-41002"]["id"], "--action", "ignore", "--reason", "sent twice")
    giro.run(5)
    assert (giro.outcomes(), giro.open()) == ({"B1 INV-41001": "MATCHED"}, {})
    closed = giro("close", "--date", day(0))
    assert reckon.json("verify", closed["bundle"], "--signer", closed["signer"])["matched_again"]


def test_a_mistyped_order_is_one_difference_and_nothing_is_repaired_even_after_a_break(reckon, merchant):
    reckon.configure(repair=merchant.settings())
    books = Books(clean=20)
    billed = books.bill("M100", 4200)
    books.book("M1OO", 4200, channel_ref=billed.channel_ref)
    books.bill("lost", 700)
    books.book("stray", 700, at=3600)
    merchant.learn(books)
    reckon.load(books)
    reckon.run(0)
    assert reckon.open_findings() == [("AMBIGUOUS_MATCH", "PAYMENT", "M100"), *LOST_AND_STRAY]
    assert merchant.applied == [("RECORD_PAYMENT", "lost")]

    break_match(reckon, reckon.json("matches", "--channel", "wechat")[0])
    parted = [("CHANNEL_ONLY", "PAYMENT", "M100"), ("INTERNAL_ONLY", "PAYMENT", "M1OO")]
    assert reckon.open_findings() == sorted(parted + LOST_AND_STRAY)
    assert reckon.diff("M100")["status"] == "WAIT_MANUAL_REVIEW"
    assert [d for d in reckon.diffs("--open") if "AMBIGUOUS_MATCH" in d["note"]] == []
    reckon("repair", "--channel", "wechat", "--date", DAYS[0])
    assert merchant.applied == [("RECORD_PAYMENT", "lost")]


def test_a_broken_match_stays_broken_and_leaves_its_records_free_for_others(reckon_on_each_database):
    reckon = reckon_on_each_database
    giro = one_transfer(reckon)
    giro.run(0)
    match = giro.matches()["B1 INV-41001"]
    break_match(reckon, match)
    assert giro.open_types() == {"B1": "CHANNEL_ONLY"}
    assert "clerk has already broken" in break_match(reckon, match, status=3).stderr
    assert "no rule match 99" in break_match(reckon, {"match_id": 99}, status=2).stderr

    giro.pay(0, "B9", 100, "Someone Else", "a late entry")
    giro.run(0)
    broken = giro.matches()["B1 INV-41001"]
    assert (broken["state"], broken["broken_by"], broken["broken_because"]) == ("BROKEN", "clerk", "another invoice")
    (rate,) = [r for r in giro("report", "--by-rule", "--date", day(0)) if r["rule"] == match["rule"]]
    assert (rate["matches"], rate["broken"], rate["broken_rate"]) == (0, 1, 1)
    (case,) = giro("rules", "test")["contradictions"]
    assert case["contradicts"] == f"a person broke rule match {match['match_id']}"

    giro.pay(1, "B2", 4900, "Amber Mills GmbH", "INV-41001")
    giro.run(1)
    assert giro.outcomes() == {"B2 INV-41001": "MATCHED"}
    assert sorted(giro.open()) == ["B1", "B9"]


def test_rules_are_tried_on_past_days_and_give_way_to_people(reckon):
    giro = a_week(reckon)
    giro.configure(**NO_RULES)
    giro.run(*range(7))
    was = giro.open()
    assert len(was) == 12
    reckon("resolve", was["B6"]["id"], "--action", "ignore", "--reason", "a gift", "--by", "ann")
    by_hand = ("resolve", was["B2"]["id"], "--action", "match", "--reason", "one transfer", "--by", "bo")
    reckon(*by_hand, "--with", f"{was['INV-41002']['id']},{was['INV-41003']['id']}")

    giro.configure(rules=[RENT])
    before = reckon.sql("CHECKSUM TABLE recon_diff, recon_rule_match, recon_audit, recon_batch")
    tried = giro("rules", "test")
    assert reckon.sql("CHECKSUM TABLE recon_diff, recon_rule_match, recon_audit, recon_batch") == before
    assert (tried["would_match"], tried["would_part"], len(tried["changes"])) == (4, 0, 4)
    assert sum(rule["agrees_with_people"] for rule in tried["rules"]) == 1
    assert [c["contradicts"] for c in tried["contradictions"]] == [
        f"ann closed difference {was['B6']['id']} as IGNORED"
    ]

    reckon("rules", "apply", "--channel", "giro")
    assert giro.open_types() == {"B5": "AMOUNT_MISMATCH"}
    assert giro.outcomes()["B7"] == "NO_MATCH_NEEDED"
    assert sorted(giro.matches()) == ["B1 INV-41001", "B3 B4 INV-41004", "B5 INV-41005", "B7"]
    assert giro("rules", "test")["changes"] == []

    reckon("resolve", giro.open()["B5"]["id"], "--action", "ignore", "--reason", "bank charges", "--by", "cy")
    giro.configure(**NO_RULES)
    tried = giro("rules", "test")
    assert (tried["would_match"], tried["would_part"], tried["contradicts_people"]) == (0, 4, 1)
    assert tried["contradictions"][0]["statement"] == "B5 (80.00 EUR)"


def test_a_closed_days_matches_are_found_again_offline(reckon):
    giro = a_week(reckon)
    giro.configure(rules=[RENT])
    giro.run(0, 1, 2, 3)
    for on in range(4):
        closed = giro("close", "--date", day(on))
        verified = reckon.json("verify", closed["bundle"], "--signer", closed["signer"])
        assert verified["matched_again"]
    assert "reckon reopen" in break_match(reckon, giro.matches()["B1 INV-41001"], status=3).stderr
    with zipfile.ZipFile(reckon.folder / closed["bundle"]) as bundle:
        listed = [json.loads(line) for line in bundle.read("rule_matches.jsonl").splitlines()]
    assert sorted([r["reference"] for r in match["records"]] for match in listed) == [["B3", "B4", "INV-41004"], ["B7"]]


def test_a_day_is_not_closed_under_other_rules_than_it_was_judged_by(reckon):
    giro = one_transfer(reckon)
    giro.run(0)
    giro.configure(**NO_RULES)
    assert "rules apply" in reckon("close", "--channel", "giro", "--date", day(0), status=3).stderr


def test_a_payout_that_the_bank_has_confirmed_needs_no_match(reckon):
    trail = Trail(reckon)
    trail.top["channels"] = {"giro": SETTINGS | {"source": "bank/{date}.xml", "merchant_id": IBAN}}
    trail.configure()
    trail.payment(0, "M1", 10_000)
    trail.run(0)
    trail.arrives(0, 1)
    trail.entries[1].append(Entry(4200, "Who knows", bank_ref="B2"))
    trail.write_bank(0, 1)
    (reckon.folder / "none.csv").write_text("payment_id,kind,merchant_ref,status,amount_minor,currency,time\n")
    reckon("flows", "import", "--channel", "giro", "none.csv", "--covers", f"{day(-9)}..{day(9)}")
    reckon("run", "--channel", "giro", "--date", day(1))
    assert len(reckon.json("diffs", "--channel", "giro", "--open")) == 2

    trail.settle()
    assert [d["channel_ref"] for d in reckon.json("diffs", "--channel", "giro", "--open")] == ["B2"]
    (payout,) = reckon.json("matches", "--channel", "giro")
    assert (payout["rule"], payout["outcome"], payout["amount_minor"]) == ("payout", "NO_MATCH_NEEDED", trail.net[0])


def test_the_console_shows_matches_with_their_rates_and_breaks_one_once(reckon, browser):
    giro = one_transfer(reckon)
    giro.run(0)
    console = Console(reckon)
    with Visitors(browser, console) as visitors:
        viewer = visitors.user("viewer", "/matches?channel=giro")
        expect(card(viewer, "Match rate by rule")).to_contain_text("100%")
        expect(viewer.get_by_role("row", name="INV-41001")).to_contain_text("<b>Amber Mills GmbH")
        expect(button(viewer, "Break")).to_have_count(0)

        first, second = (visitors.user("operator", "/matches?channel=giro", name=name) for name in ("ann", "bo"))
        for page in (first, second):
            button(page, "Break").click()
        confirm(first, "Break", Reason="another invoice")
        expect(first.get_by_role("row", name="INV-41001")).to_contain_text("ann: another invoice")
        expect(card(first, "Match rate by rule")).to_contain_text("1 (100%)")
        confirm(second, "Break", Reason="me too")
        expect(second.get_by_role("alert")).to_contain_text("ann has already broken")
    assert giro.open_types() == {"B1": "CHANNEL_ONLY"}
    outsider = console.user("outsider", "operator", channels=["wechat"])
    outsider.post(f"/api/matches/{giro.matches()['B1 INV-41001']['match_id']}/break", expect=404, reason="mine")
