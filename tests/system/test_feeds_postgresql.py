"""The `postgresql` feed: the cases of the `mysql` feed, and what is PostgreSQL's own."""

import contextlib
import socket
import subprocess
import threading
import uuid

import pytest

import test_feeds_mysql as shared
from books import DAY, DAYS, NOON
from changes import MAPPING, iso_time, local_time, unix_millis
from feeding import pull, records, state, unreadable
from harness import eventually
from postgres import postgres
from relay import Relay
from servers import HOST
from test_feeds_mysql import SETTLE, THE_DAY, diagnosis
from test_feeds_way_back import rebuild
from test_mysql_tls import make_certificate, signed_by


class Session:
    """Runs the shared cases' statements in psql."""

    def __init__(self, psql):
        self.psql = psql

    def execute(self, statement, arguments=None):
        statement = statement.replace("`", '"').replace("DATETIME", "timestamp")
        if arguments:
            statement %= tuple(map(literal, arguments))
        print(f"{statement};\n\\echo done", file=self.psql.stdin, flush=True)
        assert "done\n" in self.psql.stdout, "the statement failed"

    def executemany(self, insert, rows):
        head, places = insert.split("VALUES")
        self.execute(f"{head} VALUES {','.join(places % tuple(map(literal, row)) for row in rows)}")


def literal(value):
    return "'" + str(value).replace("'", "''") + "'"


class Shop(shared.Shop):
    """A database with a schema and a user of the same name. The user can only read."""

    def __init__(self, reckon, server, encoding="UTF8"):
        self.reckon, self.server, self.name = reckon, server, f"s{reckon.name[:20]}"
        server.query(f"CREATE USER {self.name}; CREATE DATABASE {self.name} TEMPLATE template0 ENCODING {encoding}")
        self.sql(f"CREATE SCHEMA {self.name}; GRANT USAGE ON SCHEMA {self.name} TO {self.name}")
        self.sql(f"ALTER DEFAULT PRIVILEGES GRANT SELECT ON TABLES TO {self.name}")

    def create(self, id_type="bigint", time_type="timestamp", **settings):
        self.sql(
            f"CREATE TABLE `order` (id {id_type} PRIMARY KEY, order_no varchar(32), state text, amount numeric(18, 4),"
            f" paid_at {time_type}, `changed at` {time_type}, via text DEFAULT 'wechat', gone boolean DEFAULT false);"
            " CREATE INDEX ON `order` (`changed at`)"
        )
        self.configure(**settings)

    def configure(self, **settings):
        super().configure(**{"type": "postgresql"} | settings)

    @contextlib.contextmanager
    def transaction(self):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
        with subprocess.Popen(self.server.client(self.name), text=True, **pipes) as psql:
            session = Session(psql)
            session.execute(f"SET TimeZone = 'Asia/Shanghai'; SET search_path = {self.name}")
            session.execute("SET client_encoding = UTF8; BEGIN")
            yield session
            session.execute("COMMIT")


@pytest.fixture(scope="module")
def server():
    """Its own ways of writing times and money are none that Reckon could read."""
    odd = ["--DateStyle=SQL,DMY", "--TimeZone=America/St_Johns", "--lc_monetary=de_DE.UTF-8"]
    with postgres(*odd, "--unix_socket_directories=.", locales=["de_DE", "ja_JP"]) as started:
        yield started


@pytest.fixture
def shop(reckon, server):
    return Shop(reckon, server)


def refusal(reckon, status=2):
    return reckon("feeds", "pull", status=status).stderr


@pytest.mark.parametrize(
    "case",
    [
        shared.test_only_writes_show_how_far_a_replica_has_come,
        shared.test_it_vouches_for_nothing_while_rows_could_hide,
        shared.test_doctor_tries_the_table,
        shared.test_the_hour_that_comes_twice_is_read_again,
        shared.test_an_unreadable_row_holds_coverage_until_it_is_mended,
        shared.check_and_mend_a_day,
        shared.test_a_row_that_cannot_be_read_or_has_another_reference_does_not_agree,
        shared.test_rows_that_were_archived_are_not_taken_for_deleted,
    ],
)
def test_as_on_mysql(reckon, shop, case):
    case(reckon, shop)


def test_a_column_without_times_is_refused_in_its_own_terms(reckon, shop):
    shared.test_wrong_columns_are_named(reckon, shop, {"changed_column": "amount"}, "a timestamp or a timestamptz")


@pytest.mark.parametrize("time_type", ["timestamp", "timestamptz"])
def test_changes_late_commits_and_equal_timestamps(reckon, shop, time_type):
    shared.follow_changes(reckon, shop, time_type)


