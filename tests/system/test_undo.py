"""Listing imports, and undoing any one of them."""

import copy
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from backups import restore
from books import DAY, DAYS, NOON, Books, books_of, troubled_books
from harness import Reckon, eventually
from money_trail import Trail
from record_release import RELEASES
from test_changed_statements import time_passes
from test_journals import ACCOUNTS, approve


def imports(reckon, kind=None, channel="wechat"):
    return [i for i in reckon.json("imports", "--channel", channel) if kind in (None, i["kind"])]


def undo(reckon, import_id, *options, status=0):
    done = reckon("imports", "undo", import_id, "--reason", "wrong", "--output", "json", *options, status=status)
    return json.loads(done.stdout) if status == 0 else done.stderr


def undo_with_four_eyes(reckon, import_id, *options):
    if not reckon.json("users"):
        reckon.add_user("finance", "operator")
        reckon.add_user("auditor", "reviewer")
    asked = json.loads(reckon.signed_in("finance", "imports", "undo", import_id, "--reason", "wrong", *options).stdout)
    assert asked["result"] == "AWAITS_APPROVAL"
    reckon.signed_in("auditor", "approvals", "approve", asked["awaits_approval"], "--digest", asked["digest"])


def in_other_units(books):
    wrong = copy.deepcopy(books)
    for row in wrong.booked:
        row.fen *= 100
    return wrong


def statuses(reckon):
    return sorted((d["merchant_ref"], d["status"]) for d in reckon.diffs())


def results(reckon, last_day=0):
    """All that a user is told of the days, apart from ids and times."""
    report = reckon.json("report", "--channel", "wechat", "--from", DAYS[0], "--to", DAYS[last_day])
    return report, reckon.open_findings(), reckon.json("suspensions", "--channel", "wechat")


@pytest.fixture
def untouched(reckon, tmp_path_factory):
    """A second deployment, which never gets the wrong input."""
    with Reckon(tmp_path_factory.mktemp("untouched"), reckon.database, reckon.temporal) as other:
        yield other


def test_imports_lists_who_brought_what(reckon):
    first = reckon.load(books_of("A", "B", "C"))["import_id"]
    reckon.run()
    changed = books_of("A", "B", "D")
    changed.booked[0].fen += 1
    reckon.import_flows(changed, True, "--by", "ana")
    reckon.import_flows(books_of("E"), False)
    reckon.run(1, "--empty", "a holiday", "--by", "bo")

    listed = imports(reckon)
    assert listed[0]["id"] == first
    day, next_day = (f"{date}..{date}" for date in DAYS[:2])
    fields = ("kind", "file", "covers", "read", "added", "changed", "withdrawn", "state")
    assert [tuple(i[field] for field in fields) for i in listed] == [
        ("EXPORT", "flows.csv", day, 3, 3, 0, 0, "IN_FORCE"),
        ("STATEMENT", f"{DAYS[0]}.csv", day, 3, 3, 0, 0, "IN_FORCE"),
        ("EXPORT", "flows.csv", day, 3, 1, 1, 1, "IN_FORCE"),
        ("PARTIAL", "flows.csv", None, 1, 1, 0, 0, "IN_FORCE"),
        ("EMPTY_DAY", "", next_day, 0, 0, 0, 0, "IN_FORCE"),
    ]
    assert (listed[2]["imported_by"], listed[4]["imported_by"]) == ("ana", "bo")
    assert [i["kind"] for i in reckon.json("imports", "--channel", "wechat", "--date", DAYS[1])] == ["EMPTY_DAY"]


def test_an_undone_export_leaves_what_would_be_had_it_never_come(reckon_on_each_database):
    reckon, books = reckon_on_each_database, troubled_books(days=2, clean=5)
    reckon.load(books)
    reckon.run(0)
    reckon.run(1)
    before = results(reckon, 1)
    wrong = in_other_units(books)
    del wrong.booked[:3]
    wrong.book("stranger")
    import_id = reckon.import_flows(wrong)["import_id"]
    spoiled = results(reckon, 1)
    assert spoiled != before

    tried = undo(reckon, import_id, "--dry-run")
    assert (tried["result"], results(reckon, 1)) == ("DRY_RUN", spoiled)
    assert undo(reckon, import_id) == tried | {"result": "UNDONE"}
    assert (tried["records_restored"], tried["records_withdrawn"]) == (3, 1)
    assert results(reckon, 1) == before
    assert reckon.diff("stranger")["status"] == "VOID"
    assert "undone already" in undo(reckon, import_id, status=3)
    assert reckon.sql("SELECT COUNT(*) FROM recon_audit WHERE action = 'undo_import'") == [(1,)]
    assert reckon.import_flows(books)["updated"] == 0
    reckon("audit", "verify")


