"""One key that is matched on two days, and one order that is paid under two keys."""

import concurrent.futures
import json

import pytest
from playwright.sync_api import expect

from books import DAY, DAYS, NOON, Books
from browser import Visitors, card, heading
from console import Console

COLUMNS = "kind,merchant_ref,channel_ref,status,amount,currency,time"
REFUND = ("--action", "refund", "--reason", "paid twice")


class Shop:
    """A merchant with the channels `cards` and `wallet`, whose records name the order of each payment."""

    def __init__(self, reckon, merchant):
        self.reckon, self.merchant = reckon, merchant
        self.billed, self.booked = {"cards": [], "wallet": []}, {"cards": [], "wallet": []}
        self.configure()

    def configure(self, **by_channel):
        def table(name):
            usual = {"format": "mapped", "source": name + "-{date}.csv", "start_date": DAYS[0], "timezone": "UTC"}
            return usual | {"shards": 2, "feed_wait": "0s", "run_at": "never"} | by_channel.get(name, {})

        channels = {name: table(name) for name in self.billed}
        self.reckon.configure(top={"channels": channels}, run_at="never", **by_channel.get("wechat", {}))

    def add(self, channel, number, day=0, amount="10.00", order="O7", kind="PAYMENT", ours="SUCCESS", our_day=None):
        """The number's last digit is its minute. `ours` is our record's status, or None if we have none."""

        def line(status, day):
            return f"{kind},{number},C{number},{status},{amount},CNY,{DAYS[day]}T12:0{number[-1]}:00Z"

        self.billed[channel].append((day, line("SUCCESS", day)))
        if ours:
            self.booked[channel].append(f"{number},{line(ours, day if our_day is None else our_day)},{order}")
        self.merchant.trades[kind, number] = {
            "status": "SUCCESS",
            "amount_minor": int(amount.replace(".", "")),
            "currency": "CNY",
            "merchant_ref": number,
            "channel_ref": f"C{number}",
        }

    def book(self, channel):
        path = self.reckon.folder / f"ours-{channel}.csv"
        path.write_text("\n".join([f"payment_id,{COLUMNS},order_ref", *self.booked[channel]]) + "\n")
        self.reckon("flows", "import", "--channel", channel, path, "--covers", f"{DAYS[0]}..{DAYS[-1]}")

    def publish(self, channel, day):
        rows = [line for its_day, line in self.billed[channel] if its_day == day]
        (self.reckon.folder / f"{channel}-{DAYS[day]}.csv").write_text("\n".join([COLUMNS, *rows]) + "\n")

    def run(self, channel, day=0):
        self.book(channel)
        self.publish(channel, day)
        self.reckon("run", "--channel", channel, "--date", DAYS[day])

    def diffs(self, *options):
        return [
            d | {"channel": name}
            for name in self.billed
            for d in self.reckon.json("diffs", "--channel", name, *options)
        ]

    def open(self):
        return [(d["type"], d["channel"], d["merchant_ref"], d["at_risk_minor"]) for d in self.diffs("--open")]

    def undo_last_import(self, channel, *options):
        last = max(row["id"] for row in self.reckon.json("imports", "--channel", channel))
        return self.reckon.json("imports", "undo", last, "--reason", "wrong", *options)

    def allow_refunds(self):
        self.configure(**{name: {"repair": self.merchant.settings(actions=[])} for name in self.billed})

    def id_of(self, number):
        (difference,) = (d for d in self.diffs("--open") if d["merchant_ref"] == number)
        return difference["id"]

    def refund(self, number):
        return json.loads(self.reckon.resolve_with_four_eyes(self.id_of(number), *REFUND).stdout)

    def refusal(self, number):
        return self.reckon("resolve", self.id_of(number), *REFUND, status=3).stderr

    def shown(self, number):
        return self.reckon.json("diffs", "show", self.id_of(number))

    def book_late(self, channel):
        self.booked[channel] = [line.replace("PROCESSING", "SUCCESS") for line in self.booked[channel]]
        self.book(channel)


