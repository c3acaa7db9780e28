"""Feeds under `imports undo` and `channel rebuild`."""

import json
import zlib

import pytest

import brokers
from books import DAY, DAYS, NOON, Books, books_of
from changes import MAPPING, Debezium, iso_time, local_time, row, text_row, unix_millis
from feeding import publish_feed_file, pull, records, state, stored_count, unreadable
from harness import eventually
from test_feeds_http_and_files import FILES, TOKEN, serve
from test_feeds_mysql import Shop
from test_prune import APRIL_1, MARCH_31, noon, prune
from topics import Topic

HTTP = {"type": "http", "token_env": "FEED_TOKEN"}
CHANNEL = ("--channel", "wechat")
REBUILD = ("channel", "rebuild", *CHANNEL, "--reason", "a wrong setting")
BY_ANOTHER_COLUMN = {"columns": MAPPING["columns"] | {"amount": "paid"}}
# What a time without an offset gains when it is read in UTC instead of in Shanghai.
EIGHT_HOURS = 8 * 3600


def stop_workers(reckon):
    for process in reckon.processes:
        process.terminate()
        process.wait()


def serve_with(reckon, channel=None, **feed):
    """A worker with these settings, in the place of any other."""
    stop_workers(reckon)
    reckon.configure(feeds={"shop": MAPPING | HTTP | feed}, **channel or {})
    return serve(reckon)


def send(post, *rows, **more):
    status, answer = post({"records": rows} | more)
    assert status == 200, answer
    return json.loads(answer)


def rebuild(reckon, *options):
    return reckon.json(*REBUILD, *options)["outcome"]


def imports(reckon, feed="shop"):
    return reckon.json("imports", *CHANNEL, "--feed", feed)


def undo(reckon, listed):
    reckon("imports", "undo", listed["id"], "--reason", "it was wrong")


def amounts(reckon):
    return records(reckon, "amount_minor")


def kept_rows(reckon):
    return [zlib.decompress(content) for (content,) in reckon.sql("SELECT content FROM recon_feed_rows")]


def test_batches_are_read_again_in_other_units_and_another_zone(reckon):
    post = serve_with(reckon, {"timezone": "UTC"})
    first = [text_row(n, "1000", version=1, email="ann@shop.example") for n in (1, 2, 3)]
    send(post, *first)
    send(post, text_row(1, "5", version=2), deletions=[{"id": 3}])
    assert records(reckon, "amount_minor, occurred_ms")["2"] == (100_000, unix_millis(600 + EIGHT_HOURS))
    assert b"M2" in kept_rows(reckon)[0] and b"ann@" not in kept_rows(reckon)[0]

    post = serve_with(reckon, units="minor")
    assert post({"records": first})[0] == 503
    assert "batches" not in rebuild(reckon)
    right = {"1": (5, unix_millis(600)), "2": (1000, unix_millis(600))}
    assert records(reckon, "amount_minor, occurred_ms") == right
    stored = stored_count(reckon)
    send(post, *first)
    assert (records(reckon, "amount_minor, occurred_ms"), stored_count(reckon)) == (right, stored)
    assert post({"records": [text_row(2, "7", version=1)]})[0] == 422

    stop_workers(reckon)
    reckon("channel", "remove", *CHANNEL, "--confirm", "--reason", "a trial")
    assert kept_rows(reckon) == []


def test_earlier_batches_keep_their_mapping_but_take_the_new_zone(reckon):
    post = serve_with(reckon, {"timezone": "UTC"})
    send(post, text_row(1, "10.50"))
    send(post, text_row(2, "1050", at=DAY + 600))
    serve_with(reckon, units="minor")
    assert "--mappings-from" in reckon(*REBUILD, status=3).stderr
    rebuild(reckon, "--mappings-from", DAYS[1])
    assert records(reckon, "amount_minor, occurred_ms") == {
        "1": (1050, unix_millis(600)),
        "2": (1050, unix_millis(DAY + 600)),
    }

    stop_workers(reckon)
    reckon.configure(timezone="UTC")
    rebuild(reckon)
    assert records(reckon, "amount_minor, occurred_ms")["2"] == (1050, unix_millis(DAY + 600 + EIGHT_HOURS))


def test_a_narrower_filter_drops_rows_and_a_wider_one_asks_for_them(reckon):
    post = serve_with(reckon, filter={"via": ["wechat", "card"]})
    send(post, text_row(1, via="wechat"), text_row(2, via="card"), text_row(3, via="wechat"))
    send(post, text_row(3, "11.00", via="card"))
    serve_with(reckon, filter={"via": "wechat"})
    assert "batches" not in rebuild(reckon)
    assert list(amounts(reckon)) == ["1"]

    serve_with(reckon, filter={"via": ["wechat", "card", "cash"]})
    assert "2 batches of the feed shop may lack rows" in rebuild(reckon)
    assert amounts(reckon) == {"1": 1000, "2": 1000, "3": 1100}


