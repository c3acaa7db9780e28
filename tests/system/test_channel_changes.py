"""Channels that are misconfigured, no longer configured, renamed or removed."""

import json
import shutil

import pytest
from playwright.sync_api import expect

from backups import back_up, restore
from books import DAY, DAYS, NOON, Books, troubled_books
from browser import Visitors
from changes import MAPPING, text_row
from console import Client, Console
from feeding import publish_feed_file, pull, state
from harness import eventually
from money_trail import Entry, Trail
from scraping import ROOT, Scrape, listening
from test_journals import ACCOUNTS

OTHER = {"format": "wechat_trade", "source": "bills/{date}.csv", "start_date": DAYS[0], "shards": 1, "feed_wait": "0s"}
MONTH = DAYS[0][:7]


def with_other(reckon, other=None, **wechat):
    reckon.configure({"channels": {"other": OTHER | (other or {})}}, **wechat)


def retitle(reckon, old, new):
    """Gives a channel's table another name."""
    path = reckon.folder / "reckon.toml"
    path.write_text(path.read_text().replace(f'"{old}" = {{', f'"{new}" = {{'))


def rename(reckon, old="wechat", new="store", status=0):
    retitle(reckon, old, new)
    done = reckon("channel", "rename", "--channel", old, "--to", new, "--reason", "a new brand", status=status)
    return done.stdout + done.stderr


def removal(channel="wechat"):
    return "channel", "remove", "--channel", channel, "--confirm", "--reason", "the wrong zone"


def run(reckon, channel, day=0):
    return reckon.json("run", "--channel", channel, "--date", DAYS[day])


def lost(fen=1000, clean=3):
    books = Books(clean=clean)
    books.bill("lost", fen)
    return books


def reconcile(reckon, books):
    reckon.load(books)
    reckon.run()


def reconcile_other(reckon):
    reckon("flows", "import", "--channel", "other", "flows.csv", "--covers", f"{DAYS[0]}..{DAYS[0]}")
    return run(reckon, "other")


def audited(reckon, action):
    return [row[0].decode() for row in reckon.sql("SELECT reason FROM recon_audit WHERE action = %s", action)]


@pytest.mark.parametrize(
    ("mistake", "words"),
    [
        (
            {"match_on": "channel_ref", "timezone": "UTC"},
            "stored with match_on = merchant_ref, but configured with match_on = channel_ref; and stored with "
            "timezone = Asia/Shanghai, but configured with timezone = UTC. Put that back, or apply it with "
            "`reckon channel rebuild --channel wechat --reason TEXT`",
        ),
        ({"shards": 0}, "channels.wechat.shards must be from 1 to 256"),
        ({"time_zone": "UTC"}, "channels.wechat.time_zone is not a known setting"),
    ],
)
def test_a_misconfigured_channel_is_named_by_each_command_and_stops_no_other(reckon, mistake, words):
    with_other(reckon)
    reconcile(reckon, lost())
    reckon("schedules", "sync")
    reckon("schedules", "pause", "--channel", "wechat")
    with_other(reckon, **mistake)
    assert reconcile_other(reckon)["open_differences"] == 1

    sound, wrong = reckon.json("status", "--date", DAYS[0], status=2)
    assert (sound["channel"], sound["state"]) == ("other", "WAIT_MANUAL_REVIEW")
    assert (wrong["channel"], wrong["state"], wrong["open_differences"]) == ("wechat", "MISCONFIGURED", 1)
    assert words in wrong["remark"]
    report = reckon.json("report", "--date", DAYS[0], status=2)
    assert [(row["state"], row["open_count"]) for row in report if row["channel"] == "wechat"] == [
        ("MISCONFIGURED", None)
    ]
    assert [row["channel"] for row in reckon.json("search", "lost", status=2)] == ["other"]
    for command in ("closes", "approvals", "feeds", "feeds pull", "schedules sync", "diffs --channel wechat"):
        assert words in reckon(*command.split(), status=2).stderr
    failed = [check for check in reckon.json("doctor", status=2) if "FAILED" in str(check).upper()]
    assert [check["check"] for check in failed] == ["channels.wechat"]
    assert words in str(failed)

    with_other(reckon)
    assert [(s["channel"], s["paused"]) for s in reckon.json("schedules")] == [("other", False), ("wechat", True)]