def test_a_kill_within_one_microsecond_among_ids_that_do_not_sort_as_bytes_loses_nothing(reckon, shop):
    shop.create(id_type='text COLLATE "und-x-icu"', time_type="timestamptz")
    ids = [("a", "B", "é'", "_\\")[n % 4] + str(n) for n in range(41_000)]
    shared.kill_at_the_second_page(reckon, shop, ids, at=NOON + 0.000_001)


@pytest.mark.parametrize("id_of_others", ["NULL", "19999"])
def test_a_page_of_a_view_may_end_among_rows_whose_id_is_null_or_the_same(reckon, shop, id_of_others):
    shop.create(table="mixed", filter={"via": "wechat"})
    shop.pay(range(19_999), at=NOON)
    shop.pay([20_000], at=NOON + 1)
    shop.sql(
        f"CREATE VIEW mixed AS SELECT {id_of_others}::bigint AS id, order_no, state, amount, paid_at, `changed at`,"
        " 'alipay' AS via FROM `order` WHERE id < 5"
        " UNION ALL SELECT id, order_no, state, amount, paid_at, `changed at`, via FROM `order`"
    )
    assert (pull(reckon)["added"], unreadable(reckon)) == (20_000, [])


def test_the_types_and_names_of_a_real_table(reckon, shop):
    shop.sql(
        f"CREATE SCHEMA `Sales.EU`; GRANT USAGE ON SCHEMA `Sales.EU` TO {shop.name};"
        " CREATE TYPE stage AS ENUM ('PAID'); CREATE DOMAIN price AS money; CREATE DOMAIN moment AS timestamptz;"
        " CREATE TABLE `Sales.EU`.`Pay``ment` (id uuid PRIMARY KEY, `orderNo` char(12), `State` stage, amount price,"
        " paid_at timestamptz, `updatedAt` moment, `deleted; --` timestamptz)"
    )
    table = '"Sales.EU"."Pay""ment"'
    one, two, three = (str(uuid.UUID(int=n)) for n in (1, 2, 3))
    insert = f"INSERT INTO {table} VALUES (%s, 'M1', 'PAID', 1234567.89, %s, %s, %s)"
    shop.sql(insert, one, local_time(600.005999), local_time(600), "infinity")
    shop.sql(insert, two, local_time(600), local_time(600), local_time(600))
    shop.sql(insert, three, "infinity", local_time(600), "-infinity")
    named = {"changed_column": "updatedat", "deleted_column": "deleted; --"}
    shop.configure(
        table=table, columns=MAPPING["columns"] | {"merchant_ref": "orderNo"}, complete_from=DAYS[0], **named
    )
    pull(reckon)
    columns = "merchant_ref, status, amount_minor, occurred_ms"
    assert records(reckon, columns) == {one: (b"M1", "SUCCESS", 123456789, unix_millis(600) + 5)}
    (event,) = unreadable(reckon)
    assert event["subject"] == three and '"infinity" is not a time' in event["cause"]

    shop.sql(f"UPDATE {table} SET amount = 5")
    assert [m["payment_id"] for m in reckon.json("feeds", "check", *THE_DAY, status=3)] == [one, three]
    reckon("feeds", "check", *THE_DAY, "--mend", "--reason", "as it is")
    assert records(reckon) == {one: ("SUCCESS", 500)}


def test_money_keeps_the_decimal_places_that_it_was_written_with(reckon, shop):
    shop.sql(f"ALTER DATABASE {shop.name} SET lc_monetary = 'ja_JP.UTF-8'")
    shop.create(constants={"kind": "PAYMENT", "currency": "JPY"})
    shop.pay([1], at=0)
    shop.sql("ALTER TABLE `order` ALTER amount TYPE money USING 1200")
    pull(reckon)
    assert records(reckon) == {"1": ("SUCCESS", 1200)}


@pytest.mark.parametrize("time_type", ["integer", "text"])
def test_a_day_is_checked_by_seconds_since_the_epoch(reckon, shop, time_type):
    shop.create(time_format="epoch_seconds", complete_from=DAYS[0])
    shop.pay([1], at=NOON)
    shop.sql(f"ALTER TABLE `order` ALTER paid_at TYPE {time_type} USING {unix_millis(NOON) // 1000}")
    pull(reckon)
    assert (list(records(reckon)), reckon.json("feeds", "check", *THE_DAY)) == (["1"], [])
    shop.sql("INSERT INTO `order` (id, `changed at`) VALUES (2, %s)", local_time(NOON))
    assert [m["payment_id"] for m in reckon.json("feeds", "check", *THE_DAY, status=3)] == ["2"]


