"""The `mysql` feed. test_feeds_postgresql.py runs most of these cases too, so their SQL suits both servers."""

import contextlib
import datetime
import signal

import pymysql
import pytest

from books import DAY, DAYS, NOON, Books
from changes import iso_time, local_time, unix_millis
from feeding import configure, pull, records, state, stored_count, unreadable
from harness import eventually

SETTLE = 300


class Shop:
    """The merchant's database, which Reckon reads as a user who can do nothing else."""

    def __init__(self, reckon):
        self.reckon, self.server, self.name = reckon, reckon.database, f"s{reckon.name[:20]}"
        self.server.query(f"CREATE DATABASE {self.name}")
        self.server.query(f"CREATE USER {self.name}@'127.0.0.1'")
        self.server.query(f"GRANT SELECT ON {self.name}.* TO {self.name}@'127.0.0.1'")

    def create(self, id_type="BIGINT", time_type="DATETIME", **settings):
        self.sql(
            f"CREATE TABLE `order` (id {id_type} PRIMARY KEY, order_no VARCHAR(32), state VARCHAR(16),"
            f" amount DECIMAL(18, 4), paid_at {time_type} NULL, `changed at` {time_type} NULL,"
            " via VARCHAR(16) DEFAULT 'wechat', gone BIT DEFAULT 0, KEY (`changed at`))"
        )
        self.configure(**settings)

    def configure(self, **settings):
        feed = {"type": "mysql", "port": self.server.port, "user": self.name, "database": self.name, "poll": "1s"}
        configure(self.reckon, **feed | {"table": "order", "changed_column": "changed at"} | settings)

    @contextlib.contextmanager
    def transaction(self):
        connection = pymysql.connect(unix_socket=str(self.server.socket), user="root", database=self.name)
        with connection, connection.cursor() as cursor:
            cursor.execute("SET time_zone = '+08:00'")
            yield cursor
            connection.commit()

    def sql(self, statement, *arguments):
        with self.transaction() as cursor:
            cursor.execute(statement, arguments or None)

    def pay(self, ids, at, state="PAID", cursor=None):
        rows = [(n, f"M{i}", state, "10.00", local_time(at), local_time(at)) for i, n in enumerate(ids)]
        with contextlib.nullcontext(cursor) if cursor else self.transaction() as writer:
            columns = "id, order_no, state, amount, paid_at, `changed at`"
            writer.executemany(f"INSERT INTO `order` ({columns}) VALUES (%s, %s, %s, %s, %s, %s)", rows)

    def change(self, number, assignment, at):
        self.sql(f"UPDATE `order` SET {assignment}, `changed at` = %s WHERE id = %s", local_time(at), number)


@pytest.fixture
def shop(reckon):
    return Shop(reckon)


@pytest.mark.parametrize("time_type", ["DATETIME", "TIMESTAMP(3)"])
def test_changes_late_commits_and_equal_timestamps(reckon_on_each_database, time_type):
    follow_changes(reckon_on_each_database, Shop(reckon_on_each_database), time_type)


def follow_changes(reckon, shop, time_type):
    shop.create(time_type=time_type, filter={"via": "wechat"}, deleted_column="gone")
    shop.pay([1, 2, 3, 4], at=600)
    with shop.transaction() as slow:
        shop.pay([5], at=NOON - 200, cursor=slow)
        shop.pay([6], at=NOON, state="WAITING")
        assert pull(reckon)["added"] == 5
    listed = state(reckon)
    assert (listed["complete_from"], listed["complete_until"]) == (iso_time(600), iso_time(NOON - SETTLE))

    shop.change(6, "state = 'PAID'", at=NOON)
    shop.change(1, "gone = TRUE", at=NOON)
    shop.change(2, "via = 'alipay'", at=NOON)
    shop.change(3, "state = 'CLOSED', amount = 1.23", at=NOON)
    pull(reckon)
    paid = ("SUCCESS", 1000)
    assert records(reckon) == {"3": ("CLOSED", 123), "4": paid, "5": paid, "6": paid}
    assert records(reckon, "occurred_ms")["4"] == unix_millis(600)

    shop.change(1, "gone = FALSE", at=NOON)
    assert (pull(reckon)["updated"], pull(reckon)["updated"], records(reckon)["1"]) == (1, 0, paid)


def test_only_writes_show_how_far_a_replica_has_come(reckon, shop):
    shop.create(complete_from=DAYS[0])
    shop.pay([1], at=NOON)
    pull(reckon)
    assert (state(reckon)["complete_from"], state(reckon)["complete_until"]) == (iso_time(0), iso_time(NOON - SETTLE))

    shop.sql("CREATE TABLE pulse (at DATETIME)")
    shop.sql("INSERT INTO pulse VALUES (%s)", local_time(DAY))
    shop.configure(complete_from=DAYS[0], heartbeat={"table": f"{shop.name}.pulse", "column": "at"})
    pull(reckon)
    assert state(reckon)["complete_until"] == iso_time(DAY - SETTLE)

    shop.configure(complete_from=DAYS[0], primary=True)
    pull(reckon)
    assert state(reckon)["lag_seconds"] < 3600


