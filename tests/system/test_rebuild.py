"""Applying other keys, another zone or another mapping to what a channel has stored."""

import copy

import pytest

from books import DAY, DAYS, NOON, Books, books_of, publish, troubled_books
from harness import Reckon, eventually
from money_trail import Trail
from test_journals import approve
from test_undo import imports, results, statuses, undo

REBUILD = ("channel", "rebuild", "--channel", "wechat", "--reason", "a wrong setting")
HEADER = "kind,merchant_ref,channel_ref,status,amount,currency,time\n"


@pytest.fixture
def fresh(reckon, tmp_path_factory):
    """A second deployment, which has the right settings from the start."""
    with Reckon(tmp_path_factory.mktemp("fresh"), reckon.database, reckon.temporal) as other:
        yield other


def reconcile(reckon, books, **settings):
    reckon.configure(**settings)
    reckon.load(books)
    for day in range(len(books.days)):
        reckon.run(day, "--wait", "0s")


def write_bill(reckon, day, *rows):
    publish(reckon.folder / f"bills/{DAYS[day]}.csv", (HEADER + "".join(f"PAYMENT,{row}\n" for row in rows)).encode())


@pytest.mark.parametrize("wrong", [{"match_on": "channel_ref"}, {"flows": {"statuses": {"PROCESSING": "SUCCESS"}}}])
def test_a_rebuild_ends_like_a_fresh_deployment(reckon_on_each_database, tmp_path_factory, wrong):
    reckon, books = reckon_on_each_database, troubled_books(days=3, clean=5)
    reconcile(reckon, books, **wrong)
    with Reckon(tmp_path_factory.mktemp("fresh"), reckon.database, reckon.temporal) as fresh:
        reconcile(fresh, books)
        assert results(reckon, 2) != results(fresh, 2)
        reckon.configure()
        reckon(*REBUILD)
        assert results(reckon, 2) == results(fresh, 2)

        # Nothing is left to do, and what comes next builds on it.
        assert "0 days have a new revision" in reckon.json(*REBUILD)["outcome"]
        batch_no = reckon.status(1)["batch_no"]
        assert reckon.run(1)["batch_no"] == batch_no
        later = troubled_books(days=4, clean=5)
        for deployment in (reckon, fresh):
            later.write_bills(deployment.folder / "bills")
            deployment.import_flows(later, True, "--replace")
            deployment.run(3)
        assert results(reckon, 3) == results(fresh, 3)
    assert reckon.json("search", "OK3")
    reckon("audit", "verify")


def test_a_wrong_zone_moves_records_and_coverage_to_their_days(reckon, fresh):
    books = Books(days=2)
    for name, at in (("morning", 3 * 3600), ("evening", 20 * 3600), ("next", DAY + NOON)):
        books.book(name, at=at)
    books.book("false", at=NOON)
    for deployment, zone in ((reckon, "Asia/Dubai"), (fresh, "Asia/Shanghai")):
        deployment.configure(format="mapped", timezone=zone)
        write_bill(deployment, 0, f"evening,,SUCCESS,10.00,CNY,{DAYS[0]}T20:00:00+08:00")
        write_bill(deployment, 1, f"lost,,SUCCESS,10.00,CNY,{DAYS[1]}T23:00:00+08:00")
        deployment.import_flows(books)
        deployment.run(0)
        deployment.run(1)
    reckon.configure(format="mapped", timezone="Asia/Shanghai")
    assert "`reckon channel rebuild --channel wechat" in reckon("status", "--channel", "wechat", status=2).stderr
    assert len(imports(reckon)) == 3

    reckon(*REBUILD)
    assert results(reckon, 1) == results(fresh, 1)
    assert reckon.json("feeds") == fresh.json("feeds")