@pytest.mark.parametrize("earlier_release", [False, True])
def test_batches_that_cannot_be_read_again_are_named_and_may_be_sent_again(reckon, earlier_release):
    batches = [[text_row(1, paid="1.00", version=1), text_row(2, paid="2.00", version=1)]]
    batches.append([text_row(1, "11.00", paid="3.00", version=2)])
    post = serve_with(reckon)
    for rows in batches:
        send(post, *rows)
    if earlier_release:
        reckon.sql("DELETE FROM recon_feed_rows")
        reckon.sql("UPDATE recon_source_file SET read_with = ''")
    post = serve_with(reckon, **BY_ANOTHER_COLUMN)
    outcome = rebuild(reckon)
    assert "2 batches of the feed shop kept their old" in outcome and "send them again" in outcome
    assert amounts(reckon) == {"1": 1100, "2": 1000}

    send(post, *batches[0])
    assert amounts(reckon) == {"1": 1100, "2": 200}
    send(post, *batches[1])
    assert amounts(reckon) == {"1": 300, "2": 200}
    assert post({"records": [text_row(2, paid="9.00", version=1)]})[0] == 422
    serve_with(reckon, {"timezone": "UTC"}, **BY_ANOTHER_COLUMN)
    rebuild(reckon)
    assert amounts(reckon) == {"1": 300, "2": 200}

    serve_with(reckon, {"timezone": "UTC"}, columns=MAPPING["columns"] | {"payment_id": "uuid"})
    assert "a second time" in reckon(*REBUILD, status=3).stderr


def test_a_table_is_read_on_after_a_rebuild_and_a_rewind_brings_a_new_column(reckon):
    shop = Shop(reckon)
    shop.create(timezone="UTC")
    shop.sql("ALTER TABLE `order` ADD paid DECIMAL(18, 2) DEFAULT 7")
    shop.pay([1, 2], at=600)
    pull(reckon)
    shop.change(2, "amount = 12", at=NOON)
    pull(reckon)
    shop.configure()
    rebuild(reckon)
    assert records(reckon, "amount_minor, occurred_ms") == {
        "1": (1000, unix_millis(600)),
        "2": (1200, unix_millis(600)),
    }
    stored = stored_count(reckon)
    assert (pull(reckon)["unreadable"], stored_count(reckon)) == (0, stored)
    assert reckon.json("feeds", "check", *CHANNEL, "--date", DAYS[0]) == []

    shop.configure(**BY_ANOTHER_COLUMN)
    assert "the column paid was not kept; to mend that, `reckon feeds rewind" in rebuild(reckon)
    reckon("feeds", "rewind", *CHANNEL, "--feed", "shop", "--reason", "a new column")
    assert (pull(reckon)["unreadable"], amounts(reckon)) == (0, {"1": 700, "2": 700})


def test_events_are_read_again_and_their_replay_contradicts_nothing(reckon):
    with brokers.kafka() as kafka:
        topic, log = Topic(reckon, kafka), Debezium()
        topic.create(timezone="UTC")
        waiting, paid = row(1, state="WAITING", paid="1.00"), row(1, paid="2.00")
        other, gone = row(2, paid="3.00"), row(3, paid="4.00")
        events = [log.insert(waiting), log.insert(other), log.insert(gone)]
        topic.feed(*events)
        events += [log.event("u", waiting, paid), log.event("d", gone)]
        topic.feed(*events[3:])
        topic.configure()
        rebuild(reckon)
        right = dict.fromkeys("12", ("SUCCESS", unix_millis(600)))
        assert records(reckon, "status, occurred_ms") == right
        stored = stored_count(reckon)
        assert topic.feed(*events)["unreadable"] == 0
        assert (records(reckon, "status, occurred_ms"), stored_count(reckon)) == (right, stored)

        topic.configure(**BY_ANOTHER_COLUMN)
        assert "feeds rewind" in rebuild(reckon)
        reckon("feeds", "rewind", *CHANNEL, "--feed", "shop", "--reason", "a new column")
        pull(reckon)
        assert (unreadable(reckon), records(reckon)) == ([], {"1": ("SUCCESS", 200), "2": ("SUCCESS", 300)})


def test_pruning_deletes_the_rows_of_sealed_batches(reckon):
    post = serve_with(reckon, {"start_date": DAYS[MARCH_31], "lookback": "2d", "shards": 1})
    send(post, text_row(1, at=noon(MARCH_31), state="WAITING"))
    send(post, text_row(2, at=noon(APRIL_1 + 8)), complete_from=iso_time(0), complete_until=iso_time(noon(50)))
    stop_workers(reckon)
    Books(40).write_bills(reckon.folder / "bills")
    reckon("backfill", *CHANNEL, "--from", DAYS[MARCH_31], "--to", DAYS[APRIL_1 + 2])
    assert prune(reckon, "--confirm")["result"] == "DROPPED"
    (left,) = kept_rows(reckon)
    assert local_time(noon(APRIL_1 + 8)).encode() in left