@pytest.mark.parametrize("mistake", ["layout", "secret"])
def test_a_worker_serves_the_other_channels_feeds_and_metrics(reckon, mistake):
    def feeds(variable):
        return {"shop": MAPPING | {"type": "http", "token_env": variable}}

    reckon.environment["TOKEN"] = "token"
    reckon.load(lost())
    wrong = {"feeds": feeds("TOKEN"), "match_account": True} if mistake == "layout" else {"feeds": feeds("UNSET")}
    with_other(reckon, {"feeds": feeds("TOKEN")}, **wrong)
    worker = listening(reckon, "up")

    def push(channel):
        sender = Client(worker.url, Authorization="Bearer token")
        return sender.send("POST", f"/feeds/{channel}/shop", {"records": [text_row(1, version=1)]}).status

    assert (push("other"), push("wechat")) == (200, 503)
    reckon("run", "--channel", "other", "--date", DAYS[0], "--no-worker")
    scrape = Scrape(worker)
    assert scrape("recon_database_up") == scrape("recon_channel_checked", channel="other") == 1
    assert scrape("recon_channel_checked", channel="wechat") == 0
    assert worker.log.read_text().count("wechat is left out") == 1


def test_payouts_wait_for_a_misconfigured_channel_of_their_bank_but_the_day_runs(reckon):
    trail = Trail(reckon)
    trail.top["channels"] = {"other": trail.settings | {"shards": 0}}
    trail.configure()
    trail.payment(0, "M1", 100_000)
    trail.run(0)
    date = trail.settings["start_date"]
    assert "payouts are not checked" in reckon("status", "--channel", "adyen", "--date", date, "--output=json").stdout
    assert "channels.other.shards" in reckon("settle", "--channel", "adyen", status=2).stderr
    assert "payouts are not checked" in reckon("close", "--channel", "adyen", "--date", date, status=3).stderr


def test_a_channel_with_data_that_is_not_configured_is_named(reckon):
    with_other(reckon)
    reconcile(reckon, troubled_books())
    reckon("status")
    urgent = len(reckon.diffs("--open", "--risk", "P0"))
    retitle(reckon, "wechat", "store")
    retitle(reckon, "other", "unused")
    (row,) = [row for row in reckon.json("status", "--month", MONTH) if row["date"] is None]
    assert (row["channel"], row["state"], row["open_p0"]) == ("wechat", "NOT_CONFIGURED", urgent)
    assert urgent > 0
    assert "reckon channel rename --channel wechat --to NEW" in reckon("doctor").stdout


def test_each_page_names_the_channels_that_it_leaves_out(browser, reckon):
    with_other(reckon, run_at="never")
    reconcile(reckon, lost())
    reconcile_other(reckon)
    with_other(reckon, {"timezone": "UTC"}, run_at="never")
    retitle(reckon, "wechat", "store")
    console = Console(reckon)
    with Visitors(browser, console) as people:
        page = people.user("viewer", "/diffs")
        alerts = page.get_by_role("alert")
        expect(alerts).to_contain_text(["other is misconfigured", "wechat is no longer configured"])
        expect(alerts.first).to_contain_text("configured with timezone = UTC")
        expect(alerts.last).to_contain_text("Open differences: 1")
    assert console.user("stranger", "viewer", channels=["store"]).get("/api/session")["unchecked_channels"] == []
    of_tenant = console.user("tenant", "viewer", tenants=["tea"]).get("/api/session")["unchecked_channels"]
    assert [(c["name"], c["open_differences"]) for c in of_tenant] == [("other", None), ("wechat", None)]