def test_decisions_follow_their_records_and_no_repair_is_made_again(reckon, merchant):
    books = Books(clean=20)
    books.bill("lost")
    books.book("test-order", 100)
    books.bill("mistyped", channel_ref="C1")
    books.book("mistypedx", channel_ref="C1")
    merchant.learn(books)
    reconcile(reckon, books, repair=merchant.settings(), default_rules=False)
    reckon("resolve", reckon.diff("test-order")["id"], "--action", "ignore", "--reason", "a test")
    applied, ids = merchant.applied, {d["merchant_ref"]: d["id"] for d in reckon.diffs()}
    assert len(applied) == 1

    reckon.configure(repair=merchant.settings(), match_on="channel_ref")
    reckon(*REBUILD)
    reckon("repair", "--channel", "wechat", "--date", DAYS[0])
    assert merchant.applied == applied
    assert (reckon.diff("test-order")["id"], reckon.diff("test-order")["status"]) == (ids["test-order"], "IGNORED")
    assert (reckon.diff("lost")["id"], reckon.diff("lost")["status"]) == (ids["lost"], "AUTO_REPAIR_SUCCESS")
    assert [status for name, status in statuses(reckon) if name.startswith("mistyped")].count("VOID") == 1


def test_a_repaired_row_that_a_new_mapping_gives_another_reference_is_not_repaired_again(reckon, merchant):
    books = Books()
    lost = books.bill("lost", channel_ref="C1")
    merchant.learn(books)
    reckon.configure(format="mapped", repair=merchant.settings())
    reckon.import_flows(books)
    line = f"PAYMENT,lost,C1,SUCCESS,10.00,CNY,{lost.time},lost-2\n"
    publish(reckon.folder / f"bills/{DAYS[0]}.csv", (HEADER.replace("\n", ",order\n") + line).encode())
    reckon.run()
    assert len(merchant.applied) == 1

    lost.merchant_ref = "lost-2"
    merchant.learn(books)
    reckon.configure(format="mapped", repair=merchant.settings(), mapping={"columns": {"merchant_ref": "order"}})
    assert "1 repairs have lost their evidence" in reckon.json(*REBUILD)["outcome"]
    reckon("repair", "--channel", "wechat", "--date", DAYS[0])
    assert reckon.open_findings() == [
        ("CHANNEL_ONLY", "PAYMENT", "lost-2"),
        ("REPAIR_EVIDENCE_GONE", "PAYMENT", "lost"),
    ]
    assert len(merchant.applied) == 1


@pytest.mark.parametrize(
    "held_at",
    [
        ("INSERT ON channel_bill_detail", f"NEW.recon_date = '{DAYS[1]}'"),
        ("UPDATE ON recon_feed", "NEW.last_flow_no > OLD.last_flow_no"),
        ("INSERT ON recon_bucket", "NEW.bucket = 200"),
        ("UPDATE ON recon_rebuild", "NEW.step = 'DONE'"),
    ],
    ids=["statements", "records", "matching", "commit"],
)
def test_the_old_results_stand_until_the_new_are_whole_and_a_kill_loses_nothing(reckon, fresh, held_at):
    books = troubled_books(days=2, clean=5)
    reconcile(reckon, books, match_on="channel_ref")
    reconcile(fresh, books)
    before = results(reckon, 1)
    reckon.configure()
    with reckon.holding(*held_at) as is_waiting:
        rebuild = reckon.start(*REBUILD)
        eventually(is_waiting, "the rebuild")
        assert results(reckon, 1) == before
        assert "the rebuild of wechat is under way" in reckon("status").stderr
        assert "rebuild" in reckon("flows", "import", "--channel", "wechat", "flows.csv", "--partial", status=3).stderr
        assert "rebuild" in reckon.run(0, status=3).stderr
        rebuild.kill()
        rebuild.wait()
    reckon(*REBUILD)
    assert results(reckon, 1) == results(fresh, 1)


def test_a_rebuild_that_was_killed_is_taken_back_by_one_with_the_old_settings(reckon):
    reconcile(reckon, troubled_books(days=2, clean=5))
    before = results(reckon, 1)
    reckon.configure(match_on="channel_ref")
    with reckon.holding("INSERT ON recon_bucket", "TRUE") as is_waiting:
        rebuild = reckon.start(*REBUILD)
        eventually(is_waiting, "the rebuild")
        rebuild.kill()
        rebuild.wait()
    reckon.configure()
    reckon(*REBUILD)
    assert results(reckon, 1) == before