def test_a_declaration_is_listed_once_and_can_be_undone(reckon):
    post = serve_with(reckon)
    whole_day, morning = ({"complete_from": iso_time(0), "complete_until": iso_time(end)} for end in (DAY, NOON))
    for _ in range(3):
        send(post, **whole_day)
        send(post, text_row(1), **morning)
    wrong, right = imports(reckon)
    assert (wrong["covers"], wrong["added"]) == (f"{iso_time(0)}..{iso_time(DAY)}", 0)
    assert (right["covers"], right["added"]) == (f"{iso_time(0)}..{iso_time(NOON)}", 1)

    undo(reckon, wrong)
    send(post, text_row(2))
    reckon("feeds", "dismiss", "--all", "--reason", "it releases what a feed vouches for", status=None)
    assert state(reckon)["complete_until"] == iso_time(NOON)
    undo(reckon, right)
    assert (state(reckon)["complete_until"], list(records(reckon))) == (None, ["2"])
    send(post, **whole_day)
    assert (state(reckon)["complete_until"], len(imports(reckon))) == (iso_time(DAY), 4)


def test_a_record_that_a_later_batch_repeats_outlives_the_undoing_of_the_first(reckon):
    post = serve_with(reckon)
    send(post, text_row(1), text_row(2))
    send(post, text_row(2), text_row(3))
    undo(reckon, imports(reckon)[0])
    assert sorted(records(reckon)) == ["2", "3"]


def test_an_undone_file_is_not_taken_again_but_its_correction_is(reckon):
    reckon.configure(feeds={"export": FILES})
    publish_feed_file(reckon, books_of(*"XY"))
    pull(reckon)
    undo(reckon, imports(reckon, "export")[0])
    for _ in range(2):
        assert "was undone" in pull(reckon)["problem"]
    assert "was undone" in state(reckon)["problem"]
    assert (records(reckon), state(reckon)["complete_until"]) == ({}, None)

    # It has the same size, and the feed runs on through the next undo.
    reckon.configure(feeds={"export": FILES | {"poll": "1s"}})
    reckon.serve("worker")
    publish_feed_file(reckon, books_of(*"AB"))
    eventually(lambda: state(reckon)["complete_until"] == iso_time(DAY), "the corrected file")
    publish_feed_file(reckon, books_of(*"ABC"))
    eventually(lambda: len(records(reckon)) == 3, "the third issue")
    undo(reckon, imports(reckon, "export")[-1])
    eventually(lambda: "was undone" in state(reckon)["problem"], "the feed's word")
    assert sorted(records(reckon)) == ["A", "B"]
    publish_feed_file(reckon, books_of(*"ABD"))
    eventually(lambda: sorted(records(reckon)) == ["A", "B", "D"], "its correction")


def test_feeds_pause_during_a_rebuild_and_go_on_by_themselves(reckon):
    shop = Shop(reckon)
    shop.create()
    table = {"type": "mysql", "port": shop.server.port, "user": shop.name, "database": shop.name, "poll": "1s"}
    feeds = {"shop": MAPPING | HTTP, "table": MAPPING | table | {"table": "order", "changed_column": "changed at"}}
    reckon.configure(feeds=feeds, timezone="UTC")
    shop.pay([1], at=600)
    reckon.environment["FEED_TOKEN"] = TOKEN
    pull(reckon)
    reckon.configure(feeds=feeds)
    post = serve(reckon)
    with reckon.holding("INSERT ON payment_flow_version", "TRUE") as waiting:
        rebuilding = reckon.start(*REBUILD)
        eventually(waiting, "the rebuild")
        shop.pay([2], at=NOON)
        status, answer = post({"records": [text_row(3)]})
        assert status == 503 and "rebuild" in answer
        assert all("is under way" in feed["problem"] for feed in reckon.json("feeds"))
        assert "is under way" in reckon("feeds", "pull", status=None).stdout
    assert rebuilding.wait() == 0
    send(post, text_row(3))
    expected = {"1": unix_millis(600), "2": unix_millis(NOON), "3": unix_millis(600)}
    eventually(lambda: records(reckon, "occurred_ms") == expected, "the table's new row")


@pytest.mark.parametrize("change", [({"timezone": "UTC"}, {}), ({}, {"units": "minor"})])
def test_a_worker_with_the_old_settings_stores_nothing_after_a_rebuild(reckon, change):
    post = serve_with(reckon)
    send(post, text_row(1, "10"))
    reckon.configure(feeds={"shop": MAPPING | HTTP | change[1]}, **change[0])
    rebuild(reckon)
    assert post({"records": [text_row(2, "10")]})[0] == 503
    assert list(records(reckon)) == ["1"]


def test_a_batch_that_only_repeats_records_keeps_them_when_the_first_is_undone(reckon):
    post = serve_with(reckon)
    send(post, *(text_row(n, "1.00", version=1) for n in (1, 2, 9)))
    for _ in range(2):
        send(post, *(text_row(n, "1.00", version=1) for n in (1, 2)))
    first, _corrected = imports(reckon)
    undo(reckon, first)
    assert sorted(amounts(reckon)) == ["1", "2"]