def test_an_earlier_import_is_undone_under_later_ones_that_repeat_it(reckon, untouched):
    wrong, later, partial = books_of("A", "B", "X"), books_of("A", "B", "X", "Y"), books_of("P")
    first = reckon.load(wrong)["import_id"]
    untouched.load(later)
    later.write_bills(reckon.folder / "bills")
    reckon.import_flows(later)
    for deployment in (reckon, untouched):
        deployment.import_flows(partial, False)
        deployment.run()
    # The later file is read as it was then.
    reckon.configure(flows={"units": "minor"})

    outcome = undo(reckon, first)
    assert (outcome["records_withdrawn"], outcome["differences_opened"]) == (0, 0)
    assert results(reckon) == results(untouched)


def test_a_mistake_that_a_later_import_has_covered_leaves_the_rates_too(reckon):
    books = Books(clean=4)
    wrong = reckon.load(in_other_units(books))["import_id"]
    reckon.run()
    reckon.import_flows(books)
    assert results(reckon)[0][0]["mismatch_count"] == 4

    assert undo(reckon, wrong)["differences_void"] == 4
    assert results(reckon)[0][0]["mismatch_count"] == 0
    assert {status for _, status in statuses(reckon)} == {"VOID"}


def test_the_same_mistake_twice_is_undone_in_either_order(reckon):
    books = Books(clean=2)
    reckon.load(books)
    reckon.run()
    for order in (1, -1):
        wrong = in_other_units(books)
        ids = [reckon.import_flows(wrong)["import_id"]]
        wrong.book("stranger", status="INIT")
        ids.append(reckon.import_flows(wrong)["import_id"])
        for import_id in ids[::order]:
            undo(reckon, import_id)
        assert statuses(reckon) == [("OK0", "VOID"), ("OK1", "VOID")]


def test_decisions_and_matches_by_hand_hold_again_after_an_undo(reckon):
    books = Books(clean=3)
    books.bill("test-order", 100)
    books.bill("M1", 200)
    books.book("M1x", 200)
    reckon.load(books)
    reckon.run()
    ids = {d["merchant_ref"]: d["id"] for d in reckon.diffs()}
    reckon("resolve", ids["test-order"], "--action", "ignore", "--reason", "a test")
    reckon("resolve", ids["M1"], "--action", "match", "--with", ids["M1x"], "--reason", "mistyped")
    before = results(reckon)

    wrong = copy.deepcopy(books)
    wrong.book("test-order", 101)
    wrong.booked[3].fen = 201
    import_id = reckon.import_flows(wrong)["import_id"]
    assert len(reckon.open_findings()) == 3
    undo(reckon, import_id)
    assert results(reckon) == before
    assert reckon.open_findings() == []


def test_an_undone_statement_gives_way_to_the_one_before_and_does_not_come_back_by_itself(reckon):
    books = books_of("A", "B")
    books.bill("lost", 100)
    reckon.load(books)
    reckon.run()
    reckon("resolve", 1, "--action", "ignore", "--reason", "a test")
    before = results(reckon)
    books_of("A", "Z").write_bills(reckon.folder / "bills")
    reckon.run()
    first, second = (i["id"] for i in imports(reckon, "STATEMENT"))

    assert undo(reckon, second)["current_statement"] == "20260301WECHAT001"
    assert results(reckon) == before
    worker = reckon.serve("worker")
    time_passes(reckon, 2)
    eventually(lambda: reckon.sql("SELECT fetched_at > NOW() - INTERVAL 1 HOUR FROM recon_day") == [(1,)], "a look")
    worker.terminate()
    worker.wait()
    assert reckon.status()["batch_no"] == "20260301WECHAT001"

    assert undo(reckon, first)["current_statement"] == "none"
    assert reckon.status()["state"] == "NOT_RUN"
    assert {status for _, status in statuses(reckon)} == {"VOID"}
    books.write_bills(reckon.folder / "bills")
    assert reckon.run()["batch_no"] == "20260301WECHAT003"
    assert results(reckon) == before
    assert reckon.diff("lost")["status"] == "IGNORED"


def test_a_day_that_was_wrongly_declared_empty_is_taken_back(reckon):
    reckon.import_flows(books_of("A"))
    reckon.run(0, "--empty", "no trade")
    assert reckon.open_findings() == [("INTERNAL_ONLY", "PAYMENT", "A")]
    undo(reckon, imports(reckon, "EMPTY_DAY")[0]["id"])
    assert (reckon.status()["state"], statuses(reckon)) == ("NOT_RUN", [("A", "VOID")])


