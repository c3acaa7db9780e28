"""Statements that a person imports, of one day or of many."""

import json
import zipfile

import pytest

from books import DAYS, Books, troubled_books
from harness import eventually
from statement_files import Channel, adyen_batch, put, records_read

HEADER = "kind,merchant_ref,status,amount,currency,time"


def paid(reference, day, amount="1.00", clock="12:00:00", kind="PAYMENT"):
    return f"{kind},{reference},SUCCESS,{amount},EUR,{DAYS[day]}T{clock}Z"


A, B, C, D = paid("A", 1), paid("B", 1), paid("C", 3), paid("D", 3)


class Shop(Channel):
    """Its records are A and B on day 1, and C and D on day 3."""

    def __init__(self, reckon, format_name="mapped", **settings):
        super().__init__(reckon, format_name, DAYS[0], **settings)
        days = {"A": 1, "B": 1, "C": 3, "D": 3}
        self.book(*(f"PAYMENT,{ref},P{ref},1.00,EUR,{DAYS[day]}T12:00:00Z" for ref, day in days.items()))

    def write(self, name, rows):
        put(self.reckon.folder / name, rows if isinstance(rows, bytes) else "\n".join([HEADER, *rows, ""]).encode())

    def command(self, name, rows, days, *options):
        self.write(name, rows)
        covers = ["--covers", f"{DAYS[days[0]]}..{DAYS[days[-1]]}"] if days else []
        return ["statements", "import", "--channel", "shop", name, *covers, *options]

    def load(self, *arguments):
        return self.reckon.json(*self.command(*arguments))

    def refusal(self, *arguments, status=3):
        """What a refused import says. It must leave no trace."""
        before = self.revisions(), self.imports()
        said = self.reckon(*self.command(*arguments), status=status).stderr
        assert (self.revisions(), self.imports()) == before
        return said

    def imports(self):
        return [i for i in self.reckon.json("imports", "--channel", "shop") if i["kind"] != "EXPORT"]

    def undo(self, loaded, status=0):
        return self.reckon("imports", "undo", loaded["import_id"], "--reason", "wrong", status=status).stderr

    def rebuild(self, *options, status=0):
        return self.reckon("channel", "rebuild", "--channel", "shop", "--reason", "x", *options, status=status).stderr

    def revisions(self):
        return self.reckon.sql("SELECT COUNT(*) FROM recon_batch WHERE counts IS NOT NULL")[0][0]

    def rows(self):
        """The day and reference of each row that counts."""
        rows = self.reckon.sql("SELECT recon_date, merchant_ref FROM current_bill_detail WHERE merchant_ref <> ''")
        return sorted((DAYS.index(str(day)), ref.decode()) for day, ref in rows)

    def work_files(self):
        return [path for path in (self.reckon.folder / "data/files/work").rglob("*") if path.is_file()]


ALL_FOUR = [(1, "A"), (1, "B"), (3, "C"), (3, "D")]


def column(loaded, name):
    return [day[name] for day in loaded["days"]]


def time_passes(reckon):
    for table, name in (("recon_batch", "created_at"), ("recon_task", "started_at")):
        reckon.sql(f"UPDATE {table} SET {name} = {name} - INTERVAL 2 HOUR")


@pytest.fixture
def shop(reckon):
    return Shop(reckon)


def test_a_month_is_cut_into_its_days_and_overlaps_count_once(reckon_on_each_database):
    reckon = reckon_on_each_database
    shop = Shop(reckon)
    wrong = paid("D", 3, "2.00")
    month = shop.load("month.csv", [C, A, wrong, B], (1, 3), "--by", "finance")
    assert (column(month, "change"), column(month, "matched")) == (["NEW"] * 3, [2, 0, 1])
    assert column(month, "state") == ["FINISHED", "FINISHED", "WAIT_MANUAL_REVIEW"]
    shown = json.dumps(reckon.json("diffs", "show", shop.diffs("--open")[0]["id"]))
    assert wrong in shown
    assert "month.csv" in shown
    assert reckon.sql("SELECT line_no FROM current_bill_detail WHERE merchant_ref = 'D'") == [(4,)]

    week = shop.load("week.csv", [wrong, C], (2, 4))
    assert (column(week, "change"), shop.revisions()) == (["SAME", "SAME", "NEW"], 4)
    later = shop.load("later.csv", [B, A, C, D], (1, 3))
    assert (column(later, "change"), shop.revisions()) == (["SAME", "SAME", "CHANGED"], 5)
    assert (shop.rows(), shop.findings()) == (ALL_FOUR, [])
    assert shop.load("later.csv", [B, A, C, D], (1, 3))["import_id"] == later["import_id"]

    listed = [(i["id"], i["file"], i["read"], i["added"], i["changed"]) for i in shop.imports()]
    ids = [loaded["import_id"] for loaded in (month, week, later)]
    assert listed == [(ids[0], "month.csv", 4, 4, 0), (ids[1], "week.csv", 2, 0, 0), (ids[2], "later.csv", 4, 0, 1)]
    assert (shop.imports()[0]["imported_by"], shop.imports()[0]["covers"]) == ("finance", f"{DAYS[1]}..{DAYS[3]}")
    assert shop.work_files() == []


