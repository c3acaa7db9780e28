"""Sources with *, {part} or {revision} in their file name."""

import datetime
import gzip
import json

import pytest

from books import DAYS, Books, books_of, publish
from feeding import records
from harness import eventually
from money_trail import Trail, day
from sshd import Sshd
from statement_files import Channel, adyen_batch, put, records_read
from test_changed_statements import look_again, runs_by_recheck, time_passes

DAY = DAYS[0]


def bill(*orders):
    rows = [f"PAYMENT,{order},SUCCESS,1.00,CNY,{DAY} 12:00:00\n" for order in orders]
    return "".join(["kind,merchant_ref,status,amount,currency,time\n", *rows]).encode()


def use(reckon, name, **more):
    reckon.configure(format="mapped", source=f"bills/{{date}}_{name}", fetch={"quiet_period": "0s"}, **more)


def arrives(reckon, name, content):
    path = reckon.folder / f"bills/{DAY}_{name}"
    publish(path, content)
    return path


def billed(reckon):
    return sorted(ref.decode() for (ref,) in reckon.sql("SELECT merchant_ref FROM current_bill_detail"))


@pytest.mark.parametrize("name", ["*", "{part}", "{revision}"])
def test_copies_count_once_and_other_files_are_no_statements(reckon, name):
    use(reckon, name, optional_source="bills/{date}*.csv")
    arrives(reckon, "1.csv", bill("A"))
    arrives(reckon, "2.csv", bill("A"))
    for other in ("3.csv.part", "3.csv.sig", "3.csv.tmp"):
        put(reckon.folder / f"bills/{DAY}_{other}", bill("B"))
    first = reckon.run()
    assert billed(reckon) == ["A"]

    use(reckon, name)
    arrives(reckon, "4.csv.gz", gzip.compress(bill("A")))
    assert reckon.run() == first


def test_a_checksum_beside_a_match_is_checked(reckon):
    use(reckon, "*")
    arrives(reckon, "1.csv", bill("A")).write_bytes(bill("B"))
    assert "MD5 checksum mismatch" in reckon.run(status=3).stderr


def test_a_name_that_is_not_in_utf8_is_refused(reckon):
    use(reckon, "*")
    put(reckon.folder / f"bills/{DAY}_\udcd5\udccb.csv", bill("A"))
    assert r"_\xd5\xcb.csv, which is not in UTF-8" in reckon.run(status=3).stderr


@pytest.mark.parametrize(("settled_by", "orders"), [("{part}", ["A", "B"]), ("{revision}", ["B"])])
def test_files_that_differ_are_refused_until_the_source_says_what_they_are(reckon, settled_by, orders):
    use(reckon, "*.csv")
    arrives(reckon, "9.csv", bill("A"))
    arrives(reckon, "10.csv", bill("B"))
    said = reckon.run(status=3).stderr
    assert all(text in said for text in (f"{DAY}_9.csv", f"{DAY}_10.csv", settled_by))
    assert billed(reckon) == []

    use(reckon, f"{settled_by}.csv")
    reckon.run()
    assert billed(reckon) == orders


def test_a_revision_without_a_number_is_refused_beside_another_unless_it_has_left(reckon):
    use(reckon, "{revision}.csv")
    final = arrives(reckon, "final.csv", bill("A"))
    reckon.run()
    arrives(reckon, "v1.csv", bill("B"))
    assert f"{DAY}_final.csv has no number in place of {{revision}}" in reckon.run(status=3).stderr
    assert billed(reckon) == ["A"]

    final.unlink()
    reckon.run()
    assert billed(reckon) == ["B"]


def test_a_file_that_has_left_its_source_is_not_dropped_for_another(reckon):
    use(reckon, "*.csv")
    first = arrives(reckon, "1.csv", bill("A"))
    reckon.run()
    first.unlink()
    arrives(reckon, "2.csv", bill("B"))
    assert f"{DAY}_1.csv (taken before, and now gone)" in reckon.run(status=3).stderr
    assert billed(reckon) == ["A"]

    use(reckon, "{part}.csv")
    reckon.run()
    assert billed(reckon) == ["A", "B"]


def test_the_watch_takes_a_further_part_and_a_later_revision(reckon):
    use(reckon, "{part}_{revision}.csv")
    arrives(reckon, "east_1.csv", bill("A"))
    reckon.run(0, "--no-repair")
    reckon.serve("worker")
    look_again(reckon)

    def after_a_look_at_sizes(orders):
        eventually(lambda: not reckon.sql("SELECT 1 FROM recon_batch WHERE state <> 'FINISHED'"), "the run's end")
        time_passes(reckon, 1)
        reckon.sql("UPDATE recon_day SET fetched_at = UTC_TIMESTAMP()")
        eventually(lambda: billed(reckon) == orders, "the next revision")

    arrives(reckon, "west_1.csv", bill("B"))
    after_a_look_at_sizes(["A", "B"])
    latest = arrives(reckon, "east_2.csv", bill("C"))
    after_a_look_at_sizes(["B", "C"])
    latest.unlink()
    look_again(reckon)
    assert (runs_by_recheck(reckon), billed(reckon)) == (2, ["B", "C"])