def test_it_vouches_for_nothing_while_rows_could_hide(reckon, shop):
    shop.create(timezone="UTC")
    shop.pay([1, 2], at=0)
    shop.pay([3], at=DAY)
    shop.sql("UPDATE `order` SET `changed at` = NULL WHERE id = 2")
    assert "no changed at" in pull(reckon)["problem"]
    shop.sql("UPDATE `order` SET `changed at` = NOW() WHERE id = 2")
    assert "timezone" in pull(reckon)["problem"]
    assert state(reckon)["complete_until"] is None


def test_doctor_tries_the_table(reckon, shop):
    shop.create()
    assert diagnosis(reckon) == ("OK", "order can be read")
    shop.sql("INSERT INTO `order` (id) VALUES (1)")
    assert diagnosis(reckon) == ("WARNING", "some rows have no changed at, so they cannot be found")
    shop.configure(deleted_column="removed")
    result, detail = diagnosis(reckon)
    assert result == "FAILED" and "no column removed" in detail


def diagnosis(reckon):
    (row,) = (row for row in reckon.json("doctor", status=None) if row["check"] == "channels.wechat.feeds.shop")
    return row["result"], row["detail"]


def test_the_hour_that_comes_twice_is_read_again(reckon, shop):
    shop.create(timezone="Europe/Berlin")
    autumn = int((datetime.datetime(2026, 10, 25) - datetime.datetime(2026, 3, 1)).total_seconds())
    shop.pay([1], at=autumn + 2 * 3600 + 3000)
    pull(reckon)
    shop.pay([2], at=autumn + 2 * 3600 + 60)
    assert pull(reckon)["added"] == 1


def test_an_unreadable_row_holds_coverage_until_it_is_mended(reckon, shop):
    shop.create()
    shop.pay([1], at=0)
    shop.pay([2], at=NOON, state="DONE")
    shop.pay([3], at=NOON, state="???")
    assert (pull(reckon)["unreadable"], pull(reckon)["unreadable"], state(reckon)["complete_until"]) == (2, 2, None)
    shop.change(3, "state = 'PAID'", at=DAY)
    assert pull(reckon)["unreadable"] == 1

    shop.configure(statuses={"PAID": "SUCCESS", "DONE": "SUCCESS"})
    reckon("feeds", "retry", unreadable(reckon)[0]["id"])
    assert (sorted(records(reckon)), state(reckon)["complete_until"]) == (["1", "2", "3"], iso_time(DAY - SETTLE))


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [({"changed_column": "amount"}, "must be a DATETIME"), ({"filter": {"by`way": "x"}}, "no column by`way")],
)
def test_wrong_columns_are_named(reckon, shop, settings, complaint):
    shop.create(**settings)
    assert complaint in reckon("feeds", "pull", status=2).stderr
    assert complaint in state(reckon)["problem"]


@pytest.mark.parametrize(
    ("id_type", "id_of"), [("BIGINT", lambda n: 2**62 + n), ("VARCHAR(20)", lambda n: f"{'aB'[n % 2]}{n}")]
)
def test_a_kill_among_equal_timestamps_loses_and_doubles_nothing(reckon, shop, id_type, id_of):
    shop.create(id_type=id_type)
    kill_at_the_second_page(reckon, shop, [id_of(n) for n in range(41_000)], at=NOON)


def kill_at_the_second_page(reckon, shop, ids, at):
    shop.pay(ids, at=at)
    reckon("feeds")
    with reckon.holding("UPDATE ON recon_feed_source", "NEW.revision = 2") as is_waiting:
        puller = reckon.start("feeds", "pull")
        eventually(is_waiting, "the second page")
        puller.send_signal(signal.SIGKILL)
        puller.wait()
    assert stored_count(reckon) == 20_000
    eventually(lambda: not pull(reckon)["problem"], "the dead process's lock to end")
    assert stored_count(reckon) == len(ids)
    assert set(records(reckon)) == set(map(str, ids))


def test_a_reader_whose_position_has_moved_cannot_write(reckon, shop):
    shop.create()
    shop.pay([1], at=0)
    pull(reckon)
    shop.pay([2], at=NOON)
    with reckon.holding("UPDATE ON recon_feed", "TRUE") as is_waiting:
        puller = reckon.start("feeds", "pull")
        eventually(is_waiting, "the rows to be written")
        reckon.sql("UPDATE recon_feed_source SET revision = revision + 1")
    assert puller.wait() == 4 and "has moved" in puller.log.read_text()
    assert sorted(records(reckon)) == ["1"]


def a_day_that_agrees(reckon, shop, **settings):
    shop.create(complete_from=DAYS[0], primary=True, **settings)
    shop.pay(range(5), at=NOON)
    shop.pay([9], at=DAY + NOON, state="WAITING")
    books = Books()
    for n in range(5):
        books.bill(f"M{n}")
    books.write_bills(reckon.folder / "bills")
    pull(reckon)
    reckon.run()
    assert reckon.diffs() == []


