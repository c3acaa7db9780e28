"""Causes and bulk decisions as people use them, in Chromium."""

import pytest
from playwright.sync_api import expect

from books import Books, yuan
from browser import Visitors, button, card, confirm, heading
from console import Console
from many import excess_fen, overcharged, reconcile


@pytest.fixture
def visitors(browser, reckon):
    reckon.configure(run_at="never")
    with Visitors(browser, Console(reckon)) as people:
        yield people


def test_a_cause_is_decided_with_one_approval(reckon, visitors):
    books = overcharged(600)
    reconcile(reckon, books, "--no-worker")
    clerk = visitors.user("operator", "/causes")
    clerk.get_by_role("link", name="600 fees are 1.00% instead of 0.60%").click()
    expect(heading(clerk)).to_contain_text("600 found")
    expect(clerk.get_by_label("Cause", exact=True)).to_contain_text("600 fees are")
    clerk.go_back()
    button(clerk, "Decide all 600").click()
    expect(clerk.get_by_role("dialog")).to_contain_text(f"{yuan(excess_fen(books))} CNY")
    confirm(clerk, "Ask for approval", Reason="the new rate")
    expect(heading(clerk)).to_contain_text("Awaits approval")

    books.billed[3].fee_error += 500
    reconcile(reckon, books, "--no-worker")
    checker = visitors.user("reviewer", "/approvals")
    checker.get_by_role("link", name="List the differences").click()
    expect(card(checker, "Differences").get_by_text("Not yet decided")).to_have_count(50)
    checker.go_back()
    button(checker, "Approve").click()
    confirm(checker, "Approve")

    expect(card(clerk, "Ignore")).to_contain_text("599 decided, 1 skipped")
    clerk.get_by_label("Show", exact=True).select_option("skipped")
    expect(card(clerk, "Differences").get_by_role("row")).to_contain_text(["Outcome", "F3"])
    expect(card(clerk, "Differences")).to_contain_text("Changed meanwhile")


def test_a_decision_is_refused_if_the_list_has_changed_since_it_was_counted(reckon, visitors):
    reconcile(reckon, overcharged(5), "--no-worker")
    page = visitors.user("operator", "/diffs?type=FEE_MISMATCH")
    button(page, "Decide all").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("You can decide this alone.")
    reckon("resolve", reckon.diff("F0")["id"], "--action", "fixed", "--reason", "refunded")
    confirm(page, "Ignore", Reason="small")
    expect(dialog.get_by_role("alert")).to_contain_text("there are now 4 differences")
    assert len(reckon.diffs("--open")) == 5
    confirm(page, "Ignore")
    expect(card(page, "Ignore")).to_contain_text("4 decided, 0 skipped")


def test_after_a_refusal_the_dialog_names_what_it_would_now_decide(reckon, visitors):
    books = Books()
    for minute in range(600, 1000):
        books.bill(f"P{minute}", at=60 * minute)
        if not 842 <= minute <= 877:
            books.book(f"P{minute}", at=60 * minute)
    reconcile(reckon, books, "--no-worker")
    page = visitors.user("operator", "/causes")
    button(page, "Decide all 36").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text("No paid records of yours from 14:02 to 14:37")
    reckon("resolve", reckon.diff("P877")["id"], "--action", "fixed", "--reason", "booked")
    dialog.get_by_label("Reason").fill("an outage")
    dialog.locator("button.primary").click()
    expect(dialog.get_by_role("alert")).to_contain_text("there are now 35 differences")
    expect(dialog).to_contain_text("No paid records of yours from 14:02 to 14:36")


def test_a_viewer_reads_causes_in_chinese_and_decides_nothing(reckon, visitors):
    reconcile(reckon, overcharged(5), "--no-worker")
    page = visitors.user("viewer", "/causes", locale="zh-CN")
    expect(page.get_by_role("link", name="5 笔手续费为 1.00%，而非 0.60%")).to_be_visible()
    expect(page.get_by_role("table").get_by_role("button")).to_have_count(0)