def test_the_watch_shows_a_further_file_that_it_cannot_place(reckon):
    use(reckon, "*.csv")
    arrives(reckon, "1.csv", bill("A"))
    reckon.run(0, "--no-repair")
    arrives(reckon, "2.csv", bill("B"))
    reckon.serve("worker")
    time_passes(reckon, 1)
    eventually(lambda: "matches files that differ" in json.dumps(reckon.status()), "the remark")
    assert billed(reckon) == ["A"]


def test_an_optional_source_may_match_nothing(reckon):
    use(reckon, "main.csv", optional_source="bills/{date}_extra_{part}.csv")
    arrives(reckon, "main.csv", bill("A"))
    reckon.run()
    extra = arrives(reckon, "extra_1.csv", bill("B"))
    second = reckon.run()
    extra.unlink()
    assert (reckon.run(), billed(reckon)) == (second, ["A", "B"])


def test_parts_come_over_sftp(reckon):
    with Sshd() as server:
        for order in "AB":
            publish(server.files / f"{DAY} {order}.csv", bill(order))
        fetch = {"key_file": server.key_file, "host_key": server.host_key}
        reckon.configure(format="mapped", source=server.url + "/{date} {part}", fetch=fetch)
        reckon.run()
    assert billed(reckon) == ["A", "B"]
    assert [file["checked"] for file in reckon.status()["files"]] == ["MD5", "MD5"]


def test_doctor_warns_of_several_matches(reckon):
    yesterday = datetime.datetime.now(datetime.UTC).date() - datetime.timedelta(days=1)

    def diagnosis():
        use(reckon, "*.csv", timezone="UTC")
        return next(row for row in reckon.json("doctor", status=None) if row["check"].endswith(".source"))

    assert "no file matches" in diagnosis()["detail"]
    publish(reckon.folder / f"bills/{yesterday}_1.csv", bill("A"))
    assert diagnosis()["detail"].startswith("found")
    publish(reckon.folder / f"bills/{yesterday}_2.csv", bill("B"))
    assert "{revision}" in diagnosis()["advice"]


def test_a_file_feed_takes_a_later_revision_and_refuses_a_rival(reckon):
    def export(name, books):
        books.write_flows(reckon.folder / "export.csv")
        publish(reckon.folder / f"flows/{DAY}_{name}.csv", (reckon.folder / "export.csv").read_bytes())

    def pull(wildcard):
        reckon.configure(feeds={"shop": {"type": "file", "source": f"flows/{{date}}_{wildcard}.csv"}})
        reckon("feeds", "pull", status=None)
        return len(records(reckon))

    export("0900", books_of("A", "B"))
    assert pull("*") == 2
    export("1000", books_of("A", "B", "C"))
    assert pull("*") == 2
    assert "matches files that differ" in reckon("feeds", "unreadable", "--output", "json").stdout
    assert pull("{revision}") == 3


def test_a_banks_further_file_is_fetched_and_an_undone_one_is_not(reckon):
    trail = Trail(reckon)
    trail.payment(0, "M1", 10_000)
    trail.run(0)
    trail.top["banks"]["main"]["source"] = "bank/{date}_{part}.xml"
    trail.configure()

    def arrives_and_is_fetched(on, part):
        trail.write_bank(on)
        trail.bank_file(on).rename(reckon.folder / f"bank/{day(1)}_{part}.xml")
        trail.settle()
        return [count for (count,) in reckon.sql("SELECT counts FROM recon_bank_statement ORDER BY id")]

    assert arrives_and_is_fetched(0, "a") == [1]
    assert arrives_and_is_fetched(1, "b") == [1, 1]
    (first,) = reckon.sql("SELECT MIN(file_id) FROM recon_bank_statement")[0]
    reckon("imports", "undo", first, "--reason", "it was wrong")
    assert arrives_and_is_fetched(2, "c") == [0, 1, 1]


def test_numbered_batches_may_have_a_time_in_their_names(reckon):
    put(reckon.folder / "batch_1_0900.csv", adyen_batch(1, DAY, [("M1", DAY, 10)]))
    put(reckon.folder / "batch_2_0930.csv", adyen_batch(2, DAYS[1], []))
    put(reckon.folder / "batch_11_1000.csv", adyen_batch(11, DAYS[2], []))
    channel = Channel(reckon, "adyen_settlement", DAY, source="batch_{batch}_*.csv", first_batch=1)
    assert records_read(channel.run("--no-repair", date=DAY)) == 2


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ({"source": "bills/*/{date}.csv"}, "only in the source's file name"),
        ({"source": "https://bank.invalid/{date}*.csv"}, "cannot be used over HTTP"),
        ({"format": "adyen_settlement", "source": "{batch}*.csv", "first_batch": 1}, "text between {batch}"),
        ({"feeds": {"shop": {"type": "file", "source": "{date}_{part}.csv"}}}, "cannot hold {part}"),
    ],
)
def test_a_misplaced_wildcard_is_named(reckon, settings, complaint):
    reckon.configure(**settings)
    Books().write_flows(reckon.folder / "flows.csv")
    assert complaint in reckon("flows", "import", "--channel", "wechat", "flows.csv", "--partial", status=2).stderr
