import http.client
import json
import re

import pytest

from books import DAY, DAYS, NOON, Books, books_of
from changes import iso_time, text_row
from feeding import configure, publish_feed_file, pull, records, state, stored_count, unreadable
from harness import eventually

TOKEN = "the-token-of-the-test"


def serve(reckon):
    """Returns a function that posts a batch, and gives the status and the answer."""
    reckon.environment["FEED_TOKEN"] = TOKEN
    worker = reckon.serve("worker", "--listen", "127.0.0.1:0")
    port = int(re.search(r"listening on http://127.0.0.1:(\d+)", worker.log.read_text())[1])

    def post(batch, token=TOKEN):
        connection = http.client.HTTPConnection("127.0.0.1", port, timeout=120)
        body = batch if isinstance(batch, str) else json.dumps(batch)
        connection.request("POST", "/feeds/wechat/shop", body, {"Authorization": f"Bearer {token}"} if token else {})
        with connection.getresponse() as response:
            return response.status, response.read().decode()

    return post


@pytest.fixture
def post(reckon):
    configure(reckon, type="http", token_env="FEED_TOKEN")
    return serve(reckon)


def test_batches_are_idempotent_and_versions_order_them(reckon, post):
    first = {"records": [text_row(1, version=1), text_row(2, 12.3, version=1), text_row(10**20 + 1, id=10**20 + 1)]}
    second = {"records": [text_row(1, "0.05", version=2)], "deletions": [{"id": 3, "version": 7}]}
    status, answer = post(first)
    assert (status, json.loads(answer)["added"]) == (200, 3)
    for batch in (second, first, second, {"records": [text_row(3, version=6)]}):
        assert post(batch)[0] == 200
    assert records(reckon, "amount_minor") == {"1": 5, "2": 1230, str(10**20 + 1): 1000}
    assert (stored_count(reckon), state(reckon)["complete_until"]) == (5, None)

    assert post({"deletions": [{"id": 2}], "complete_from": iso_time(0), "complete_until": iso_time(NOON)})[0] == 200
    assert "2" not in records(reckon) and state(reckon)["complete_until"] == iso_time(NOON)


def test_deletions_follow_records_wherever_they_stand_and_whatever_the_layout(reckon, post):
    rows = [text_row(1, version=1), text_row(2, version=1) | {"unused": [{"a": [1, 2]}] * 1000}]
    assert post(json.dumps({"deletions": [{"id": 1}], "records": rows}, indent="\t"))[0] == 200
    assert list(records(reckon)) == ["2"]


def test_a_batch_counts_whole_or_not_at_all(reckon, post):
    good = text_row(1, version=1)
    claim = {"complete_from": iso_time(0), "complete_until": iso_time(NOON)}
    for batch, complaint in [
        (claim | {"records": [good, text_row(2, "1.234")]}, "records[1]"),
        (claim | {"records": [good, good | {"amount": "9"}]}, "same version"),
        ({"records": [good, {"id": 2}]}, "no column"),
        ({"records": [good | {"fee": {"value": 1}}]}, "fee must be"),
        ({"records": [good, text_row(2, paid_at="1970-01-01 00:00:00")]}, "records[1]"),
        ({"records": [good], "deletions": [{"id": "x" * 300}]}, "deletions[0]"),
        ({"records": [good], "complete_until": iso_time(NOON)}, "needs complete_from"),
        (claim | {"records": [good], "complete_until": iso_time(20_000 * DAY)}, "future"),
        ({"record": [good]}, "none of records"),
        ({"records": good}, "an array"),
        (json.dumps({"records": [good]})[:-2], "not JSON"),
        ("[" * 1000, "nested"),
        ('{"records": [], "records": []}', "twice"),
        ('{"records": [{"id": "a\n\nb"}]}', "not JSON"),
    ]:
        status, answer = post(batch)
        assert status == 422 and complaint in answer
    for token in (None, "wrong", TOKEN[:-1], TOKEN + "x"):
        assert post({"records": [good]}, token)[0] == 401
    assert post({"records": [good | {"note": "x" * (16 << 20)}]})[0] == 413
    assert (stored_count(reckon), state(reckon)["complete_until"]) == (0, None)


FILES = {"type": "file", "source": "flows/{date}.csv", "fetch": {"quiet_period": "0s"}}