def test_a_worker_with_the_old_settings_takes_no_part(reckon, fresh):
    books = troubled_books(clean=5)
    reconcile(reckon, books, match_on="channel_ref")
    reconcile(fresh, books)
    reckon.serve("worker")
    reckon.configure()
    reckon(*REBUILD)
    assert results(reckon) == results(fresh)


def test_a_worker_with_the_old_mapping_does_not_read_a_day_that_way_again(reckon):
    reckon.configure(format="mapped")
    write_bill(reckon, 0, f"A,,SUCCESS,1000,CNY,{DAYS[0]} 12:00:00")
    reckon.import_flows(books_of("A"))
    reckon.run()
    old = reckon.serve("worker")
    reckon.configure(format="mapped", mapping={"units": "minor"})
    reckon(*REBUILD)
    eventually(lambda: "restart it with the present ones" in old.log.read_text(), "the worker to leave it out")
    reckon.run()
    assert (reckon.open_findings(), len(imports(reckon, "STATEMENT"))) == ([], 1)


@pytest.mark.parametrize(
    "command",
    [("statements", "import", f"bills/{DAYS[1]}.csv", "--covers", DAYS[1]), ("run", "--date", DAYS[1])],
    ids=["import", "run"],
)
def test_a_command_says_that_it_waits_for_a_worker_with_the_present_settings(reckon, command):
    reckon.configure(format="mapped")
    write_bill(reckon, 0, f"A,,SUCCESS,1000,CNY,{DAYS[0]} 12:00:00")
    reckon.import_flows(books_of("A"))
    reckon.run()
    reckon.serve("worker")
    reckon.configure(format="mapped", mapping={"units": "minor"})
    reckon(*REBUILD)
    write_bill(reckon, 1, f"B,,SUCCESS,1000,CNY,{DAYS[1]} 12:00:00")
    waiting = reckon.start(*command, "--channel", "wechat", "--no-worker")
    eventually(lambda: "retrying: wechat was rebuilt under other settings" in waiting.log.read_text(), "the cause")


def test_a_rebuild_that_clears_more_than_the_limit_takes_two_people(reckon):
    reckon.configure(format="mapped")
    write_bill(reckon, 0, f"lost,,SUCCESS,900.00,CNY,{DAYS[0]} 12:00:00")
    reckon.import_flows(Books())
    reckon.run()
    reckon.configure(format="mapped", mapping={"columns": {"amount": "Betrag"}})
    assert "takes two people" in reckon(*REBUILD, "--undo-refused", status=2).stderr
    reckon.add_user("finance", "reviewer")
    reckon.add_user("auditor", "reviewer")
    reckon.configure(format="mapped", mapping={"settlement_only": ["PAYMENT"]})
    assert "takes two people" in reckon(*REBUILD, status=2).stderr
    assert "AWAITS_APPROVAL" in reckon.signed_in("finance", *REBUILD).stdout
    assert statuses(reckon) == [("lost", "WAIT_MANUAL_REVIEW")]
    approve(reckon, "finance", status=2)
    approve(reckon)
    assert (statuses(reckon), imports(reckon, "STATEMENT")[0]["state"]) == ([("lost", "VOID")], "IN_FORCE")


def test_what_a_wrong_mapping_caused_is_void_even_if_the_file_was_imported_again_first(reckon):
    reconcile(reckon, books_of("A", "B"), flows={"statuses": {"SUCCESS": "INIT"}})
    reckon.configure()
    reckon.import_flows(books_of("A", "B"))
    reckon(*REBUILD)
    assert statuses(reckon) == [("A", "VOID"), ("B", "VOID")]


def test_a_day_can_be_reopened_for_the_rebuild_that_asks_for_it(reckon):
    reconcile(reckon, books_of("A"))
    reckon("close", "--channel", "wechat", "--date", DAYS[0])
    reckon.configure(match_on="channel_ref")
    reckon("reopen", "--channel", "wechat", "--date", DAYS[0], "--reason", "the wrong key")
    assert reckon.json(*REBUILD)["result"] == "REBUILT"


