"""Opening again a difference that a person closed with `ignore` or `fixed`."""

import pytest
from playwright.sync_api import expect

from books import DAYS, Books
from browser import Visitors, act, button, card
from console import Console
from harness import eventually
from invoices import Invoices
from test_hand_matches import ACCOUNTS, change, journals, judge_again, match, publish_last, reconcile, still_open


def decide(reckon, reference, action, status=0):
    difference = reckon.diff(reference)["id"]
    return reckon("resolve", difference, "--action", action, "--reason", "why", "--by", "lee", status=status).stderr


def paid_after_it_was_ignored(reckon):
    """The channel, and the ids of the invoice and of its payment."""
    giro = Invoices(reckon)
    giro.configure(journal=ACCOUNTS)
    giro.bill(0, 41001, 4900, "Amber Mills GmbH")
    giro.export()
    giro.run(*range(5))
    invoice = giro.open()["INV-41001"]["id"]
    reckon("resolve", invoice, "--action", "ignore", "--reason", "never paid")
    giro.pay(5, "B1", 4900, "Amber Mills GmbH", "INV-41001")
    giro.run(5)
    return giro, invoice, giro.open()["B1"]["id"]


def test_an_ignored_invoice_that_is_paid_later_is_reopened_and_matched_by_the_rules(reckon_on_each_database):
    reckon = reckon_on_each_database
    giro, invoice, payment = paid_after_it_was_ignored(reckon)
    (suggestion,) = reckon.json("diffs", "show", payment)["suggestions"]
    assert (suggestion["with"], suggestion["closed"]) == (str(invoice), f"{invoice}: reopen it first")
    by_hand = ("resolve", payment, "--action", "match", "--with", invoice, "--reason", "paid")
    assert "is IGNORED, so it cannot be matched; reopen it first" in reckon(*by_hand, status=3).stderr

    reckon("resolve", invoice, "--action", "reopen", "--reason", "paid after all")
    assert (giro.outcomes(), giro.open()) == ({"B1 INV-41001": "MATCHED"}, {})
    assert {line["state"] for line in giro("journals")} == {"VOID"}
    reckon("audit", "verify")


def test_in_the_console(browser, reckon):
    giro, invoice, payment = paid_after_it_was_ignored(reckon)
    with Visitors(browser, Console(reckon)) as visitors:
        page = visitors.user("operator", f"/diffs/{payment}")
        expect(card(page, "Suggestions")).to_contain_text(f"Difference {invoice} is closed: reopen it first.")
        expect(button(page, "Match with these")).to_be_hidden()
        page.goto(f"/diffs/{invoice}")
        act(page, "Reopen", "paid after all")
        eventually(lambda: giro.outcomes() == {"B1 INV-41001": "MATCHED"}, "the rules to have their turn")


@pytest.mark.parametrize("closing", ["ignore", "fixed"])
def test_it_waits_for_people_and_gives_no_allowance_back(reckon, merchant, closing):
    books = Books(clean=2)
    books.bill("lost", 6000)
    merchant.learn(books)
    reckon.configure(repair=merchant.settings())
    reckon.load(books)
    reckon.run(0, "--no-repair")
    decide(reckon, "lost", closing)
    day = ("--channel", "wechat", "--date", DAYS[0])
    reckon("close", *day)
    assert "`reckon reopen` them first" in decide(reckon, "lost", "reopen", status=3)
    reckon("reopen", *day, "--reason", "a wrong decision")

    decide(reckon, "lost", "reopen")
    reckon("retry", *day, "--stage", "match", "--repair")
    assert (reckon.diff("lost")["status"], merchant.applied) == ("WAIT_MANUAL_REVIEW", [])
    assert "it is open" in decide(reckon, "lost", "reopen", status=3)
    assert "with the 60.00 CNY" in decide(reckon, "lost", closing, status=2)


def test_only_a_decision_that_still_stands_is_reopened(reckon):
    books = Books(clean=2)
    books.bill("T", 700)
    books.book("A", 700)
    books.bill("late", 800)
    books.book("B", 900, version=1)
    reconcile(reckon, books)
    match(reckon, "T", "A")
    assert "`unmatch` takes back" in decide(reckon, "T", "reopen", status=3)
    first = reckon.diff("B")["id"]
    for reference in ("B", "late"):
        decide(reckon, reference, "ignore")
    change(reckon, books, fen=901)
    assert "has taken its place" in reckon("resolve", first, "--action", "reopen", "--reason", "x", status=3).stderr
    books.book("late", 800)
    reckon.import_flows(books)
    assert "no longer differ" in decide(reckon, "late", "reopen", status=3)
    every = ("resolve", "--all", "--open", "--channel", "wechat", "--action", "reopen", "--reason", "x")
    assert "one difference at a time" in reckon(*every, status=2).stderr
    assert still_open(reckon) == ["B"]


@pytest.mark.parametrize(("then", "reversal"), [("fixed", "PROPOSED"), ("ignore", "REPLACED")])
def test_a_published_journal_is_reversed_unless_it_is_ignored_again(reckon_on_each_database, then, reversal):
    reckon, books = reckon_on_each_database, Books(clean=2)
    books.book("A", 100)
    reckon.configure(journal=ACCOUNTS)
    reconcile(reckon, books)
    reckon.add_user("finance", "operator")
    reckon.add_user("auditor", "reviewer")
    decide(reckon, "A", "ignore")
    publish_last(reckon)
    decide(reckon, "A", "reopen")
    assert journals(reckon) == [("PUBLISHED", "6300", 100), ("PROPOSED", "1360", 100)]
    decide(reckon, "A", then)
    judge_again(reckon)
    assert journals(reckon) == [("PUBLISHED", "6300", 100), (reversal, "1360", 100)]