def test_a_small_day_does_not_overtake_the_large_one_that_has_its_row(shop):
    fees = [paid(f"F{n}", 2, kind="FEE") for n in range(20_000)]
    loaded = shop.load("month.csv", [*fees, paid("C", 2), D], (2, 3))
    assert (column(loaded, "matched"), shop.diffs()) == ([1, 1], [])


def test_a_duplicate_on_the_statement_stays_an_overpayment(reckon_on_each_database):
    reckon = reckon_on_each_database
    shop = Shop(reckon)

    def counted():
        day = reckon.json("report", "--channel", "shop", "--date", DAYS[1])[0]
        return [d["status"] for d in shop.diffs()], day["overpayment_count"], day["mismatch_count"]

    shop.load("twice.csv", [A, B, paid("B", 1, clock="13:00:00")], (1,))
    assert counted() == (["WAIT_MANUAL_REVIEW"], 1, 0)
    shop.load("corrected.csv", [A, B], (1,))
    assert counted() == (["FIXED"], 1, 0)
    (records,) = (i for i in reckon.json("imports", "--channel", "shop") if i["kind"] == "EXPORT")
    shop.undo({"import_id": records["id"]})
    assert counted() == (["FIXED"], 1, 0)


def test_a_dry_run_stores_nothing(shop):
    shop.load("first.csv", [A, B], (1, 2))
    before = shop.imports(), shop.revisions(), sorted((shop.reckon.folder / "data/files").rglob("*"))
    tried = shop.load("month.csv", [A, B, paid("X", 2), C, paid("D", 3, "2.50"), paid("Y", 4)], (1, 3), "--dry-run")
    assert column(tried, "change") == ["SAME", "CHANGED", "NEW"]
    assert (column(tried, "to_match"), column(tried, "would_match")) == ([2, 1, 2], [2, 0, 1])
    assert [row["settled_amount_minor"] for row in tried["rows"]] == [200, 100, 350]
    assert [(row["date"], row["settled"]) for row in tried["left_out"]] == [(DAYS[4], 1)]
    assert (shop.imports(), shop.revisions(), sorted((shop.reckon.folder / "data/files").rglob("*"))) == before


def test_every_refusal_comes_before_any_day_is_run(shop):
    assert "line 3" in shop.refusal("bad.csv", [A, paid("C", 3, "one")], (1, 3))
    assert "--replace" in shop.refusal("other.csv", [paid("X", 9)], (1, 3))
    assert "--replace" in shop.refusal("other.csv", [paid("X", 9)], (1,))
    assert "its payment's time" in shop.refusal("old.csv", [C, D, paid("R", 0, kind="REFUND")], (2, 3))
    assert "give --covers" in shop.refusal("month.csv", [A], (), status=2)
    for covers, cause in (("2026-02-28..2026-03-02", "start_date"), ("2026-03-02..2035-01-01", "has not ended")):
        assert cause in shop.refusal("month.csv", [A], (), "--covers", covers, status=2)

    shop.load("month.csv", [A, B, C, D], (1, 3))
    others = [paid("X", 1), paid("Y", 1), C, D]
    assert f"2 of the 2 rows held for {DAYS[1]}" in shop.refusal("others.csv", others, (1, 3))
    shop.reckon("close", "--channel", "shop", "--date", DAYS[3])
    assert "closed" in shop.refusal("others.csv", others, (1, 3), "--replace")
    shop.load("others.csv", others[:2], (1, 2), "--replace")
    assert shop.rows() == [(1, "X"), (1, "Y"), (3, "C"), (3, "D")]


