"""Events on real brokers, as their official clients read them, with the worker killed at each point of a repair."""

import json
import re
import threading

import pytest

import brokers
from books import DAYS, Books, troubled_books
from harness import eventually
from relay import Relay
from servers import free_port


@pytest.fixture(scope="module")
def rocketmq():
    with brokers.rocketmq() as broker:
        yield broker


@pytest.fixture
def topic(reckon, merchant, rocketmq):
    """A day with one order that the payment service records, and one that it refuses."""
    rocketmq.create_topic(reckon.name)
    rocketmq.create_group(reckon.name)
    configure(reckon, merchant, rocketmq.endpoint)
    books = Books()
    books.bill("lost")
    books.bill("refused")
    merchant.learn(books)
    merchant.before_applying = refuse_one
    reckon.load(books)
    return reckon.name


def configure(reckon, merchant, endpoint, resend_after="5s", **top):
    transport = {"endpoint": endpoint, "topic": reckon.name, "consumer_group": reckon.name}
    top["events"] = {"rocketmq": transport, "resend_after": resend_after}
    reckon.configure(top, repair=merchant.settings(concurrency=1))


def refuse_one(request):
    return (422, "") if request.json["merchant_ref"] == "refused" else None


def kill_when(reckon, reached):
    run = reckon.start_run()
    eventually(reached, "the point of the kill")
    run.kill()
    run.wait()


def finish_and_check(reckon, merchant, rocketmq, topic):
    """Returns the messages that report the repair."""
    reckon.serve("worker")
    reckon.run(0, "--no-worker")
    eventually(lambda: len(reckon.json("events")) == 2 and reckon.json("events", "--pending") == [], "delivery")

    assert merchant.applied == [("RECORD_PAYMENT", "lost")]
    messages = [(message, json.loads(message.body)) for message in rocketmq.read(topic, at_least=2)]
    assert {(body["event_type"], body["merchant_ref"]) for _, body in messages} == {
        ("repair.applied", "lost"),
        ("difference.needs_review", "refused"),
    }
    repairs = [message for message, body in messages if body["event_type"] == "repair.applied"]
    assert {message.key for message in repairs} == {f"repair-{number}" for number in merchant.effects}
    assert reckon.diff("lost")["status"] == "AUTO_REPAIR_SUCCESS"
    return repairs


@pytest.mark.parametrize("hook", ["before_applying", "after_applying"])
def test_a_kill_around_the_call_to_the_payment_service(reckon, merchant, rocketmq, topic, hook):
    arrived, killed = threading.Event(), threading.Event()

    def hold_first_call(request):
        if refusal := refuse_one(request):
            return refusal
        if arrived.is_set():
            return None
        arrived.set()
        killed.wait(120)
        return 503, ""

    setattr(merchant, hook, hold_first_call)
    kill_when(reckon, arrived.is_set)
    assert len(merchant.effects) == (hook == "after_applying")
    killed.set()
    finish_and_check(reckon, merchant, rocketmq, topic)
    assert len({call.body for call in merchant.calls if call.json["merchant_ref"] == "lost"}) == 1


def test_a_kill_after_the_half_message_is_rolled_back_and_sent_again(reckon, merchant, rocketmq, topic):
    with reckon.holding("INSERT ON outbox_event", "NEW.type = 'repair.applied'") as reached:
        kill_when(reckon, reached)
    repairs = finish_and_check(reckon, merchant, rocketmq, topic)
    aborted = eventually(lambda: reckon.sql("SELECT attempt_id FROM outbox_attempt WHERE NOT committed"), "check-back")
    assert not {row[0].decode() for row in aborted} & {message.attempt_id for message in repairs}


class LostCommitReply:
    """Keeps the reply to the COMMIT that stores a repair's event."""

    def __init__(self):
        self.reached, self.storing = threading.Event(), set()

    def __call__(self, connection, data):
        if b"INSERT INTO outbox_event" in data and b"repair.applied" in data:
            self.storing.add(connection)
        if connection not in self.storing:
            return None
        if attempt := re.search(rb"INTO outbox_attempt .*'(\w{32})'", data):
            self.attempt = attempt[1].decode()
        return self.reached.set if data.endswith(b"COMMIT") else None


def kill_after_the_local_commit(reckon, merchant, rocketmq, resend_after):
    """Returns the attempt, of which the broker has heard only the half message."""
    lost = LostCommitReply()
    with Relay(reckon.database.port, lost) as relay:
        configure(
            reckon, merchant, rocketmq.endpoint, resend_after, mysql={"port": relay.port, "database": reckon.name}
        )
        kill_when(reckon, lost.reached.is_set)
    configure(reckon, merchant, rocketmq.endpoint)
    committed = {row[0].decode() for row in reckon.sql("SELECT attempt_id FROM outbox_attempt WHERE committed")}
    assert lost.attempt in committed
    return lost.attempt


def test_a_kill_after_the_local_commit_is_settled_by_another_workers_check_back(reckon, merchant, rocketmq, topic):
    attempt = kill_after_the_local_commit(reckon, merchant, rocketmq, resend_after="10m")
    assert {message.attempt_id for message in finish_and_check(reckon, merchant, rocketmq, topic)} == {attempt}


def test_an_event_is_sent_again_after_the_brokers_checks_ran_out(reckon, merchant, rocketmq, topic):
    rocketmq.set_check_max(2)
    try:
        attempt = kill_after_the_local_commit(reckon, merchant, rocketmq, resend_after="5s")
        eventually(lambda: attempt in {message.attempt_id for message in rocketmq.abandoned(topic)}, "the last check")
    finally:
        rocketmq.set_check_max(240)
    assert attempt not in {message.attempt_id for message in finish_and_check(reckon, merchant, rocketmq, topic)}


def test_repairs_go_on_while_rocketmq_is_away(reckon, merchant, rocketmq, topic):
    configure(reckon, merchant, f"127.0.0.1:{free_port()}")
    assert "2 events are not delivered yet" in reckon("run", "--channel", "wechat", "--date", DAYS[0]).stderr
    assert len(merchant.effects) == 1
    configure(reckon, merchant, rocketmq.endpoint)
    finish_and_check(reckon, merchant, rocketmq, topic)


def test_kafka_gets_every_event_also_those_from_before_it_was_there(reckon, merchant):
    books = troubled_books(days=2)
    merchant.learn(books)
    reckon.configure(repair=merchant.settings())
    reckon.load(books)
    reckon.run(0)
    assert reckon.json("events", "--pending") == reckon.json("events") != []

    with brokers.kafka() as kafka:
        kafka.create_topic("events", partitions=2)
        reckon.configure(
            {"events": {"kafka": {"brokers": kafka.brokers, "topic": "events"}}}, repair=merchant.settings()
        )
        reckon.serve("worker")
        reckon.run(1)
        eventually(lambda: reckon.json("events", "--pending") == [])
        delivered = {record.key: json.loads(record.value) for record in kafka.read("events")}
    assert delivered == {event["event_key"]: event["body"] for event in reckon.json("events")}
    assert {body["repair_no"] for body in delivered.values() if "repair_no" in body} == set(merchant.effects) != set()