@pytest.fixture
def shop(reckon, merchant):
    return Shop(reckon, merchant)


def paid_twice(shop):
    shop.add("cards", "A1")
    shop.add("wallet", "B2")
    shop.run("cards")
    shop.run("wallet")
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 1000)]
    return shop.diffs()[0]["id"]


def again_on(day):
    books = Books(days=day + 1, clean=2)
    books.both("again")
    books.both("again", at=day * DAY + NOON, channel_ref="4200000002")
    return books


def close_and_verify(reckon, channel, day):
    closed = reckon.json("close", "--channel", channel, "--date", DAYS[day], "--by", "controller")
    reckon("verify", closed["bundle"], "--any-signer")


def test_one_key_on_two_days_is_a_duplicate_record_until_a_revision_parts_them(reckon_on_each_database):
    reckon, books = reckon_on_each_database, again_on(2)
    reckon.load(books)
    for run in [reckon.start_run(day) for day in (2, 0)]:
        assert run.wait(120) == 0
    assert [(d["type"], d["date"]) for d in reckon.diffs()] == [("DUPLICATE_RECORD", DAYS[2])]

    for rows in (books.billed, books.booked):
        rows[-2].merchant_ref = "another"
    reckon.load(books)
    reckon.run(0)
    assert reckon.open_findings() == []


@pytest.mark.parametrize(("day", "found"), [(35, [("DUPLICATE_RECORD", "PAYMENT", "again")]), (36, [])])
def test_a_key_repeats_only_within_the_lookback_and_both_days_verify(reckon, day, found):
    reckon.load(again_on(day))
    reckon.run(0)
    reckon.run(day)
    assert reckon.open_findings() == found
    for difference in reckon.diffs():
        reckon("resolve", difference["id"], "--action", "ignore", "--reason", "two orders")
    close_and_verify(reckon, "wechat", 0)
    close_and_verify(reckon, "wechat", day)


def test_days_that_were_stored_without_prints_are_found_after_the_upgrade(shop, reckon):
    shop.add("cards", "A1")
    shop.add("cards", "K1", order="")
    shop.run("cards")
    # As the release before left it.
    for table in ("recon_matched_keys", "recon_order_prints"):
        reckon.sql(f"DROP TABLE {table}")
    reckon.sql("DELETE FROM recon_schema WHERE version > 17")

    shop.add("cards", "A2", day=1)
    shop.add("cards", "K1", day=1, order="")
    shop.booked["cards"][-1] = "second-" + shop.booked["cards"][-1]
    shop.run("cards", 1)
    assert sorted(d[:3] for d in shop.open()) == [
        ("DUPLICATE_PAYMENT", "cards", "A2"),
        ("DUPLICATE_RECORD", "cards", "K1"),
    ]


@pytest.mark.parametrize("at_once", [False, True])
def test_an_order_has_one_difference_on_its_latest_payment_whatever_ran_first(
    reckon_on_each_database, merchant, at_once
):
    shop = Shop(reckon_on_each_database, merchant)
    runs = [("wallet", 100), ("cards", 0)]
    shop.add("wallet", "B2", day=100)
    shop.add("cards", "A1")
    shop.add("cards", "deposit3", amount="3.00")
    shop.add("cards", "other4", order="O8")
    with concurrent.futures.ThreadPoolExecutor(2 if at_once else 1) as pool:
        list(pool.map(lambda run: shop.run(*run), runs))
    (found,) = shop.diffs()
    assert (found["channel"], found["date"], found["risk"], found["status"]) == (
        "wallet",
        DAYS[100],
        "P0",
        "WAIT_MANUAL_REVIEW",
    )
    shown = shop.reckon("diffs", "show", found["id"]).stdout
    assert f"A1 at cards on {DAYS[0]}, B2 at wallet on {DAYS[100]}" in shown


