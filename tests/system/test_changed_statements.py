"""Statements that change at their source after their day was run."""

import hashlib

import pytest

from books import DAYS, Books, publish
from harness import eventually

HEADER = "kind,merchant_ref,status,amount,currency,time\n"


def write_bill(reckon, amounts, suffix=""):
    rows = [f"PAYMENT,M{n}{suffix},SUCCESS,{amount},CNY,{DAYS[0]} 12:00:00\n" for n, amount in enumerate(amounts)]
    path = reckon.folder / f"bills/{DAYS[0]}{suffix}.csv"
    publish(path, "".join([HEADER, *rows]).encode())
    return path


def time_passes(reckon, hours):
    times = {"recon_batch": ["created_at"], "recon_task": ["started_at"], "recon_day": ["looked_at", "fetched_at"]}
    for table, columns in times.items():
        reckon.sql(f"UPDATE {table} SET " + ", ".join(f"{name} = {name} - INTERVAL {hours} HOUR" for name in columns))


def test_a_statement_that_changes_after_its_run_becomes_the_next_revision(reckon):
    reckon.configure(format="mapped")
    write_bill(reckon, ["1.00", "2.00"])
    reckon.run(0, "--no-repair")
    reckon.serve("worker")

    def revisions():
        return reckon.sql("SELECT state, rows_added, rows_changed, repairs_allowed FROM recon_batch ORDER BY revision")[
            1:
        ]

    write_bill(reckon, ["1.00", "2.00", "3.00"])
    time_passes(reckon, 1)
    eventually(lambda: revisions() == [("FINISHED", 1, 0, 0)], "the whole file")
    write_bill(reckon, ["1.00", "2.00", "4.00"])
    time_passes(reckon, 2)
    eventually(lambda: revisions()[1:] == [("FINISHED", 0, 1, 0)], "the correction")

    write_bill(reckon, ["1.00", "2.00", "four"])
    time_passes(reckon, 2)
    eventually(lambda: revisions()[2:] == [("FAILED", 0, 0, 0)], "the refusal")
    time_passes(reckon, 2)
    eventually(lambda: reckon.sql("SELECT 1 FROM recon_day WHERE fetched_at > NOW() - INTERVAL 1 HOUR"), "a look")
    assert reckon.sql("SELECT COUNT(*) FROM recon_audit WHERE action = 'statement_changed'") == [(3,)]


def look_again(reckon):
    """Returns when a worker has fetched the statement again, and done what follows from that."""
    for _ in range(2):
        reckon.sql("UPDATE recon_day SET fetched_at = NULL")
        time_passes(reckon, 2)
        eventually(lambda: reckon.sql("SELECT 1 FROM recon_day WHERE fetched_at IS NOT NULL"), "a look")


def runs_by_recheck(reckon):
    return len(reckon.sql("SELECT 1 FROM recon_audit WHERE action = 'statement_changed'"))


def test_an_optional_file_that_leaves_its_source_stays_part_of_the_statement(reckon):
    reckon.configure(format="mapped", optional_source="bills/{date}-extra.csv")
    reckon.import_flows(Books())
    write_bill(reckon, ["1.00"])
    extra = write_bill(reckon, ["5.00"], "-extra")
    first = reckon.run()
    found = reckon.open_findings()
    assert ("CHANNEL_ONLY", "PAYMENT", "M0-extra") in found

    extra.unlink()
    assert reckon.run() == first
    reckon.serve("worker")
    look_again(reckon)
    assert (runs_by_recheck(reckon), reckon.open_findings()) == (0, found)

    write_bill(reckon, ["1.00", "2.00"])
    (reckon.folder / "bills").rename(reckon.folder / "moved")
    reckon.processes[0].kill()
    reckon.configure(format="mapped", source="moved/{date}.csv", optional_source="moved/{date}-extra.csv")
    reckon.run()
    assert reckon.open_findings() == sorted([*found, ("CHANNEL_ONLY", "PAYMENT", "M1")])

    publish(reckon.folder / "moved" / extra.name, HEADER.encode())
    reckon.run()
    assert [ref for _, _, ref in reckon.open_findings()] == ["M0", "M1"]


@pytest.mark.parametrize("fault", ["cut in mid-line", "wrong checksum", "empty optional file"])
def test_a_first_statement_that_was_refused_is_run_once_it_has_changed(reckon, fault):
    reckon.configure(format="mapped", optional_source="bills/{date}-extra.csv")
    bill, extra = write_bill(reckon, ["1.00", "2.00"]), write_bill(reckon, ["5.00"], "-extra")
    damaged = extra if fault == "empty optional file" else bill
    whole = damaged.read_bytes()
    if fault == "wrong checksum":
        publish(bill.with_suffix(".csv.sha256"), hashlib.sha256(whole).hexdigest().encode())
    publish(damaged, b"" if damaged == extra else whole[:-25])
    reckon.run(0, "--no-repair", "--wait", "0s", status=3)
    reckon.serve("worker")
    if fault == "wrong checksum":
        time_passes(reckon, 2)
        eventually(lambda: reckon.sql("SELECT 1 FROM recon_day WHERE look_problem IS NOT NULL"), "a look")
    else:
        look_again(reckon)
    assert runs_by_recheck(reckon) == 0

    publish(damaged, whole)
    time_passes(reckon, 2)
    eventually(lambda: reckon.status()["state"] == "FINISHED", "the whole file")
    assert (runs_by_recheck(reckon), reckon.sql("SELECT repairs_allowed FROM recon_batch")) == (1, [(0,)])


def test_no_repair_on_an_unchanged_day_holds_for_its_next_revision(reckon):
    reckon.configure(format="mapped")
    write_bill(reckon, ["1.00"])
    reckon.run()
    reckon.run(0, "--no-repair")
    reckon.serve("worker")
    write_bill(reckon, ["1.00", "2.00"])
    time_passes(reckon, 1)
    eventually(lambda: reckon.sql("SELECT 1 FROM recon_batch WHERE revision = 2 AND state = 'FINISHED'"))
    assert reckon.sql("SELECT repairs_allowed FROM recon_batch") == [(0,), (0,)]


def test_status_says_when_a_changed_statement_cannot_be_read(reckon):
    reckon.configure(format="mapped")
    checksum = write_bill(reckon, ["1.00"]).with_suffix(".csv.sha256")
    reckon.run()
    write_bill(reckon, ["1.00", "2.00"])
    publish(checksum, b"0" * 64)
    reckon.serve("worker")
    time_passes(reckon, 1)
    eventually(lambda: "cannot be read again" in reckon.status()["remark"])
    checksum.unlink()
    time_passes(reckon, 1)
    eventually(lambda: reckon.sql("SELECT 1 FROM recon_batch WHERE revision = 2 AND state = 'FINISHED'"))
    assert reckon.status()["remark"] == "your records are not declared complete for this day; rows that wait: 2"