def test_a_rename_keeps_results_users_schedule_requests_and_closes_and_can_be_taken_back(reckon_on_each_database):
    reckon, books = reckon_on_each_database, Books(2, clean=3)
    books.bill("lost", 5_000_000, at=DAY + NOON)
    reconcile(reckon, books)
    reckon.run(1)
    reckon("close", "--channel", "wechat", "--date", DAYS[0])
    reckon("schedules", "sync")
    reckon("schedules", "pause", "--channel", "wechat", "--reason", "a holiday")
    reckon.add_user("finance", "operator", "--channels=wechat")
    reckon.add_user("auditor", "reviewer")
    asked = json.loads(reckon.signed_in("finance", "resolve", 1, "--action", "ignore", "--reason", "Agreed").stdout)
    before = reckon.diffs()
    too_early = reckon("channel", "rename", "--channel", "wechat", "--to", "store", "--reason", "r", status=2)
    assert "still configured" in too_early.stderr

    retitle(reckon, "wechat", "store")
    reckon("schedules", "sync")
    assert "RENAMED_BEFORE" not in rename(reckon)
    assert "RENAMED_BEFORE" in rename(reckon)
    assert audited(reckon, "rename_channel") == ["wechat to store: a new brand"]
    assert reckon.json("diffs", "--channel", "store") == before
    assert {row["channel"] for row in reckon.json("status")} == {"store"}
    assert [(s["channel"], s["paused"], s["note"]) for s in reckon.json("schedules")] == [("store", True, "a holiday")]
    assert {user["name"]: user["channels"] for user in reckon.json("users")}["finance"] == "store"
    assert [close["state"] for close in reckon.json("closes")] == ["CLOSED"]
    reckon("closes", "bundle", "--channel", "store", "--date", DAYS[0], "--bundle", "again.zip")
    assert (reckon.folder / "again.zip").read_bytes() == next(reckon.folder.glob("wechat-*.zip")).read_bytes()
    reckon.signed_in("auditor", "approvals", "approve", asked["awaits_approval"], "--digest", asked["digest"])

    retitle(reckon, "store", "wechat")
    assert "was renamed to store" in reckon.run(status=2).stderr
    rename(reckon, "store", "wechat")
    assert [d["status"] for d in reckon.diffs()] == ["IGNORED"]
    reckon("audit", "verify")


def test_a_repair_keeps_its_number_after_a_rename_and_a_restore(reckon, merchant, tmp_path):
    books = lost()
    merchant.learn(books)
    reckon.configure(repair=merchant.settings())
    reckon.load(books)
    back_up(reckon, tmp_path / "backup")
    reckon.run()
    assert 'add first_name = "wechat"' in rename(reckon)

    reckon.configure(repair=merchant.settings(), first_name="wechat")
    retitle(reckon, "wechat", "store")
    shutil.rmtree(reckon.folder / "data/files/raw")
    restore(tmp_path / "backup", reckon.database.socket, reckon.name, reckon.folder / "data/files")
    refused = reckon("run", "--channel", "store", "--date", DAYS[0], status=2)
    assert "reckon channel rename --channel wechat --to store" in refused.stderr
    rename(reckon)
    run(reckon, "store")
    first, second = merchant.calls
    assert first.json == second.json
    assert len(merchant.effects) == 1
    assert "could be sent again" in reckon(*removal("store"), status=3).stderr


def test_a_table_that_was_renamed_without_the_command_repairs_nothing_again(reckon, merchant):
    books = lost()
    merchant.learn(books)
    reckon.configure(repair=merchant.settings())
    reconcile(reckon, books)
    retitle(reckon, "wechat", "other")
    reconcile_other(reckon)
    assert len(merchant.calls) == 1
    (difference,) = reckon.json("diffs", "--channel", "other")
    assert difference["note"] == "a repair was already sent for these records"