def test_refunds_lessen_and_close_it_and_an_undo_opens_it_again(shop):
    paid_twice(shop)
    shop.add("wallet", "R3", day=1, kind="REFUND", amount="4.00")
    shop.run("wallet", 1)
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 600)]
    shop.add("cards", "R4", day=50, kind="REFUND", amount="6.00", order="CA1")
    shop.run("cards", 50)
    assert shop.open() == []
    shop.undo_last_import("cards")
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 600)]
    assert len(shop.diffs()) == 1


def test_a_changed_record_on_the_other_channel_closes_it(shop):
    paid_twice(shop)
    shop.booked["cards"][0] = shop.booked["cards"][0].replace("O7", "O6")
    shop.book("cards")
    assert shop.open() == []
    shop.undo_last_import("cards")
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 1000)]


def test_a_pair_that_midnight_parts_counts_once_its_row_has_come(shop):
    shop.add("cards", "A1")
    shop.add("wallet", "B2", day=1, our_day=0)
    shop.run("cards")
    shop.run("wallet")
    assert [d[0] for d in shop.open()] == ["INTERNAL_ONLY"]
    shop.run("wallet", 1)
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 1000)]


def test_settings_and_tenants_leave_payments_out(shop, reckon):
    paid_twice(shop)
    for settings, count in (({"duplicate_payments_within": "0d"}, 0), ({}, 1), ({"tenant": "north"}, 0), ({}, 1)):
        shop.configure(cards=settings)
        shop.run("cards")
        assert len(shop.open()) == count, settings
    shop.configure(cards={"duplicate_payments_within": "4000d"})
    assert "must be at most 3660d" in reckon("run", "--channel", "cards", "--date", DAYS[0], status=2).stderr


def test_it_follows_a_rebuild_and_the_removal_of_the_other_channel(shop, reckon):
    difference = paid_twice(shop)
    shop.configure(cards={"match_on": "channel_ref"})
    reckon("channel", "rebuild", "--channel", "cards", "--reason", "another key")
    assert [d["id"] for d in shop.diffs("--open")] == [difference]
    reckon("channel", "remove", "--channel", "cards", "--confirm", "--reason", "a test channel")
    assert reckon.json("diffs", "--channel", "wallet", "--open") == []
    assert reckon.sql("SELECT COUNT(*) FROM recon_order_prints") == [(1,)]


def test_a_decision_stands_until_a_third_payment_and_the_day_closes(shop, reckon):
    difference = paid_twice(shop)
    assert "P0" in reckon("close", "--channel", "wallet", "--date", DAYS[0], status=3).stderr
    reckon("resolve", difference, "--action", "ignore", "--reason", "the customer wanted two")
    reckon("retry", "--channel", "cards", "--date", DAYS[0], "--stage", "match")
    assert shop.open() == []
    close_and_verify(reckon, "wallet", 0)
    report = reckon.json("report", "--channel", "wallet", "--from", DAYS[0], "--to", DAYS[0])
    assert report[0]["overpayment_count"] == 1

    shop.add("cards", "A3", day=1)
    shop.run("cards", 1)
    assert shop.open() == [("DUPLICATE_PAYMENT", "cards", "A3", 2000)]


def test_people_refund_each_surplus_payment_once_through_its_own_channel(shop, reckon, merchant):
    shop.configure(cards={"repair": merchant.settings()}, wallet={"repair": merchant.settings()})
    paid_twice(shop)
    shop.add("cards", "A3", day=1)
    shop.run("cards", 1)
    assert merchant.calls == []

    assert "so this payment is refunded. The order was paid more than twice" in shop.refund("A3")["note"]
    assert "already applied" in shop.refusal("A3")
    shop.add("cards", "R4", day=2, kind="REFUND", order="A3")
    shop.run("cards", 2)
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 1000)]
    shop.refund("B2")
    assert shop.open() == []
    sent = [
        [call.json[key] for key in ("action", "channel", "merchant_ref", "amount_minor")] for call in merchant.calls
    ]
    assert sent == [["REFUND", "cards", "A3", 1000], ["REFUND", "wallet", "B2", 1000]]