def test_a_table_is_looked_for_as_written_and_then_in_lower_case(reckon, shop):
    shop.create(table=f"{shop.name}.ORDER")
    shop.pay([1, 2], at=0)
    shop.sql("CREATE VIEW `Order` AS SELECT * FROM `order` WHERE id = 1; CREATE MATERIALIZED VIEW old AS TABLE `order`")
    assert pull(reckon)["added"] == 2
    shop.configure(table="Order", complete_from=DAYS[0])
    assert [m["payment_id"] for m in reckon.json("feeds", "check", *THE_DAY, status=3)] == ["2"]
    for settings, complaint in [
        ({"table": "order; DROP TABLE x"}, "there is no table or view order; DROP TABLE x"),
        ({"table": "old"}, "materialized view"),
        ({"changed_column": "amount"}, "is numeric, and must be a"),
        ({"type": "postgres"}, "postgresql"),
    ]:
        shop.configure(**settings)
        assert complaint in refusal(reckon)


@pytest.mark.parametrize(
    ("encoding", "written", "expected"),
    [("EUC_CN", "'订单'", "订单"), ("LATIN1", "'café'", "café"), ("SQL_ASCII", "E'caf\\xe9'", None)],
)
def test_a_database_that_is_not_utf8(reckon, server, encoding, written, expected):
    shop = Shop(reckon, server, encoding)
    shop.create()
    shop.pay([1, 2], at=0)
    shop.change(2, f"order_no = {written}", at=0)
    assert pull(reckon)["unreadable"] == (0 if expected else 1)
    assert records(reckon, "merchant_ref") == {"1": b"M0"} | ({"2": expected.encode()} if expected else {})


@pytest.mark.parametrize("endless", ["infinity", "-infinity"])
def test_an_endless_time_of_change_holds_coverage_back(reckon, shop, endless):
    shop.create(time_type="timestamptz")
    shop.pay([1, 2], at=600)
    shop.sql("UPDATE `order` SET `changed at` = %s WHERE id = 2", endless)
    assert "no changed at" in pull(reckon)["problem"]
    assert state(reckon)["complete_until"] is None
    shop.change(2, "state = 'PAID'", at=NOON)
    assert (pull(reckon)["problem"], sorted(records(reckon))) == ("", ["1", "2"])
    assert state(reckon)["complete_from"] == iso_time(600)


def test_rows_that_a_policy_could_hide_stop_the_feed(reckon, shop):
    shop.create()
    shop.pay([1, 2], at=0)
    shop.sql("ALTER TABLE `order` ENABLE ROW LEVEL SECURITY; CREATE POLICY few ON `order` USING (id = 1)")
    assert "BYPASSRLS" in refusal(reckon)
    assert (records(reckon), diagnosis(reckon)[0]) == ({}, "FAILED")
    shop.sql(f"ALTER USER {shop.name} BYPASSRLS")
    assert pull(reckon)["added"] == 2


def test_it_cannot_write_even_as_a_user_who_may(reckon, shop):
    shop.create(user="postgres", table=f"{shop.name}.counted")
    shop.pay([1], at=0)
    shop.sql("CREATE SEQUENCE looks; CREATE VIEW counted AS SELECT * FROM `order` WHERE nextval('looks') > 0")
    assert "read-only transaction" in refusal(reckon, status=4)


def test_a_standby_that_has_stopped_vouches_only_for_what_it_holds(reckon, shop):
    shop.create()
    shop.pay([1], at=0)
    shop.pay([2], at=NOON)
    with postgres(standby_of=shop.server) as standby:
        standby.query("SELECT pg_wal_replay_pause()")
        eventually(lambda: standby.query("SELECT pg_get_wal_replay_pause_state()") == "paused\n", "the pause")
        shop.pay([3], at=DAY)
        shop.configure(port=standby.port, primary=True)
        assert "is a replica" in pull(reckon)["problem"]
        assert (sorted(records(reckon)), state(reckon)["complete_until"]) == (["1", "2"], iso_time(NOON - SETTLE))
        standby.query("SELECT pg_wal_replay_resume()")
        eventually(lambda: pull(reckon)["added"] == 1, "the standby to catch up")
        assert state(reckon)["complete_until"] == iso_time(DAY - SETTLE)


def test_a_table_that_a_subscription_fills_is_no_primary(reckon, shop):
    shop.create(primary=True)
    shop.pay([1], at=NOON)
    shop.sql("CREATE PUBLICATION orders FOR TABLE `order`")
    publisher = f"host={HOST} port={shop.server.port} user=postgres dbname={shop.name}"
    stopped = "create_slot = false, enabled = false"
    shop.sql(f"CREATE SUBSCRIPTION copy CONNECTION %s PUBLICATION orders WITH ({stopped})", publisher)
    assert "is a replica" in pull(reckon)["problem"]