def test_a_channel_that_is_not_configured_keeps_its_bank_entries(reckon):
    trail = Trail(reckon)
    trail.top["channels"] = {"other": trail.settings | {"source": "other/{date}.csv"}}
    trail.configure()
    trail.payment(0, "M1", 100_000)
    trail.arrives(0, 1)
    trail.run(0)
    trail.write_bank(0, 1)
    trail.settle()
    retitle(reckon, "adyen", "unused")
    assert "adyen has payouts at the bank" in reckon("settle", "--channel", "other", status=2).stderr
    assert "payouts are not checked" in reckon("payouts", "--channel", "other").stderr
    plan = reckon.json("channel", "remove", "--channel", "adyen")
    assert (plan["bank_entries"], plan["takes_two_people"], plan["asked_by"]) == (1, True, None)


def test_a_rename_is_refused_during_a_run_and_onto_data_and_a_stale_worker_stores_nothing(reckon):
    feeds = {"shop": MAPPING | {"type": "http", "token_env": "TOKEN"}}
    reckon.environment["TOKEN"] = "token"
    with_other(reckon, feeds=feeds)
    reckon.load(lost())
    reconcile_other(reckon)
    reckon.configure(feeds=feeds)
    assert "has data of its own" in rename(reckon, "wechat", "other", status=3)

    reckon.configure(feeds=feeds)
    worker = listening(reckon)
    waiting = reckon.start_run(1, "--no-worker")
    eventually(lambda: reckon.status(1)["state"] == "BILL_DOWNLOADING")
    assert f"the run of wechat for {DAYS[1]} is under way" in rename(reckon, status=3)
    assert "is under way" in reckon(*removal(), status=3).stderr
    reckon.configure(feeds=feeds)
    reckon("cancel", "--channel", "wechat", "--date", DAYS[1])
    waiting.wait()
    rename(reckon)
    answer = Client(worker.url, Authorization="Bearer token").send("POST", "/feeds/wechat/shop", {"records": []})
    assert answer.status == 503
    assert "restart it" in answer.json["error"]


def test_a_rename_keeps_a_feeds_bookmark_and_a_decision_about_a_shared_bank(reckon):
    trail = Trail(reckon)
    trail.top["channels"] = {"other": trail.settings | {"source": "other/{date}.csv"}}
    trail.configure()
    trail.write_bank(0)
    trail.entries[1].append(Entry(100, "On a statement that is missing"))
    trail.write_bank(2)
    trail.settle()
    (gap,) = trail.diffs()
    reckon("resolve", gap["id"], "--action", "ignore", "--reason", "Known", "--by", "someone")
    rename(reckon, "adyen", "visa")
    reckon("settle", "--channel", "visa")
    assert [(d["id"], d["status"]) for d in reckon.json("diffs", "--channel", "visa")] == [(gap["id"], "IGNORED")]
    assert reckon.json("diffs", "--channel", "other") == []

    reckon.configure(feeds={"shop": {"type": "file", "source": "flows/{date}.csv"}})
    publish_feed_file(reckon, lost())
    assert pull(reckon)["added"] == 3
    before = state(reckon)
    rename(reckon)
    assert (state(reckon)["channel"], state(reckon)["position"]) == ("store", before["position"])
    assert pull(reckon)["added"] == 0


def row_counts(reckon):
    tables = [row[0] for row in reckon.sql("SHOW FULL TABLES WHERE Table_type = 'BASE TABLE'")]
    return {table: reckon.sql(f"SELECT COUNT(*) FROM {table}")[0][0] for table in tables}