@pytest.mark.parametrize("refunded", ["A1", "B2"])
def test_a_refund_that_was_sent_for_any_payment_of_the_order_stops_another(shop, merchant, refunded):
    shop.allow_refunds()
    channels = {"A1": "cards", "B2": "wallet"}
    for number, channel in channels.items():
        shop.add(channel, number, ours="PROCESSING" if number == refunded else "SUCCESS")
        shop.run(channel)
    shop.refund(refunded)
    shop.book_late(channels[refunded])

    sent = f"the refund of {refunded} at {channels[refunded]} was sent as {merchant.calls[0].json['repair_no']}"
    assert shop.open() == [("DUPLICATE_PAYMENT", "wallet", "B2", 1000)]
    assert sent in shop.refusal("B2")
    assert sent in shop.shown("B2")["explanation"]
    shop.add(channels[refunded], "R3", day=1, kind="REFUND", order=refunded)
    shop.run(channels[refunded], 1)
    assert (shop.open(), merchant.applied) == ([], [("REFUND", refunded)])


def ask_for_refunds(shop, *numbers):
    shop.reckon.add_user("finance", "operator")
    shop.reckon.add_user("auditor", "reviewer")
    return [json.loads(shop.reckon.signed_in("finance", "resolve", shop.id_of(n), *REFUND).stdout) for n in numbers]


def approve(reckon, asked):
    approval = ("approvals", "approve", asked["awaits_approval"], "--digest", asked["digest"])
    return reckon.signed_in("auditor", *approval, status=None)


def test_of_two_refunds_at_once_on_two_channels_one_is_sent(shop, reckon, merchant):
    shop.allow_refunds()
    for channel, number in (("cards", "A1"), ("wallet", "B2")):
        shop.add(channel, number, ours="PROCESSING")
        shop.run(channel)
    requests = ask_for_refunds(shop, "A1", "B2")
    with concurrent.futures.ThreadPoolExecutor(2) as pool:
        list(pool.map(lambda asked: approve(reckon, asked), requests))
    assert len(merchant.applied) == 1
    (left,) = shop.diffs("--open")
    assert f"would leave the order O7 short of its price: the refund of {merchant.applied[0][1]}" in left["note"]


@pytest.mark.parametrize(
    ("channel", "names", "status", "day"),
    [("cards", "A1", "SUCCESS", 1), ("cards", "CA1", "PROCESSING", 1), ("wallet", "O7", "PROCESSING", 0)],
)
def test_a_refund_in_our_records_stops_another_until_it_fails(shop, reckon, merchant, channel, names, status, day):
    shop.allow_refunds()
    paid_twice(shop)
    (asked,) = ask_for_refunds(shop, "B2")
    shop.add(channel, "R3", day=day, kind="REFUND", order=names, ours=status)
    shop.book(channel)

    known = f"REFUND R3 of 10.00 CNY at {channel} on {DAYS[day]} is {status} in your records"
    assert known in approve(reckon, asked).stderr
    assert known in shop.refusal("B2")
    assert known in shop.shown("B2")["explanation"]
    assert merchant.calls == []

    shop.booked[channel][-1] = shop.booked[channel][-1].replace(status, "FAILED")
    shop.book(channel)
    shop.refund("B2")
    assert merchant.applied == [("REFUND", "B2")]


def test_the_refund_of_a_deposit_does_not_stop_that_of_a_double_payment(shop, merchant):
    shop.allow_refunds()
    shop.add("cards", "deposit3", amount="3.00")
    shop.add("cards", "R4", day=1, kind="REFUND", amount="3.00")
    paid_twice(shop)
    shop.refund("B2")
    assert merchant.applied == [("REFUND", "B2")]