def test_a_download_cut_at_another_midnight(reckon):
    shop = Shop(reckon, timezone="Asia/Shanghai")
    rows = [paid("E", 0, clock="17:00:00"), A, B, C, D, paid("L", 3, clock="17:00:00")]
    shop.load("whole.csv", rows[:-1], (1, 3))
    assert shop.rows() == sorted([*ALL_FOUR, (1, "E")])
    assert "another zone's midnight" in shop.refusal("utc.csv", rows[1:], (1, 3))
    said = reckon(*shop.command("utc.csv", rows[1:], (1, 3), "--replace")).stderr
    assert "1 rows are left out" in said
    assert f"lacks the first hours of {DAYS[1]}" in said
    assert shop.rows() == ALL_FOUR
    assert reckon.sql("SELECT 1 FROM recon_audit WHERE action = 'import_statement' AND reason LIKE '%1 rows are left%'")


def test_a_file_of_one_day_counts_whole(shop):
    shop.load("day.csv", [C, D, paid("R", 0, kind="REFUND")], (3,))
    assert shop.rows() == [(3, "C"), (3, "D"), (3, "R")]


def test_a_wechat_bill_is_held_to_its_totals(reckon):
    reckon.configure(source=None)
    books = troubled_books()
    reckon.load(books)
    command = ("statements", "import", "--channel", "wechat", "--covers", DAYS[0])
    header, _, *rest = books.bill_text(0).splitlines(keepends=True)
    put(reckon.folder / "short.csv", "".join([header, *rest]).encode())
    reckon(*command, "short.csv", status=3)
    assert reckon.sql("SELECT COUNT(*) FROM recon_batch") == [(0,)]
    assert reckon.json(*command, f"bills/{DAYS[0]}.csv")["control_totals"] == "OK"
    assert reckon.open_findings() == books.expected


@pytest.mark.parametrize("repair", [False, True])
def test_it_repairs_only_when_told_to(reckon, merchant, repair):
    reckon.configure(source=None, repair=merchant.settings())
    books = Books(days=2, clean=20)
    books.bill("lost")
    merchant.learn(books)
    reckon.load(books)
    reckon(
        "statements",
        "import",
        "--channel",
        "wechat",
        f"bills/{DAYS[0]}.csv",
        "--covers",
        DAYS[0],
        *["--repair"] * repair,
    )
    assert len(merchant.applied) == int(repair)


def test_a_channel_without_a_source(shop):
    reckon = shop.reckon
    assert "reckon statements import --channel shop" in shop.failure(date=DAYS[1])
    reckon.configure(source=None, top={"channels": {"shop": shop.settings}})
    reckon("doctor")
    shop.load("month.csv", [A, B, C, D], (1, 3))
    shop.run(date=DAYS[1])
    reckon("retry", "--channel", "shop", "--date", DAYS[3], "--stage", "parse")
    assert (shop.rows(), shop.revisions()) == (ALL_FOUR, 3)
    reckon.serve("worker")
    assert json.loads(reckon.temporal_cli("schedule", "list", "--output", "json") or "[]") == []


def test_a_source_replaces_an_import_only_with_news(reckon):
    shop = Shop(reckon, source="{date}.csv", run_at="never")
    shop.write(f"{DAYS[1]}.csv", [A])
    shop.run(date=DAYS[1])
    shop.load("month.csv", [A, B, C, D], (1, 3))
    shop.write(f"{DAYS[3]}.csv", [D, C])
    for day in (1, 2, 3):
        shop.run(date=DAYS[day])
    assert (shop.rows(), shop.revisions()) == (ALL_FOUR, 4)

    shop.write(f"{DAYS[2]}.csv", [paid("X", 2)])
    time_passes(reckon)
    reckon.serve("worker")
    eventually(lambda: (2, "X") in shop.rows(), "the source's own statement")
    eventually(lambda: reckon.sql("SELECT COUNT(fetched_at) FROM recon_day") == [(3,)], "a look at each day")
    assert reckon.sql("SELECT COUNT(*) FROM recon_audit WHERE action = 'statement_changed'") == [(1,)]


def test_a_kill_and_damaged_pieces_lose_nothing(shop):
    reckon = shop.reckon
    command = shop.command("month.csv", [A, B, C, D], (1, 3))
    process = reckon.start(*command, "--no-worker")
    eventually(lambda: "running 3 days" in process.log.read_text(), "the import")
    process.kill()
    reckon.damage_work_files(lambda data: data[:-3])
    assert column(reckon.json(*command), "matched") == [2, 0, 2]
    assert (len(shop.imports()), shop.work_files()) == (1, [])


