"""Journals for each day's activity, and the file for the ledger."""

import csv
import io
import json
import tomllib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from decimal import Decimal
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import Visitors, button, card, confirm
from console import Console
from money_trail import Trail, day

EXAMPLES = Path(__file__).parents[2] / "examples" / "journals"
ACTIVITY = {"payments": "1200", "fees": "6855", "adjustments": "1590"}
ACCOUNTS = {"clearing": "1360", "gain": "4830", "loss": "6300", "activity": ACTIVITY}


def make_trail(reckon, **activity):
    """On Monday, 100.00 is paid with a fee of 3.00, and 20.00 refunded. On Tuesday, 50.00 with a fee of 1.55."""
    trail = Trail(reckon, journal=ACCOUNTS | {"activity": ACTIVITY | activity}, run_at="never")
    trail.payment(0, "M1", 10_000)
    trail.refund(0, "R1", 2000)
    trail.payment(1, "M2", 5000)
    reckon.add_user("finance", "reviewer")
    reckon.add_user("controller", "reviewer")
    return trail


def submit(reckon, status=0):
    month = ("--channel", "adyen", "--month", "2026-08", "--reason", "August")
    return reckon.signed_in("finance", "journals", "submit", *month, status=status)


def approve(reckon, asked, name="controller", status=0):
    request = json.loads(asked.stdout)
    digest = ("--digest", request["digest"])
    return reckon.signed_in(name, "approvals", "approve", request["awaits_approval"], *digest, status=status)


def approve_correction(reckon, *chosen):
    reckon.signed_in("finance", "resolve", *chosen, "--action", "ignore", "--reason", "Agreed")
    (request,) = reckon.json("approvals")
    reckon.signed_in("controller", "approvals", "approve", request["id"], "--digest", request["digest"])


def exported(reckon, *options, status=0):
    return reckon("journals", "export", "--channel", "adyen", *options, status=status)


def ledger(reckon, *options):
    """The balance of each account, in cents, once the export is posted."""
    balances = Counter()
    for row in csv.DictReader(io.StringIO(exported(reckon, *options).stdout)):
        balances[row["account"]] += int(100 * (Decimal(row["debit"] or 0) - Decimal(row["credit"] or 0)))
    return {account: cents for account, cents in balances.items() if cents}


def states(reckon, on):
    listed = reckon.json("journals", "--channel", "adyen", "--date", day(on))
    return list({line["id"]: line["state"] for line in listed if line["kind"] == "ACTIVITY"}.values())


def test_a_month_takes_one_approval_and_later_only_the_change_is_booked(reckon_on_each_database):
    reckon = reckon_on_each_database
    trail = make_trail(reckon)
    trail.run(0, 1)
    early = submit(reckon)
    assert "awaits approval of request 1" in submit(reckon, status=3).stderr
    trail.payment(1, "M3", 1000)
    trail.run(1)
    assert states(reckon, 1) == ["REPLACED", "PROPOSED"]

    asked = submit(reckon)
    approve(reckon, early, status=3)
    assert "another person" in approve(reckon, asked, "finance", status=2).stderr
    assert ledger(reckon) == {}
    approve(reckon, asked)
    assert ledger(reckon) == {"1360": 13_506, "6855": 494, "1200": -14_000}
    assert "no activity that is left" in submit(reckon, status=3).stderr
    events = [json.loads(b) for (b,) in reckon.sql("SELECT body FROM outbox_event WHERE type = 'journal.published'")]
    told = sorted((e["reference"], e["kind"], e["date"], e["diff_id"]) for e in events)
    assert told == [("adyen-1", "ACTIVITY", day(0), None), ("adyen-2", "ACTIVITY", day(1), None)]
    by_hand = ("journals", "reverse", "--channel", "adyen", "--number", 1, "--reason", "x")
    assert "follows its day's statement" in reckon.signed_in("finance", *by_hand, status=3).stderr

    trail.refund(0, "R2", 500)
    trail.run(0)
    approve(reckon, submit(reckon))
    assert ledger(reckon, "--after", 2) == {"1200": 500, "1360": -500}

    for statement in reckon.json("imports", "--channel", "adyen", "--date", day(1)):
        if statement["kind"] == "STATEMENT":
            reckon("imports", "undo", statement["id"], "--reason", "of another account", "--confirm")
    assert states(reckon, 1)[-1] == "PROPOSED"
    approve(reckon, submit(reckon))
    assert ledger(reckon) == {"1360": 7200, "6855": 300, "1200": -7500}