THE_DAY = ("--channel", "wechat", "--date", DAYS[0])


def test_a_day_does_not_close_over_changes_that_the_feed_cannot_see(reckon_on_each_database):
    check_and_mend_a_day(reckon_on_each_database, Shop(reckon_on_each_database))


def check_and_mend_a_day(reckon, shop):
    a_day_that_agrees(reckon, shop)
    by_hand = Books()
    by_hand.book("by-hand", status="CLOSED", payment_id="x")
    reckon.import_flows(by_hand, covers=False)
    assert reckon.json("feeds", "check", *THE_DAY) == []

    shop.sql("DELETE FROM `order` WHERE id = 1")
    shop.sql("UPDATE `order` SET amount = 20 WHERE id = 2")
    shop.sql("UPDATE `order` SET paid_at = %s WHERE id = 3", local_time(2 * DAY))
    shop.pay([7], at=NOON, state="WAITING")
    shop.sql("UPDATE `order` SET order_no = 'backdated' WHERE id = 7")
    pull(reckon)
    refusal = reckon("close", *THE_DAY, status=3).stderr
    assert "has 4 records, 40.00 CNY settled; Reckon has 5 records, 50.00 CNY settled" in refusal
    listed = reckon.json("feeds", "check", *THE_DAY, status=3)
    assert [(m["payment_id"], m["in_table"], m["in_reckon"]) for m in listed] == [
        ("1", "missing", "PAYMENT M1/ SUCCESS 10.00 CNY"),
        ("2", "PAYMENT M2/ SUCCESS 20.00 CNY", "PAYMENT M2/ SUCCESS 10.00 CNY"),
        ("3", "missing", "PAYMENT M3/ SUCCESS 10.00 CNY"),
        ("7", "PAYMENT backdated/ PROCESSING 10.00 CNY", "missing"),
    ]

    reckon("feeds", "check", *THE_DAY, "--mend", "--reason", "a clean-up")
    assert reckon.open_findings() == [("AMOUNT_MISMATCH", "PAYMENT", "M2"), ("CHANNEL_ONLY", "PAYMENT", "M1")]
    for difference in reckon.diffs("--open"):
        reckon("resolve", difference["id"], "--action", "ignore", "--reason", "known")
    reckon("close", *THE_DAY)


def test_a_row_that_cannot_be_read_or_has_another_reference_does_not_agree(reckon, shop):
    a_day_that_agrees(reckon, shop)
    shop.sql("UPDATE `order` SET state = 'CANCELLED' WHERE id = 1")
    shop.sql("UPDATE `order` SET order_no = 'other' WHERE id = 2")
    shop.pay([8], at=NOON, state="???")

    def differing():
        return [m["payment_id"] for m in reckon.json("feeds", "check", *THE_DAY, status=3)]

    assert differing() == ["1", "2", "8"]
    reckon("feeds", "check", *THE_DAY, "--mend", "--reason", "as it is")
    assert reckon.json("feeds", "dismiss", "--all", "--reason", "never mind") == {"resolved": 2}
    assert differing() == ["1"]


def test_rows_that_were_archived_are_not_taken_for_deleted(reckon, shop):
    a_day_that_agrees(reckon, shop)
    shop.sql("DELETE FROM `order` WHERE id < 5")
    assert "complete_from" in reckon("feeds", "check", *THE_DAY, "--mend", "--reason", "x", status=3).stderr
    reckon("close", *THE_DAY, status=3)
    shop.configure(complete_from=DAYS[1], primary=True)
    reckon("close", *THE_DAY)


def test_a_row_that_changes_its_kind_is_not_taken_and_keeps_its_day_open(reckon, shop):
    columns = {"payment_id": "id", "merchant_ref": "order_no", "status": "state", "time": "paid_at", "kind": "via"}
    kinds = {"wechat": "PAYMENT", "back": "REFUND"}
    a_day_that_agrees(reckon, shop, columns=columns, constants={"currency": "CNY"}, kinds=kinds)
    shop.sql("UPDATE `order` SET via = 'back', `changed at` = NOW() - INTERVAL '1' MINUTE WHERE id = 1")
    assert pull(reckon)["unreadable"] == 1
    assert "another kind" in reckon("close", *THE_DAY, status=3).stderr


def test_a_row_that_an_export_brought_first_stays_for_the_feed(reckon, shop):
    shop.create()
    shop.pay([0], at=NOON)
    header = "payment_id,kind,merchant_ref,status,amount,currency,time\n"

    def export(rows):
        (reckon.folder / "export.csv").write_text(header + rows)
        return reckon.json("flows", "import", "--channel", "wechat", "export.csv", "--covers", DAYS[0])

    export(f"0,PAYMENT,M0,SUCCESS,10.00,CNY,{local_time(NOON)}\n")
    pull(reckon)
    assert (export("")["kept"], list(records(reckon))) == (1, ["0"])
