"""Fails a worker's Nth call of a small run: to MySQL, Temporal, the bill's server, the channel or the merchant."""

import contextlib
import itertools
import random
import re
from concurrent.futures import ThreadPoolExecutor

import promises
from books import DAY, DAYS, NOON, Books
from harness import Reckon
from merchant import Merchant, serving_folder
from relay import CUT_AFTER, CUT_BEFORE, Relay

LANES = 12


def opens_grpc_call(data):
    headers_frame, at = 1, 0
    while at + 9 <= len(data) and data[at + 3] != headers_frame:
        at += 9 + int.from_bytes(data[at : at + 3])
    return at + 9 <= len(data)


def opens_http_call(data):
    return re.match(rb"(GET|HEAD|POST) ", data)


def awaits_mysql_reply(data):
    """A command, whose sequence number is 0, other than a goodbye or the closing of a statement."""
    return data[3:4] == b"\0" and data[4:] != b"\x01" and (data[4:5], len(data)) != (b"\x19", 9)


class Lane:
    """One deployment, which runs another day for each fault."""

    def __init__(self, enter, folder, database, temporal, days):
        folder.mkdir()
        self.reckon, self.merchant = enter(Reckon(folder, database, temporal)), enter(Merchant())
        self.books, self.days = Books(days, clean=2), iter(DAYS)
        for day in range(days):
            self.books.expect("CHANNEL_ONLY", self.books.bill(f"lost-{day}", at=day * DAY + NOON).merchant_ref)
            self.books.expect("INTERNAL_ONLY", self.books.book(f"false-{day}", at=day * DAY + NOON).merchant_ref)
        self.merchant.learn(self.books)
        self.calls, self.fault, self.struck = itertools.count(1), None, False

        def through(port, opens_call):
            return enter(Relay(port, lambda connection, data: self.on_call() if opens_call(data) else None)).port

        bills = through(enter(serving_folder(folder / "bills")), opens_http_call)
        self.merchant.url = f"http://127.0.0.1:{through(self.merchant.server.server_port, opens_http_call)}"
        self.reckon.environment["WEBHOOK_SECRET"] = "secret"
        webhook = {"url": f"{self.merchant.url}/events", "secret_env": "WEBHOOK_SECRET"}
        direct = {"events": {"webhook": webhook, "resend_after": "1s"}}
        relayed = direct | {
            "mysql": {"port": through(database.port, awaits_mysql_reply), "database": self.reckon.name},
            "temporal": {
                "address": f"127.0.0.1:{through(temporal.port, opens_grpc_call)}",
                "namespace": self.reckon.name,
            },
        }
        channel = {"source": f"http://127.0.0.1:{bills}/{{date}}.csv", "shards": 1, "lookback": "1d"}
        # The commands that only watch go round the relays, or the count would depend on how long they watch.
        self.reckon.configure(relayed, repair=self.merchant.settings(), **channel)
        self.worker = self.reckon.serve("worker")
        self.reckon.configure(direct, repair=self.merchant.settings(), **channel)
        self.reckon.load(self.books)

    def on_call(self):
        number, fault = next(self.calls), self.fault
        if fault is None or number != fault[0]:
            return None
        self.struck = True
        return fault[1]

    def run_day(self, fault=None):
        """Returns the number of calls."""
        self.calls, self.fault, self.struck = itertools.count(1), fault, False
        command = ["run", "--channel", "wechat", "--date", next(self.days), "--wait", "10s", "--no-worker"]
        self.reckon(*command)
        self.fault = None
        return next(self.calls) - 1

    def check(self):
        assert self.worker.poll() is None, "the worker has ended"
        promises.await_calm(self.reckon)
        promises.check(self.reckon, self.books, self.merchant, [event.body for event in self.merchant.events])


def sweep(folder, database, temporal, count, seed, most=None):
    """Both ways for every N, or for `most` of them. Returns how many calls a run makes."""
    with contextlib.ExitStack() as stack:
        lane = Lane(stack.enter_context, folder / "undisturbed", database, temporal, days=2)
        calls = max(lane.run_day(), lane.run_day())
    faults = list(itertools.product(range(1, calls + 1), [CUT_BEFORE, CUT_AFTER]))
    faults = random.Random(seed).sample(faults, min(most or len(faults), len(faults)))

    def work(number):
        share = faults[number::lanes]
        with contextlib.ExitStack() as stack:
            lane = Lane(stack.enter_context, folder / f"sweep-{number}", database, temporal, len(share))
            for fault in share:
                lane.run_day(fault)
                if lane.struck:
                    count(f"Nth call lost {fault[1]} it arrived")
            lane.check()

    lanes = max(min(LANES, len(faults) // 3), len(faults) // len(DAYS) + 1)
    with ThreadPoolExecutor(lanes) as pool:
        list(pool.map(work, range(lanes)))
    return calls