def test_a_refund_that_does_not_suit_says_why_and_what_to_do(shop):
    shop.allow_refunds()
    paid_twice(shop)
    shop.add("wallet", "R3", day=1, kind="REFUND", amount="4.00")
    shop.run("wallet", 1)
    assert "only 6.00 CNY is left to give back" in shop.refusal("B2")

    shop.add("cards", "F4", order="")
    shop.run("cards")
    shop.add("cards", "F4", day=1, order="")
    shop.billed["cards"][-1] = (1, shop.billed["cards"][-1][1].replace("CF4", "again"))
    shop.booked["cards"][-1] = "second-" + shop.booked["cards"][-1].replace("CF4", "again")
    shop.run("cards", 1)
    assert "cancel it in your records and ask again" in shop.refusal("F4")
    shop.booked["cards"][-1] = shop.booked["cards"][-1].replace("SUCCESS", "CLOSED")
    shop.book("cards")
    shop.merchant.trades["PAYMENT", "F4"]["channel_ref"] = "again"
    assert shop.refund("F4")["status"] == "FIXED"


def figures(undone):
    return [undone[f"differences_{what}"] for what in ("void", "fixed", "opened")]


def test_an_undo_counts_what_it_does_to_orders_on_any_channel(shop):
    shop.add("wallet", "B2")
    shop.run("wallet")
    shop.add("cards", "A1", order="O6")
    shop.run("cards")
    shop.booked["cards"][0] = shop.booked["cards"][0].replace("O6", "O7")
    shop.book("cards")
    assert figures(shop.undo_last_import("cards", "--dry-run")) == [1, 0, 0]
    assert len(shop.open()) == 1
    assert figures(shop.undo_last_import("cards")) == [1, 0, 0]
    assert [d["status"] for d in shop.diffs("--status", "VOID")] == ["VOID"]

    shop.book("cards")
    shop.booked["cards"][0] = shop.booked["cards"][0].replace("O7", "O5")
    shop.book("cards")
    assert shop.open() == []
    assert figures(shop.undo_last_import("cards")) == [0, 0, 1]
    assert len(shop.open()) == 1


def test_an_undo_that_clears_a_large_double_payment_takes_two_people(shop, reckon):
    for channel, number in (("wallet", "B2"), ("cards", "A1")):
        shop.add(channel, number, amount="90000.00")
        shop.run(channel)
    statement = max(row["id"] for row in reckon.json("imports", "--channel", "cards"))
    undo = ("imports", "undo", statement, "--reason", "wrong")
    assert "takes two people" in reckon(*undo, status=None).stderr
    assert len(shop.open()) == 1
    reckon.add_user("finance", "operator")
    reckon.add_user("auditor", "reviewer")
    assert approve(reckon, json.loads(reckon.signed_in("finance", *undo).stdout)).returncode == 0
    assert [d["type"] for d in shop.diffs("--status", "VOID")] == ["DUPLICATE_PAYMENT"]


def test_a_payment_whose_fee_differs_counts_and_each_record_names_its_channel(shop, reckon):
    shop.add("cards", "A1")
    shop.add("wallet", "B2")
    shop.run("cards")
    for name, header, line in (
        ("ours-wallet.csv", f"payment_id,{COLUMNS},order_ref,fee", shop.booked["wallet"][0] + ",0.06"),
        (f"wallet-{DAYS[0]}.csv", f"{COLUMNS},fee", shop.billed["wallet"][0][1] + ",0.60"),
    ):
        (reckon.folder / name).write_text(f"{header}\n{line}\n")
    reckon("flows", "import", "--channel", "wallet", reckon.folder / "ours-wallet.csv", "--covers", DAYS[0])
    reckon("run", "--channel", "wallet", "--date", DAYS[0])
    ids = {d["type"]: d["id"] for d in shop.diffs()}
    assert sorted(ids) == ["DUPLICATE_PAYMENT", "FEE_MISMATCH"]
    shown = reckon.json("diffs", "show", ids["DUPLICATE_PAYMENT"])
    assert [record["channel"] for record in shown["records"]] == ["wallet", "wallet", "cards"]
    assert shown["record_count"] == 3