def test_no_money_is_booked_by_both_a_correction_and_its_day(reckon):
    trail = make_trail(reckon, payouts="1460")
    trail.refund(1, "UNKNOWN", 700, booked=False)
    trail.run(0, 1)
    trail.arrives(0, 1, short_by=900)
    trail.arrives(1, 2)
    trail.write_bank(0, 1, 2, 3, 4)
    trail.settle()
    approve(reckon, submit(reckon))
    assert ledger(reckon) == {"1460": 11_845, "6855": 455, "1200": -12_300}

    differences = {d["type"]: d["id"] for d in trail.diffs("--open")}
    approve_correction(reckon, "--all", "--channel", "adyen", "--type", "UNEXPECTED_REFUND")
    approve_correction(reckon, differences["BANK_AMOUNT_MISMATCH"])
    assert states(reckon, 0) == states(reckon, 1) == ["PUBLISHED", "PROPOSED"]
    approve(reckon, submit(reckon))
    # Clearing is empty like the channel, the payouts are what the bank got, and the sales are what the records say.
    assert ledger(reckon) == {"1460": 10_945, "6855": 455, "1200": -13_000, "6300": 1600}


def test_a_converted_payment_books_its_gain_and_one_journal_is_submitted_by_its_id(reckon):
    trail = make_trail(reckon, exchange="4840")
    trail.configure(book_rates=[{"from": "USD", "to": "EUR", "rate": "0.90"}])
    ids = ("PM9", "M9", "visa", f"{day(0)} 10:00:00", "UTC", "Settled", "XM9")
    trail.rows[0].append((*ids, "USD", "", "100.00", "0.92", "EUR", "", "90.00", "2.00", 1))
    trail.net[0] += 9000
    trail.run(0, 1)
    approve(reckon, reckon.signed_in("finance", "journals", "submit", 1, "--reason", "Monday"))
    assert ledger(reckon) == {"1360": 16_700, "6855": 500, "1200": -17_000, "4840": -200}
    assert states(reckon, 1) == ["PROPOSED"]


def test_of_two_who_submit_at_once_one_asks_and_new_accounts_end_the_request(reckon):
    trail = make_trail(reckon)
    trail.run(0)
    with ThreadPoolExecutor() as pool:
        asked, refused = sorted(pool.map(lambda _: submit(reckon, None), range(2)), key=lambda one: one.returncode)
    assert (asked.returncode, refused.returncode) == (0, 3)
    trail.configure(journal=ACCOUNTS | {"activity": ACTIVITY | {"refunds": "1210"}})
    approve(reckon, asked, status=3)
    approve(reckon, submit(reckon))
    assert ledger(reckon) == {"1360": 7700, "6855": 300, "1210": 2000, "1200": -10_000}


def test_a_run_of_an_unchanged_day_follows_new_accounts(reckon):
    trail = Trail(reckon, run_at="never")
    trail.payment(0, "M1", 10_000)
    trail.run(0)
    assert states(reckon, 0) == []
    for payments in ("1200", "1210"):
        trail.configure(journal=ACCOUNTS | {"activity": ACTIVITY | {"payments": payments}})
        reckon("run", "--channel", "adyen", "--date", day(0), "--wait", "0s")
        lines = reckon.json("journals", "--channel", "adyen", "--date", day(0))
        assert {line["account"] for line in lines if line["state"] == "PROPOSED"} == {"1360", "6855", payments}