def test_an_undo_that_clears_more_than_the_limit_takes_two_people(reckon):
    books = Books(clean=2)
    books.bill("lost", 50_000)
    export = reckon.load(books)["import_id"]
    reckon.run()
    statement = imports(reckon, "STATEMENT")[0]["id"]
    assert "takes two people" in undo(reckon, statement, status=2)
    reckon.add_user("finance", "reviewer")
    reckon.add_user("auditor", "reviewer")
    assert "takes two people" in undo(reckon, export, status=2)

    def ask():
        return json.loads(reckon.signed_in("finance", "imports", "undo", statement, "--reason", "wrong").stdout)

    assert ask() == ask()
    assert "another person" in approve(reckon, "finance", status=2).stderr
    books.booked[0].fen += 1
    reckon.import_flows(books)
    assert "asked for again" in approve(reckon, status=3).stderr
    assert len(reckon.open_findings()) == 2
    ask()
    approve(reckon)
    assert (reckon.open_findings(), imports(reckon, "STATEMENT")[0]["undone_by"]) == ([], "finance")


def test_a_closed_day_must_be_reopened_first(reckon):
    export = reckon.load(Books(clean=2))["import_id"]
    reckon.run()
    day = ("--channel", "wechat", "--date", DAYS[0])
    reckon("close", *day)
    for import_id in (export, imports(reckon, "STATEMENT")[0]["id"]):
        assert f"`reckon reopen` them first: {DAYS[0]}" in undo(reckon, import_id, status=3)
    assert {i["state"] for i in imports(reckon)} == {"IN_FORCE"}
    reckon("reopen", *day, "--reason", "the wrong export")
    undo(reckon, export)
    assert reckon.status()["suspended"] == 2


def test_a_closed_day_keeps_the_record_of_the_next_day_that_it_is_matched_with(reckon):
    books, late = books_of("A"), Books(days=2)
    books.bill("midnight", at=DAY - 2)
    late.book("midnight", at=DAY + 2, payment_id="late")
    reckon.load(books)
    next_day = reckon.import_flows(late, f"{DAYS[1]}..{DAYS[1]}")["import_id"]
    reckon.run()
    reckon("close", "--channel", "wechat", "--date", DAYS[0])
    assert f"`reckon reopen` them first: {DAYS[0]}" in undo(reckon, next_day, status=3)


def test_what_only_an_undone_file_had_as_paid_stops_no_repair(reckon, merchant):
    books = Books(clean=20)
    books.both("lost")
    reckon.configure(repair=merchant.settings())
    merchant.learn(books)
    wrong = reckon.load(books)["import_id"]
    reckon.run()
    del books.booked[-1]
    reckon.import_flows(books)
    undo(reckon, wrong)
    assert merchant.applied == []
    reckon("repair", "--channel", "wechat", "--date", DAYS[0])
    assert len(merchant.applied) == 1


def test_an_undo_sends_no_repair_until_a_person_asks(reckon, merchant):
    books = Books(clean=20)
    late = books.bill("late")
    reckon.configure(repair=merchant.settings())
    merchant.learn(books)
    reckon.load(books)
    partial = Books()
    partial.book("late", late.fen, payment_id="late")
    import_id = reckon.import_flows(partial, False)["import_id"]
    reckon.run()

    assert undo(reckon, import_id)["differences_opened"] == 1
    reckon.run()
    assert (statuses(reckon), merchant.applied) == ([("late", "WAIT_MANUAL_REVIEW")], [])


def test_a_repair_that_a_wrong_export_caused_is_shown_before_and_flagged_after(reckon, merchant):
    books = Books(clean=20)
    books.both("paid", status="SUCCESS")
    reckon.configure(repair=merchant.settings())
    merchant.learn(books)
    wrong = copy.deepcopy(books)
    del wrong.booked[-1]
    import_id = reckon.load(wrong)["import_id"]
    reckon.run()
    reckon.import_flows(books)
    assert (len(merchant.applied), reckon.open_findings()) == (1, [])

    assert "cannot be taken back: repair" in undo(reckon, import_id, status=3)
    assert reckon.open_findings() == []
    assert undo(reckon, import_id, "--confirm")["repairs_sent"] == 1
    books.book("other", status="INIT")
    reckon.import_flows(books)
    reckon("retry", "--channel", "wechat", "--date", DAYS[0], "--stage", "match")
    assert (reckon.open_findings(), len(merchant.applied)) == ([("REPAIR_EVIDENCE_GONE", "PAYMENT", "paid")], 1)