def test_a_removal_that_is_killed_goes_on_and_leaves_only_evidence(reckon_on_each_database):
    reckon = reckon_on_each_database
    with_other(reckon)
    reckon.load(lost(clean=6000))
    reckon.run()
    reckon("search", "lost")
    with_other(reckon, match_on="channel_ref")
    reconcile_other(reckon)
    before = row_counts(reckon)
    plan = reckon.json("channel", "remove", "--channel", "wechat")
    assert (plan["result"], plan["statement_rows"], plan["record_versions"]) == ("WOULD_REMOVE", 6001, 6000)
    assert (plan["open_differences"], plan["at_risk"]) == (1, "10.00 CNY")
    assert row_counts(reckon) == before

    if reckon.database.query("SELECT VERSION() LIKE '%MariaDB%'") == [(1,)]:
        with reckon.holding("DELETE ON payment_flow_version", "TRUE") as reached:
            removing = reckon.start(*removal())
            eventually(reached)
            removing.kill()
            removing.wait()
        assert "has not ended" in reckon("status", status=2).stdout
    assert reckon.json(*removal())["result"] == "REMOVED"
    after = row_counts(reckon)
    assert after["channel_bill_detail"] == 6001
    assert after["payment_flow_recon"] == after["payment_flow_version"] == 6000
    assert after["recon_source_file"] == before["recon_source_file"]
    assert len(audited(reckon, "remove_channel")) == 1
    assert run(reckon, "other")["open_differences"] == 1

    reckon(*removal("other"))
    kept = {"recon_audit", "recon_audit_link", "recon_channel", "recon_schema", "recon_sequence", "recon_source_file"}
    kept |= {"outbox_event", "recon_audit_gap", "recon_kept_settings"}
    assert {table for table, count in row_counts(reckon).items() if count} <= kept
    reconcile(reckon, lost())
    assert len(reckon.diffs()) == 1
    reckon("audit", "verify")


def test_removal_knows_every_table_that_belongs_to_a_channel(reckon):
    reckon("status")
    owned = reckon.sql(
        "SELECT DISTINCT table_name FROM information_schema.columns WHERE table_schema = DATABASE() AND column_name IN"
        " ('channel_id', 'batch_id', 'diff_id', 'journal_id', 'approval_id', 'report_id', 'group_id')"
    )
    removing = ("channel_removal.cc", "records/removed_rows.cc", "repeated_orders.cc")
    source = "".join((ROOT / "store" / name).read_text() for name in removing)
    kept = {"recon_audit", "recon_source_file", "outbox_event", "current_bill_detail", "current_flow_recon"}
    # An upload goes by itself, with its pieces, once no approval waits for it.
    kept |= {"recon_upload"}
    # A month's close may hold other channels too, and goes on naming all that it was signed for.
    kept |= {"recon_month_close_channel"}
    assert {table for (table,) in owned if f'"{table}"' not in source} == kept | {"recon_former_name"}


def test_removal_takes_two_people_over_the_write_off_limit(reckon):
    books = lost(5_000_000)
    reconcile(reckon, books)
    for name, role in (("clerk", "operator"), ("finance", "reviewer"), ("auditor", "reviewer")):
        reckon.add_user(name, role)

    def confirm(name):
        return json.loads(reckon.signed_in(name, *removal()).stdout)["result"]

    assert "prove who you are" in reckon(*removal(), status=2).stderr
    reckon.signed_in("clerk", *removal(), status=2)
    assert confirm("finance") == confirm("finance") == "AWAITS_SECOND_PERSON"
    books.bill("lost too", 1)
    reconcile(reckon, books)
    assert confirm("auditor") == "AWAITS_SECOND_PERSON"
    assert len(reckon.diffs()) == 2
    assert confirm("finance") == "REMOVED"
    assert "(requested by auditor)" in audited(reckon, "remove_channel")[0]


def test_a_closed_day_or_a_published_journal_forbids_removal_and_a_journal_is_approved_after_a_rename(reckon):
    trail = Trail(reckon, journal=ACCOUNTS)
    reconcile(reckon, Books(clean=1))
    reckon("close", "--channel", "wechat", "--date", DAYS[0])
    assert "1 closed days" in reckon(*removal(), status=3).stderr

    trail.payment(0, "M1", 100_000, overcharged=100)
    trail.run(0)
    reckon.add_user("finance", "reviewer")
    reckon.add_user("auditor", "reviewer")
    reckon.signed_in("finance", "resolve", 1, "--action", "ignore", "--reason", "Agreed")
    rename(reckon, "adyen", "cards")
    (request,) = reckon.json("approvals")
    reckon.signed_in("auditor", "approvals", "approve", request["id"], "--digest", request["digest"])
    plan = reckon.json("channel", "remove", "--channel", "cards", status=3)
    assert plan["refused_because"] == "it has 1 published journals"
