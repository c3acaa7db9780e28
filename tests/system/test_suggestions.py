"""The matches that the rules suggest for one difference, at the command line and in the console."""

import re

from playwright.sync_api import expect

from books import DAY, NOON, Books
from browser import Visitors, button, card, confirm, heading
from console import Console, load_with_tenants
from invoices import Invoices
from money_trail import MONDAY, Entry, camt053
from statement_files import put


def suggested(reckon, reference):
    names = {str(d["id"]): d["merchant_ref"] for d in reckon.diffs()}
    return [names[suggestion["with"]] for suggestion in reckon.diff(reference)["suggestions"]]


def test_only_what_is_open_near_and_visible_is_suggested(reckon):
    books = Books(days=4)
    books.bill("paid", 700)
    books.book("near", 700, at=NOON + 60)
    books.book("hidden", 700, at=NOON + 120)
    books.book("next-day", 700, at=DAY + NOON - 60)
    books.book("far", 700, at=3 * DAY + NOON)
    books.book("other", 900)
    reckon.configure(run_at="never", tenant="acme")
    load_with_tenants(reckon, books, {"hidden": "zeta"})
    console = Console(reckon)
    for day in range(4):
        reckon.run(day, "--no-worker")
    assert suggested(reckon, "paid") == ["near", "hidden", "next-day"]
    assert suggested(reckon, "near") == ["paid"]

    reckon("resolve", reckon.diff("near")["id"], "--action", "ignore", "--reason", "a test")
    assert suggested(reckon, "near") == []
    acme = console.user("acme", "viewer", tenants=["acme"])
    shown = acme.get(f"/api/diffs/{acme.diff('paid')['id']}/suggestions")
    assert [[m["diff"]["merchant_ref"] for m in s["match"]["members"]] for s in shown["items"]] == [
        ["paid", "next-day"],
        ["paid", "near"],
    ]
    assert [s["closed_ids"] for s in shown["items"]] == [[], [reckon.diff("near")["id"]]]
    assert shown["saw_all"]


def test_among_very_many_the_same_amount_is_still_found(reckon):
    books = Books()
    books.bill("paid", 700)
    books.book("same", 700)
    for n in range(1100):
        books.book(f"other-{n}", 701)
    reckon.load(books)
    reckon.run()
    assert suggested(reckon, "paid") == ["same"]
    assert "from the nearest only" in reckon("diffs", "show", reckon.diff("paid")["id"]).stderr


def test_a_suggestion_is_matched_with_one_click_and_its_remainder_only_with_a_tick(browser, reckon):
    rules = [{"name": "quoted", "action": "suggest", "reference": "in_text", "party": "any", "amount": "any"}]
    giro = {"format": "camt053", "source": "{date}.xml", "start_date": MONDAY, "shards": 1, "run_at": "never"}
    giro |= {"rules": rules, "default_rules": False, "cutoff_window": "10m"}
    reckon.configure({"channels": {"giro": giro}}, run_at="never")
    paid = {"WHOLE": (3000, "Invoice INV-10417"), "SHORT": (3850, "INV-20583 less charges"), "LATE": (500, "INV-30958")}
    entries = [Entry(cents, text, bank_ref=name) for name, (cents, text) in paid.items()]
    put(reckon.folder / f"{MONDAY}.xml", camt053(MONDAY, 0, entries))
    (reckon.folder / "invoices.csv").write_text(
        "payment_id,kind,merchant_ref,status,amount_minor,currency,time,party\n"
        + "".join(
            f"{number},PAYMENT,INV-{number},SUCCESS,{cents},EUR,{MONDAY} 12:00:00,<b>Acme</b> Ltd\n"
            for number, cents in ((10417, 3000), (20583, 4000), (30958, 500))
        )
    )
    reckon("flows", "import", "--channel", "giro", "invoices.csv", "--covers", "2026-01-01..2026-12-31")
    reckon("run", "--channel", "giro", "--date", MONDAY, "--wait", "0s")
    ids = {d["channel_ref"] or d["merchant_ref"]: d["id"] for d in reckon.json("diffs", "--channel", "giro")}
    assert reckon.json("diffs", "show", ids["INV-10417"])["records"][0]["party"] == "<b>Acme</b> Ltd"

    with Visitors(browser, Console(reckon)) as visitors:
        page = visitors.user("operator", f"/diffs/{ids['WHOLE']}")
        expect(card(page, "Both records")).to_contain_text("Invoice INV-10417")
        expect(card(page, "Suggestions")).to_contain_text(re.compile("quoted.*INV-10417.*<b>Acme</b> Ltd"))
        button(page, "Match with these").click()
        expect(card(page, "Matched by hand")).to_contain_text(f"#{ids['INV-10417']}")
        expect(card(page, "Audit trail")).to_contain_text("suggested by the rule quoted")

        page.goto(f"/diffs/{ids['SHORT']}")
        button(page, "Match with these").click()
        page.get_by_label("Write off 1.50 EUR at our cost").check()
        confirm(page, "Match with these", Reason="the bank's charge")
        expect(card(page, "Matched by hand")).to_contain_text("-1.50")

        page.goto(f"/diffs/{ids['LATE']}")
        expect(button(page, "Match with these")).to_be_visible()
        reckon("resolve", ids["INV-30958"], "--action", "ignore", "--reason", "cancelled")
        button(page, "Match with these").click()
        expect(card(page, "Suggestions").get_by_role("alert")).to_contain_text("Someone changed this first")
        expect(heading(page)).to_contain_text("Needs review")


def test_the_sum_of_instalments_is_named_so_and_a_match_by_hand_needs_a_break_first(browser, reckon):
    giro = Invoices(reckon)
    giro.bill(0, 41001, 12_000, "Amber Mills GmbH")
    for name in ("B1", "B2"):
        giro.pay(0, name, 5900, "Amber Mills GmbH", f"INV-41001 part {name}")
    giro.pay(0, "B3", 200, "Someone Else", "a gift")
    giro.export()
    giro.run(0)
    ids = {d["type"]: d["id"] for d in giro.open().values()}
    by_hand = ("resolve", ids["CHANNEL_ONLY"], "--action", "match", "--with", ids["AMOUNT_MISMATCH"], "--reason", "x")
    assert "first with `reckon matches break`" in reckon(*by_hand, status=3).stderr
    with Visitors(browser, Console(reckon)) as visitors:
        page = visitors.user("operator", f"/diffs/{ids['AMOUNT_MISMATCH']}")
        expect(card(page, "Both records")).to_contain_text(re.compile(r"118\.00\D*Sum of several records"))
        expect(page.get_by_text("Sum of several records")).to_have_count(1)