def test_a_published_journal_is_shown_before_and_its_reversal_proposed_after(reckon):
    trail = Trail(reckon, journal=ACCOUNTS, run_at="never")
    trail.payment(0, "M1", 100_000, overcharged=100)
    trail.run(0)
    reckon.add_user("finance", "reviewer")
    reckon.add_user("auditor", "reviewer")
    reckon.signed_in("finance", "resolve", 1, "--action", "ignore", "--reason", "Agreed")
    approve(reckon)
    statement = imports(reckon, "STATEMENT", "adyen")[0]["id"]

    assert "journal 1 of difference 1" in undo(reckon, statement, status=3)
    undo(reckon, statement, "--confirm")
    lines = [(j["state"], j["account"], j["debit_minor"]) for j in reckon.json("journals", "--channel", "adyen")]
    assert [line for line in lines if line[2]] == [("PUBLISHED", "6855", 100), ("PROPOSED", "1360", 100)]
    assert trail.payouts() == []


def test_a_wrong_bank_file_is_undone_and_the_issue_before_counts_again(reckon):
    trail = Trail(reckon, run_at="never")
    trail.top["banks"]["main"].pop("source")
    trail.configure()
    trail.payment(0, "M1", 100_000)
    trail.run(0)

    def import_bank(name, **arrival):
        trail.entries.clear()
        trail.arrives(0, 1, **arrival)
        trail.write_bank(1)
        path = trail.bank_file(1).rename(reckon.folder / name)
        if name == "copy.xml":
            path.write_text(path.read_text() + "\n")
        return reckon.json("bank", "import", "--bank", "main", path)["import_id"]

    good, copied = import_bank("good.xml"), import_bank("copy.xml")
    wrong = import_bank("wrong.xml", short_by=20_000)
    assert [i["id"] for i in reckon.json("imports", "--bank", "main")] == [good, copied, wrong]
    assert len(trail.findings()) == 1

    undo_with_four_eyes(reckon, wrong)
    assert ([d["status"] for d in trail.diffs()], trail.payouts()[0]["state"]) == (["VOID"], "RECEIVED")
    undo(reckon, good)
    assert trail.payouts()[0]["state"] == "RECEIVED"
    undo(reckon, copied)
    assert (reckon.json("bank", "statements", "--bank", "main"), trail.payouts()[0]["state"]) == ([], "AWAITED")


def test_a_reviewer_who_sees_only_some_channels_of_a_bank_takes_no_part_in_its_undo(reckon):
    trail = Trail(reckon, run_at="never")
    trail.top["channels"] = {"other": dict(trail.settings)}
    trail.configure()
    trail.payment(0, "M1", 100_000)
    trail.arrives(0, 1, short_by=20_000)
    trail.write_bank(1)
    trail.run(0)
    trail.settle()
    reckon.add_user("finance", "operator")
    reckon.add_user("limited", "reviewer", "--channels", "adyen")
    statement = imports(reckon, "STATEMENT", "adyen")[0]["id"]
    assert (
        "outside your limits" in reckon.signed_in("limited", "imports", "undo", statement, "--dry-run", status=2).stderr
    )
    reckon.signed_in(
        "finance", "imports", "undo", reckon.json("imports", "--bank", "main")[0]["id"], "--reason", "wrong"
    )
    assert "there is no request" in approve(reckon, "limited", status=2).stderr


def test_two_people_undo_and_import_at_once(reckon, untouched):
    books = Books(days=2, clean=30)
    for deployment in (reckon, untouched):
        deployment.load(books)
        deployment.run(0)
    wrong = reckon.import_flows(in_other_units(books))["import_id"]
    partial = Books()
    partial.book("late", at=DAY + NOON, payment_id="late")
    untouched.import_flows(partial, False)

    with ThreadPoolExecutor() as pool:
        undoing = [pool.submit(reckon, "imports", "undo", wrong, "--reason", "wrong", status=None) for _ in range(2)]
        reckon.import_flows(partial, False)
    assert sorted(attempt.result().returncode for attempt in undoing) == [0, 3]
    for deployment in (reckon, untouched):
        deployment.run(1)
    assert results(reckon, 1) == results(untouched, 1)


@pytest.mark.parametrize("release", sorted(path.name for path in RELEASES.iterdir()))
def test_what_a_release_imported_is_listed_and_can_be_undone(reckon, release):
    restore(RELEASES / release, reckon.database.socket, reckon.name, reckon.folder / "data/files")
    assert [i["kind"] for i in imports(reckon)] == ["EXPORT", "STATEMENT", "STATEMENT"]
    for close in reckon.json("closes"):
        reckon("reopen", "--channel", "wechat", "--date", close["date"], "--reason", "to undo", status=None)
    tried = undo(reckon, imports(reckon, "EXPORT")[0]["id"], "--dry-run")
    assert tried["records_withdrawn"] == len(troubled_books(days=3, clean=3).booked)