def test_what_the_new_settings_refuse_is_named_and_nothing_changes(reckon):
    reckon.configure(format="mapped", timezone="UTC")
    write_bill(reckon, 0, f"A,,SUCCESS,10.00,CNY,{DAYS[0]}T20:00:00Z")
    reckon.import_flows(books_of("B"))
    reckon.run()
    before = results(reckon)

    reckon.configure(format="mapped", timezone="UTC", flows={"columns": {"amount": "sum"}})
    assert "import 1 cannot be read again: flows.csv" in reckon(*REBUILD, status=3).stderr
    reckon.configure(format="mapped", timezone="Asia/Shanghai")
    assert f"the statement of {DAYS[0]}, import 2, is refused" in reckon(*REBUILD, status=3).stderr
    reckon.configure(format="mapped", timezone="UTC")
    assert results(reckon) == before
    reckon.run()

    reckon.configure(format="mapped", timezone="Asia/Shanghai")
    reckon(*REBUILD, "--undo-refused")
    assert (reckon.status()["state"], imports(reckon, "STATEMENT")[0]["state"]) == ("NOT_RUN", "UNDONE")
    assert reckon.open_findings() == []


def test_closed_days_keep_their_mapping_or_must_be_reopened(reckon):
    reconcile(reckon, books_of("A"))
    reckon("close", "--channel", "wechat", "--date", DAYS[0])
    in_minor_units = books_of("B", day=1)
    in_minor_units.write_bills(reckon.folder / "other")
    (reckon.folder / "other" / f"{DAYS[1]}.csv").rename(reckon.folder / "bills" / f"{DAYS[1]}.csv")
    (reckon.folder / "other" / f"{DAYS[1]}.csv.md5").rename(reckon.folder / "bills" / f"{DAYS[1]}.csv.md5")
    in_minor_units.booked[0].fen *= 100
    reckon.import_flows(in_minor_units, f"{DAYS[1]}..{DAYS[1]}")
    reckon.run(1)
    assert len(reckon.open_findings()) == 1

    reckon.configure(match_on="channel_ref")
    assert f"`reckon reopen` them first: {DAYS[0]}" in reckon(*REBUILD, status=3).stderr
    reckon.configure(flows={"units": "minor"})
    assert "flows.csv" in reckon(*REBUILD, status=3).stderr
    reckon(*REBUILD, "--mappings-from", DAYS[1])
    assert (reckon.open_findings(), reckon.json("closes")[0]["state"]) == ([], "CLOSED")


def test_an_undo_after_a_rebuild_brings_back_the_earlier_inputs_under_the_new_keys(reckon, fresh):
    books = troubled_books(clean=5)
    reconcile(reckon, books, match_on="channel_ref")
    reconcile(fresh, books)
    wrong = copy.deepcopy(books)
    wrong.booked[0].fen += 1
    wrong.billed[1].fen += 1
    reconcile(reckon, wrong, match_on="channel_ref")
    reckon.configure()
    reckon(*REBUILD)
    for wrong_import in imports(reckon)[2:]:
        undo(reckon, wrong_import["id"])
    assert results(reckon) == results(fresh)
    assert reckon.run()["batch_no"] == "20260301WECHAT005"


def test_payouts_and_a_closed_bundle_follow_a_rebuild(reckon):
    trail = Trail(reckon, run_at="never")
    trail.payment(0, "M1", 100_000)
    trail.arrives(0, 1)
    trail.write_bank(1)
    trail.run(0)
    trail.settle()
    before = trail.payouts()
    trail.configure(match_on="merchant_ref")
    reckon("channel", "rebuild", "--channel", "adyen", "--reason", "the wrong key")
    assert (trail.payouts(), trail.findings()) == (before, [])
    reckon("close", "--channel", "adyen", "--date", before[0]["date"], "--bundle", "day.zip")
    reckon("verify", "day.zip", "--any-signer")
