"""A day gets as many shards as its size calls for, unless the channel says how many."""

import itertools
import zlib

from books import DAYS, Books
from harness import eventually

DAY_0 = ("--channel", "wechat", "--date", DAYS[0])


def shards_of(reckon):
    return [(task["shard"], task["state"]) for task in reckon.status()["stages"] if task["stage"] == "match"]


def references_in(bucket, count):
    references = (f"B{n}" for n in itertools.count())
    return list(itertools.islice((r for r in references if zlib.crc32(r.encode()) >> 24 == bucket), count))


def test_many_records_that_come_during_the_wait_split_a_small_statement(reckon):
    reckon.configure(shards=None, feed_wait="1m")
    books = Books(clean=20)
    books.write_bills(reckon.folder / "bills")
    run = reckon.start_run()
    eventually(lambda: "not declared complete" in run.log.read_text())
    # The first bucket stands for all 256, so these pass for 200,000 records.
    for reference in references_in(0, 800):
        books.book(reference, status="PROCESSING", channel_ref="")
    reckon.import_flows(books)

    assert run.wait(60) == 0
    assert shards_of(reckon) == [(shard, "SUCCEEDED") for shard in range(3)]
    assert reckon.open_findings() == []


def test_a_new_snapshot_takes_the_present_setting(reckon):
    books = Books(clean=300)
    books.bill("lost")
    reckon.load(books)
    first = reckon.run()
    assert len(shards_of(reckon)) == 4

    reckon.configure(shards=None)
    assert reckon.json("retry", *DAY_0, "--stage", "snapshot") == first
    assert shards_of(reckon) == [(0, "SUCCEEDED")]
    assert reckon.json("retry", *DAY_0, "--shard", 0) == first
    assert "has no shard 1; its only shard is 0" in reckon("retry", *DAY_0, "--shard", 1, status=2).stderr


def test_a_full_bucket_among_small_ones_is_read_whole(reckon):
    reckon.configure(shards=None)
    books = Books(clean=300)
    (reference,) = references_in(100, 1)
    # More than is read ahead of a bucket.
    for _ in range(10_500):
        books.book(reference, status="PROCESSING", channel_ref="")
    reckon.load(books)

    read = {total["side"]: total["count"] for total in reckon.run()["totals"] if total["outcome"] == "READ"}
    assert read == {"channel": 300, "internal": 10_800}
    assert reckon.open_findings() == []