def test_the_file_takes_the_ledgers_layout(reckon):
    trail = make_trail(reckon)
    trail.run(0)
    approve(reckon, submit(reckon))
    for name in ("netsuite", "xero"):
        layout = tomllib.loads((EXAMPLES / f"{name}.toml").read_text())["channels"]["adyen"]["journal"]
        trail.configure(journal=ACCOUNTS | layout)
        assert exported(reckon).stdout.splitlines() == (EXAMPLES / f"{name}.csv").read_text().splitlines()

    trail.configure(journal=ACCOUNTS | {"export": layout["export"] | {"currency": "USD"}})
    take = ("journals", "take", "--channel", "adyen", "--by", "finance")
    assert "journal 1 has another currency than USD" in reckon(*take, status=3).stderr
    assert exported(reckon, status=3).stdout == ""

    columns = [{"name": "-", "value": value} for value in ("={reference}", "{account};", "{amount}", "{currency}")]
    german = {"columns": columns, "header": False, "delimiter": ";", "decimal_mark": ","}
    trail.configure(journal=ACCOUNTS | {"export": german})
    assert reckon(*take).stdout.splitlines()[2] == '\'=adyen-1;"1200;";-80,00;EUR'
    assert reckon(*take).stdout == ""


def layout_of(*values):
    return {"export": {"columns": [{"name": "A", "value": value} for value in values]}}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"activity": {"payments": "1200"}}, "fees is required"),
        ({"activity": ACTIVITY | {"payouts": "1360"}}, "cannot be the clearing account"),
        ({"activity": ACTIVITY | {"refund": "1210"}}, "refund"),
        (layout_of("{account}", "{amount}", "{currency}"), "must hold {reference}"),
        (layout_of("{reference}", "{account}", "{debit}", "{currency}"), "must hold {amount}"),
        (layout_of("{reference}", "{account}", "{amount}"), "no column holds {currency}"),
        (layout_of("{acount}"), "none of reference"),
    ],
)
def test_settings_that_would_book_wrongly_are_refused(reckon, settings, message):
    Trail(reckon, journal=ACCOUNTS | settings)
    assert message in exported(reckon, status=2).stderr


def test_in_the_console_a_month_is_submitted_and_approved(reckon, browser):
    make_trail(reckon).run(0, 1)
    with Visitors(browser, Console(reckon)) as visitors:
        page = visitors.user("operator", f"/runs/adyen/{day(0)}")
        for side in ("Channel's statement", "Our records"):
            expect(card(page, f"{side} · EUR").get_by_role("row", name="Compared")).to_contain_text("80.00 EUR")

        page.goto("/journals")
        waiting = card(page, "Activity to submit")
        expect(waiting).to_contain_text(f"adyen: 2 journals from {day(0)} to {day(1)}")
        button(waiting, "Request approval").click()
        confirm(page, "Request approval", From=day(5), To=day(6), Reason="August")
        expect(page.get_by_role("dialog")).to_contain_text("no activity that is left to publish")
        confirm(page, "Request approval", From=day(0))
        expect(waiting).to_be_hidden()

        reviewer = visitors.user("reviewer", "/approvals")
        expect(reviewer.get_by_role("row", name="1360")).to_contain_text("125.45 EUR")
        button(reviewer, "Approve").click()
        confirm(reviewer, "Approve")
        expect(reviewer.get_by_text("Nothing awaits approval")).to_be_visible()
        page.goto("/journals?kind=ACTIVITY")
        expect(card(page, "Journal 2")).to_contain_text(f"Activity of {day(1)} in EUR")
        expect(button(page, "Reverse")).to_have_count(0)
        page.goto("/journals?kind=CORRECTION")
        expect(page.get_by_text("0 found")).to_be_visible()