def test_files_cover_their_days_and_may_be_late_or_issued_again(reckon):
    reckon.configure(feeds={"export": FILES})
    books = Books(clean=3)
    books.write_bills(reckon.folder / "bills")
    assert DAYS[0] in pull(reckon)["problem"]
    reckon.run()
    assert reckon.diffs() == []

    missing, surplus = books.booked.pop(), books.book("false")
    publish_feed_file(reckon, books)
    assert pull(reckon)["added"] == 3 and state(reckon)["complete_until"] == iso_time(DAY)
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "OK2"), ("INTERNAL_ONLY", "PAYMENT", "false")]

    books.booked.remove(surplus)
    books.booked.append(missing)
    publish_feed_file(reckon, books)
    pull(reckon)
    assert (reckon.open_findings(), sorted(records(reckon))) == ([], ["1", "2", "3"])
    assert (pull(reckon)["updated"], stored_count(reckon)) == (0, 4)


@pytest.mark.parametrize("version", ["", 1])
def test_a_file_that_comes_back_after_a_bad_issue_counts_again(reckon, version):
    reckon.configure(feeds={"export": FILES})
    good, changed = books_of(*"ABC", version=version), books_of(*"AB", version=version and 2)
    changed.booked[0].fen = 7
    for bad in (changed, books_of(*"ABCDEFG", version=version)):
        for issue in (good, bad, good):
            publish_feed_file(reckon, issue)
            assert pull(reckon)["unreadable"] == 0
            assert records(reckon, "amount_minor") == {row.payment_id: row.fen for row in issue.booked}


def test_a_file_that_takes_most_of_its_day_away_waits_for_a_person(reckon):
    reckon.configure(feeds={"export": FILES})
    for orders, refused in [("ABC", 0), ("A", 1), ("ABC", 0), ("A", 1)]:
        publish_feed_file(reckon, books_of(*orders))
        assert (pull(reckon)["unreadable"], sorted(records(reckon))) == (refused, list("ABC"))
    (event,) = unreadable(reckon)
    assert "would take away 2 of the 3 records" in event["cause"]
    reckon("feeds", "replace", event["id"], "--reason", "they were test orders")
    reckon("feeds", "replace", event["id"], "--reason", "again", status=2)
    assert (pull(reckon)["unreadable"], list(records(reckon))) == (0, ["A"])


def test_a_refused_file_covers_nothing_until_it_is_replaced(reckon):
    reckon.configure(feeds={"export": FILES})
    books = Books(clean=3)
    books.booked[1].status = "DONE"
    publish_feed_file(reckon, books)
    pull(reckon)
    assert "DONE" in unreadable(reckon)[0]["cause"]

    books.booked[1].status = "SUCCESS"
    publish_feed_file(reckon, books)
    checksum = reckon.folder / "flows" / f"{DAYS[0]}.csv.md5"
    checksum.write_text("0" * 32)
    assert (pull(reckon)["unreadable"], stored_count(reckon), state(reckon)["complete_until"]) == (2, 0, None)

    publish_feed_file(reckon, books)
    assert (pull(reckon)["unreadable"], stored_count(reckon), state(reckon)["complete_until"]) == (0, 3, iso_time(DAY))


def test_a_waiting_run_goes_on_once_every_source_has_vouched(reckon):
    pushed = {"type": "http", "token_env": "FEED_TOKEN", "complete_from": DAYS[0]}
    reckon.configure(feeds={"export": FILES | {"poll": "1s"}, "shop": pushed}, feed_wait="1h")
    books = Books(clean=4)
    books.write_bills(reckon.folder / "bills")
    books.booked.pop()
    pushed_record = books.booked.pop()
    publish_feed_file(reckon, books)
    post = serve(reckon)
    run = reckon.start_run(0, "--no-worker")
    eventually(lambda: state(reckon)["complete_until"], "the file")
    eventually(lambda: reckon.sql("SELECT 1 FROM recon_task WHERE stage = 'snapshot' AND state = 'WAITING'"))
    assert run.poll() is None

    assert post({"records": [pushed_record.flow()], "complete_until": iso_time(DAY + NOON)})[0] == 200
    assert run.wait(timeout=200) == 0
    assert reckon.open_findings() == [("CHANNEL_ONLY", "PAYMENT", "OK3")]


@pytest.mark.parametrize(
    ("feed", "complaint"),
    [
        ({"type": "ftp"}, "kafka, mysql, postgresql, http, file"),
        ({"type": "http"}, "token_env is required"),
        ({"type": "file", "source": "flows.csv"}, "needs {date}"),
        ({"type": "http", "token_env": "T", "settle": "1m"}, "settle"),
        ({"type": "kafka", "format": "debezium", "brokers": "b", "topic": "t", "encodings": {"a": "decimal"}}, "scale"),
    ],
)
def test_mistakes_in_the_settings(standalone, feed, complaint):
    standalone.configure(feeds={"shop": feed})
    assert complaint in standalone("feeds", status=2).stderr
