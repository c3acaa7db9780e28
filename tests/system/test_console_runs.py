"""The buttons of a day's page and of a backfill's, in a browser: what each does, and how each is refused."""

import contextlib

import pytest
from playwright.sync_api import expect

from books import DAY, DAYS, NOON
from browser import Visitors, button, card, confirm
from days import address, deployed_days, span
from harness import eventually


@pytest.fixture(scope="module")
def days(tmp_path_factory, mariadb, temporal):
    with deployed_days(tmp_path_factory.mktemp("run-pages"), mariadb, temporal, 9) as deployment:
        yield deployment


@pytest.fixture(scope="module")
def page(browser, days):
    with Visitors(browser, days.console) as visitors:
        yield visitors.user("operator", name="olga")


def dialog(page):
    return page.get_by_role("dialog")


def visit(page, day):
    page.goto(f"/runs/wechat/{DAYS[day]}")


@contextlib.contextmanager
def not_refreshed(page, days, path):
    """The page goes on showing what it shows now, as it does between two refreshes."""
    shown = days.client.get(path)
    page.route(f"**{path}", lambda route: route.fulfill(json=shown))
    yield
    page.unroute(f"**{path}")


def refused(page, name, words, **fields):
    confirm(page, name, **fields)
    expect(dialog(page).get_by_role("alert")).to_contain_text(words)
    button(dialog(page), "Back").click()


def test_running_a_backfilled_day_repairs_only_what_the_box_says(page, days):
    page.goto("/backfills")
    button(page, "Backfill").click()
    dialog(page).get_by_label("other").uncheck()
    confirm(page, "Start", From=DAYS[0], To=DAYS[0])
    expect(card(page, "Progress")).to_contain_text("1 of 1 done")
    card(page, "Days").get_by_role("link", name=DAYS[0]).click()
    expect(page.get_by_role("main")).to_contain_text("To turn them on")

    button(page, "Run this day").click()
    expect(page.get_by_label("Send repairs: 2 repairs for 35.50 CNY")).not_to_be_checked()
    confirm(page, "Start")
    expect(dialog(page)).to_be_hidden()
    assert (days.ended(0)["repairs_on"], days.repaired(0)) == (False, [])

    button(page, "Run this day").click()
    page.get_by_label("Send repairs: 2 repairs").check()
    days.client.act("lost-0-a", "ignore")
    confirm(page, "Start")
    expect(dialog(page).get_by_role("alert")).to_contain_text("not the 2 that you saw")
    expect(page.get_by_label("Send repairs: 1 repair for 25.50 CNY")).to_be_checked()
    confirm(page, "Start")
    expect(card(page, "Stages")).to_contain_text("1 repaired")
    assert days.repaired(0) == ["lost-0-b"]

    page.goto("/runs")
    button(page, "Start a day").click()
    refused(page, "Start", "has not begun", Day="2999-01-01")


def test_an_untick_outlasts_a_change_of_the_day_and_a_tick_does_not(page, days):
    days.command("run", 7, "--no-repair")
    page.goto("/runs")
    button(page, "Start a day").click()
    dialog(page).get_by_label("Channel").select_option("wechat")
    day, box = dialog(page).get_by_label("Day", exact=True), page.get_by_label("Send repairs")
    box.uncheck()
    day.fill(DAYS[7])
    expect(dialog(page)).to_contain_text("Repairs are off for this day.")
    day.fill(DAYS[6])
    expect(dialog(page)).to_contain_text("Repairs are on for this day.")
    expect(dialog(page)).to_contain_text("can bring other repairs")
    expect(box).not_to_be_checked()
    box.check()
    day.fill(DAYS[7])
    expect(dialog(page)).to_contain_text("Repairs are off for this day.")
    expect(box).not_to_be_checked()


def test_a_user_who_is_limited_to_tenants_is_offered_no_run(browser, days):
    with Visitors(browser, days.console) as visitors:
        limited = visitors.user("operator", name="tess", tenants=["north"])
        limited.goto("/runs")
        expect(limited.get_by_role("link", name="All backfills")).to_be_visible()
        for name in ("Backfill", "Start a day"):
            expect(button(limited, name)).to_have_count(0)


def test_a_waiting_day_without_repairs_names_no_button_that_it_lacks(page, days):
    days.bill(8).unlink()
    days.client.post(f"{address(8)}/start", without_repairs=True)
    days.waiting(8)
    visit(page, 8)
    expect(page.get_by_role("main")).to_contain_text("let this run end or cancel it")
    days.command("cancel", 8)
    expect(page.get_by_role("main")).to_contain_text("press “Run this day”")