def test_pruning_drops_the_prints_and_the_orders_that_lay_only_in_its_month(shop, reckon):
    settings = {"start_date": DAYS[30], "lookback": "2d", "shards": 1}
    # The harness's own channel has a say too, and no run.
    shop.configure(cards=settings, wallet=settings, wechat=settings | {"start_date": DAYS[-1]})
    shop.add("cards", "A1", day=30)
    shop.add("cards", "A2", day=30)
    shop.add("cards", "B3", day=30, order="O8")
    shop.add("cards", "B4", day=33, order="O8")
    for channel in shop.billed:
        shop.book(channel)
        for day in range(30, 34):
            shop.publish(channel, day)
        reckon("backfill", "--channel", channel, "--from", DAYS[30], "--to", DAYS[33])
    for number in ("A2", "B4"):
        reckon("resolve", shop.id_of(number), "--action", "ignore", "--reason", "wanted twice")

    def stored():
        counted = {"recon_matched_keys": "batch_id", "recon_order_prints": "batch_id"}
        counted |= {"recon_order_place": "order_print", "recon_order_name": "order_print"}
        return [reckon.sql(f"SELECT COUNT(DISTINCT {column}) FROM {table}")[0][0] for table, column in counted.items()]

    assert stored() == [2, 2, 2, 2]
    (march,) = reckon.json("prune", "--before", "2026-04", "--confirm")
    assert march["result"] == "DROPPED", march["needed_by"]
    assert stored() == [1, 1, 1, 1]
    reckon("repair", "--channel", "cards", "--date", DAYS[33])
    assert [d["status"] for d in shop.diffs()] == ["IGNORED", "IGNORED"]


def test_a_lost_order_that_is_already_paid_says_so_and_is_not_repaired(shop, reckon, merchant):
    shop.configure(wallet={"repair": merchant.settings()})
    for number, order in (("A1", "O1"), ("A2", "O2"), ("A3", "O3"), ("M4", ""), ("A5", "O5")):
        shop.add("cards", number, order=order)
    shop.add("cards", "R5", kind="REFUND", order="O5")
    shop.run("cards")
    shop.add("wallet", "O1", day=1, ours=None)
    shop.add("wallet", "callback2", day=1, order="O2", ours="PROCESSING")
    shop.add("wallet", "overnight3", day=1, order="O3", ours="PROCESSING", our_day=0)
    shop.add("wallet", "O5", day=1, ours=None)
    shop.add("wallet", "M4", day=1, ours=None)
    day, line = shop.billed["wallet"].pop()
    shop.billed["wallet"].append((day, line.replace("CM4", "W4")))
    shop.run("wallet", 1)

    notes = {d["merchant_ref"]: d["note"] for d in shop.diffs("--status", "WAIT_MANUAL_REVIEW")}
    assert notes == {
        lost: f"the order {order} is already paid by {paid} at cards on {DAYS[0]}"
        for lost, order, paid in (
            ("O1", "O1", "A1"),
            ("callback2", "O2", "A2"),
            ("overnight3", "O3", "A3"),
            ("M4", "M4", "M4"),
        )
    }
    assert "already paid" in reckon("repair", "--channel", "wallet", "--date", DAYS[1], "--dry-run").stdout
    reckon("repair", "--channel", "wallet", "--date", DAYS[1])
    assert merchant.applied == [("RECORD_PAYMENT", "O5")]


def test_a_lost_order_learns_of_a_payment_whose_day_runs_later(shop):
    shop.add("wallet", "O7", day=1, ours=None)
    shop.add("cards", "A1")
    shop.run("wallet", 1)
    shop.run("cards")
    assert [d["note"] for d in shop.diffs()] == [f"the order O7 is already paid by A1 at cards on {DAYS[0]}"]


def test_the_console_shows_both_payments(shop, reckon, browser):
    difference = paid_twice(shop)
    with Visitors(browser, Console(reckon)) as visitors:
        page = visitors.user("operator", f"/diffs/{difference}")
        expect(heading(page)).to_contain_text("Order paid twice")
        expect(card(page, "Why it is a difference")).to_contain_text("A1 at cards")
        expect(card(page, "Both records")).to_contain_text("O7")
        expect(card(page, "Further records")).to_contain_text("A1")
        expect(card(page, "Further records")).to_contain_text("cards")
        expect(card(page, "Evidence")).not_to_contain_text("cards-")