def test_a_socket_is_named_by_its_folder(reckon, shop):
    shop.create(socket=shop.server.process.folder / "data", host="127.0.0.2")
    shop.pay([1], at=0)
    assert pull(reckon)["added"] == 1


def test_a_rebuild_reads_the_kept_rows_and_a_rewind_the_table(reckon, shop):
    shop.create(timezone="UTC")
    shop.sql("ALTER TABLE `order` ADD paid numeric DEFAULT 7")
    shop.pay([1], at=600)
    shop.pay([2], at=NOON)
    pull(reckon)
    shop.configure()
    rebuild(reckon)
    assert records(reckon, "occurred_ms") == {"1": unix_millis(600), "2": unix_millis(NOON)}
    pull(reckon)
    shop.configure(columns=MAPPING["columns"] | {"amount": "paid"})
    assert "the column paid was not kept" in rebuild(reckon)
    reckon("feeds", "rewind", "--channel", "wechat", "--feed", "shop", "--reason", "a new column")
    pull(reckon)
    assert records(reckon, "amount_minor") == {"1": 700, "2": 700}


def test_a_worker_goes_on_after_its_connection_was_ended(reckon, shop):
    shop.create()
    shop.pay([1], at=0)
    reckon.serve("worker")
    eventually(lambda: records(reckon), "the first row")
    shop.sql(f"SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE usename = '{shop.name}'")
    shop.pay([2], at=NOON)
    eventually(lambda: len(records(reckon)) == 2, "the second row")


def test_a_stop_does_not_wait_for_a_silent_server(reckon, shop):
    asked = threading.Event()
    with Relay(shop.server.port, lambda _, data: asked.set if b"FETCH FIRST" in data else None) as relay:
        shop.create(port=relay.port)
        worker = reckon.serve("worker")
        eventually(asked.is_set, "the query")
        worker.terminate()
        assert worker.wait(60) == 0


def test_a_login_that_gets_no_answer_is_given_up(reckon, shop):
    with socket.create_server((HOST, 0)) as silent:
        shop.create(port=silent.getsockname()[1])
        assert "has not answered for 15 seconds" in refusal(reckon, status=4)


def test_only_the_settings_say_how_to_log_in_and_the_password_is_never_shown(reckon):
    password = "it's a \\ secret host=x"
    with postgres(files={"pg_hba.conf": "host all postgres all trust\nhost all all all scram-sha-256\n"}) as server:
        shop = Shop(reckon, server)
        shop.sql(f"ALTER USER {shop.name} PASSWORD %s", password)
        shop.create()
        shop.pay([1], at=0)
        passfile = reckon.folder / ".pgpass"
        passfile.touch(0o600)
        passfile.write_text("*:*:*:*:" + password.replace("\\", "\\\\"))
        reckon.environment |= {"HOME": str(reckon.folder), "PGPASSFILE": str(passfile), "PGPASSWORD": password}
        reckon.environment |= dict.fromkeys(["PGSERVICE", "PGOPTIONS", "PGTZ", "PGDATESTYLE", "PGSSLMODE"], "wrong")
        assert "no password supplied" in refusal(reckon)

        reckon.environment["OTHER"] = "another secret"
        shop.configure(password_env="OTHER")
        said = refusal(reckon) + state(reckon)["problem"] + diagnosis(reckon)[1]
        assert said.count("authentication failed") == 3 and "secret" not in said
        shop.configure(password_env="PGPASSWORD")
        assert pull(reckon)["added"] == 1


def test_tls_is_verified_and_never_dropped(reckon, shop, tmp_path):
    authority = make_certificate(tmp_path, "authority", HOST)
    shop.create(ca_file=authority)
    assert "does not support SSL" in refusal(reckon, status=4)

    def serving(certificate):
        files = {"server.crt": certificate.read_text(), "server.key": certificate.with_suffix(".key").read_text()}
        return postgres("--ssl=on", files=files)

    with serving(authority) as server:
        shop = Shop(reckon, server)
        shop.create(tls=True)
        assert "certificate verify failed" in refusal(reckon, status=4)
        shop.configure(ca_file=authority)
        assert pull(reckon)["problem"] == ""
    with serving(signed_by(authority, "instance")) as server:
        shop = Shop(reckon, server)
        shop.create(ca_file=authority)
        assert "verify_host_name = false" in refusal(reckon, status=4)
        shop.configure(ca_file=make_certificate(tmp_path, "other", HOST), verify_host_name=False)
        assert "certificate verify failed" in refusal(reckon, status=4)
        shop.configure(ca_file=authority, verify_host_name=False)
        assert pull(reckon)["problem"] == ""