def test_a_waiting_day_is_looked_at_cancelled_and_retried(page, days):
    days.bill(1).unlink()
    visit(page, 1)
    button(page, "Run this day").click()
    confirm(page, "Start")
    expect(page.get_by_role("main")).to_contain_text("Waits until:")
    button(page, "Look now").click()
    expect(page.get_by_text("The run is looking now.")).to_be_visible()

    with not_refreshed(page, days, address(1)):
        days.command("cancel", 1, "--by", "ann")
        button(page, "Cancel the run").click()
        refused(page, "Cancel the run", "is not running")
        button(page, "Look now").click()
        expect(page.get_by_role("alert")).to_contain_text("is not running")
        button(page.get_by_role("alert"), "Close").click()
    expect(page.get_by_role("main")).to_contain_text("ann cancelled this run")
    expect(page.get_by_role("img", name="Failed")).to_have_count(0)

    button(page, "Retry").click()
    expect(page.get_by_label("Send repairs")).to_be_checked()
    days.client.post(f"{address(1)}/retry")
    page.get_by_label("Send repairs").uncheck()
    refused(page, "Retry", "is under way")
    button(page, "Cancel the run").click()
    confirm(page, "Cancel the run")
    expect(page.get_by_role("main")).to_contain_text("olga cancelled this run")

    days.publish(1)
    button(page, "Retry").click()
    confirm(page, "Retry")
    expect(card(page, "Stages")).to_contain_text("2 repaired")


def test_a_retry_says_what_it_will_do_and_a_new_revision_shows_its_rows(page, days):
    row = days.books.bill("corrected", 500, 2 * DAY + NOON)
    days.publish(2)
    days.command("run", 2, "--no-repair")
    row.fen = 700
    days.publish(2)
    visit(page, 2)
    button(page, "Retry from “Check and parse”").click()
    expect(dialog(page)).to_contain_text("it is not parsed or imported again")
    confirm(page, "Retry")
    notice = page.get_by_role("status").filter(has_text="Revision 2 has replaced an earlier statement")
    notice.get_by_role("link", name="Show the rows").click()
    cells = page.get_by_role("row", name="corrected").get_by_role("cell")
    expect(cells).to_contain_text(["corrected", "Row changed", "Amount 5.00", "Amount 7.00"])


def test_a_backfill_is_joined_stopped_and_resumed(page, days):
    with days.reckon.holding("INSERT ON recon_batch_total", "TRUE") as reached:
        backfill = days.client.post("/api/backfills", channels=["wechat"], **span(3, 6))["id"]
        path = f"/api/backfills/{backfill}"
        eventually(reached)
        page.goto("/backfills")
        button(page, "Backfill").click()
        dialog(page).get_by_label("other").uncheck()
        for label, day in (("From", 3), ("To", 6)):
            dialog(page).get_by_label(label, exact=True).fill(DAYS[day])
        page.get_by_label("Send repairs").check()
        confirm(page, "Start")
        expect(dialog(page).get_by_role("alert")).to_contain_text("is running without repairs")
        page.get_by_label("Send repairs").uncheck()
        confirm(page, "Start")
        expect(page.get_by_text("This backfill is running already.")).to_be_visible()
        expect(card(page, "Days").get_by_role("cell", name="Queued")).to_have_count(3)
        running = days.client.get(path)
        button(page, "Stop the backfill").click()
        confirm(page, "Stop the backfill")
        eventually(lambda: days.client.get(path)["state"] == "STOPPED")
    expect(card(page, "Days").get_by_text("Stopped by olga")).to_have_count(4)

    page.route(f"**{path}", lambda route: route.fulfill(json=running))
    page.reload()
    button(page, "Stop the backfill").click()
    refused(page, "Stop the backfill", "olga has stopped it")
    page.unroute(f"**{path}")

    eventually(
        lambda: (
            "backfill/" not in days.reckon.temporal_cli("workflow", "list", "--query", "ExecutionStatus = 'Running'")
        )
    )
    with not_refreshed(page, days, path):
        button(page, "Resume the backfill").click()
        expect(dialog(page)).to_contain_text("4 days that are not done")
        expect(dialog(page)).to_contain_text("It sends no repairs.")
        confirm(page, "Resume the backfill")
        expect(dialog(page)).to_be_hidden()
        eventually(lambda: days.client.get(path)["done"] == 4)
        button(page, "Resume the backfill").click()
        refused(page, "Resume the backfill", "are done")
    page.get_by_role("main").get_by_role("link", name="Backfills").click()
    expect(page.get_by_role("row", name=f"#{backfill}")).to_contain_text("4 of 4 done")