def test_an_undo_takes_back_all_days_but_those_that_another_file_had(shop):
    first = shop.load("first.csv", [A], (1,))
    month = shop.load("month.csv", [A, B, paid("X", 2, "0.00"), C, D], (1, 3))
    week = shop.load("week.csv", [D, C], (3, 4))
    shop.undo(month)
    assert shop.rows() == [(1, "A"), (3, "C"), (3, "D")]
    assert shop.findings() == [("INTERNAL_ONLY", "PAYMENT", "B")]
    assert [i["state"] for i in shop.imports()] == ["IN_FORCE", "UNDONE", "IN_FORCE"]
    assert "has no source" in shop.failure(date=DAYS[2])
    shop.configure(match_account=True)
    shop.rebuild()
    shop.undo(week)
    assert shop.rows() == [(1, "A")]
    assert shop.load("month.csv", [A, B, C, D], (1, 3))["import_id"] not in (first["import_id"], month["import_id"])
    assert (shop.rows(), shop.findings()) == (ALL_FOUR, [])


def test_a_rebuild_cuts_again_or_refuses(shop):
    month = shop.load("month.csv", [A, B, paid("N", 1, clock="20:00:00"), C, D, paid("L", 3, clock="13:00:00")], (1, 3))
    shop.configure(timezone="Asia/Shanghai")
    shop.rebuild()
    moved = sorted([*ALL_FOUR, (2, "N"), (3, "L")])
    assert (shop.rows(), shop.work_files()) == (moved, [])

    shop.configure(timezone="Etc/GMT-11")
    said = shop.rebuild(status=None)
    assert f"import {month['import_id']}," in said
    assert "cannot be cut into days again" in said
    assert shop.rows() == moved
    shop.rebuild("--undo-refused")
    assert (shop.rows(), [i["state"] for i in shop.imports()]) == ([], ["UNDONE"])


def test_a_day_of_a_month_closes_and_verifies(shop):
    reckon = shop.reckon
    shop.load("month.csv", [A, B, C, D], (0, 4))
    for day in (1, 2):
        closed = reckon.json("close", "--channel", "shop", "--date", DAYS[day])
        reckon("verify", closed["bundle"], "--signer", closed["signer"])
        with zipfile.ZipFile(reckon.folder / closed["bundle"]) as bundle:
            parts = {name.split("/")[-1]: bundle.read(name) for name in bundle.namelist()}
        assert (reckon.folder / "month.csv").read_bytes() in parts.values()
        assert len(parts["statement.jsonl"].splitlines()) == (2 if day == 1 else 0)


BATCHES = {
    11: adyen_batch(11, DAYS[2], [("A", DAYS[1], 1)]),
    # Its rows are earlier than those of the batch before it, so it is of that one's day.
    12: adyen_batch(12, DAYS[1], [("B", DAYS[1], 1)]),
    13: adyen_batch(13, DAYS[4], [("C", DAYS[3], 1), ("D", DAYS[3], 1)]),
}


def test_adyen_batches_go_to_the_day_that_their_source_gives_them(reckon):
    shop = Shop(reckon, "adyen_settlement", source="batch_{batch}.csv", first_batch=11, run_at="never")
    waiting = reckon.start("run", "--channel", "shop", "--date", DAYS[2])
    eventually(lambda: reckon.sql("SELECT 1 FROM recon_task WHERE state = 'WAITING'"), "the wait for a later batch")
    first = shop.load("first.csv", BATCHES[11], ())
    assert (column(first, "date"), column(first, "state"), waiting.wait(60)) == ([DAYS[2]], ["FINISHED"], 0)
    assert column(shop.load("second.csv", BATCHES[12], ()), "rows") == [4]
    assert records_read(shop.run(date=DAYS[2])) == 4
    assert "undo that first" in shop.undo(first, status=3)
    assert DAYS[4] in shop.refusal("third.csv", BATCHES[13], (3,))

    for number, content in BATCHES.items():
        shop.write(f"batch_{number}.csv", content.replace(b"\n", b"\r\n"))
    shop.run(date=DAYS[2])
    assert shop.revisions() == 2
    assert column(shop.load("third.csv", BATCHES[13], (), "--dry-run"), "would_match") == [2]
    shop.load("third.csv", BATCHES[13], (3, 4))
    assert (shop.rows(), shop.findings()) == ([(2, "A"), (2, "B"), (4, "C"), (4, "D")], [])


def test_a_batch_that_the_source_adds_to_an_imported_day_is_not_missed(reckon):
    shop = Shop(reckon, "adyen_settlement", source="batch_{batch}.csv", first_batch=11, run_at="never")
    shop.load("batch_11.csv", BATCHES[11], ())
    assert records_read(shop.run(date=DAYS[2])) == 2
    for number in (12, 13):
        shop.write(f"batch_{number}.csv", BATCHES[number])
    time_passes(reckon)
    reckon.serve("worker")
    eventually(lambda: shop.rows() == [(2, "A"), (2, "B")], "the day's second batch")
