import re
import tomllib

import pytest

import brokers
from books import DAYS, Books
from feeding import records
from servers import free_port


def checks(reckon, status):
    return {row["check"]: row for row in reckon.json("doctor", status=status)}


def results(report):
    return {name: row["result"] for name, row in report.items()}


def test_init_writes_a_configuration_that_works_and_never_overwrites(standalone):
    path = standalone.folder / "reckon.toml"
    mine = path.read_text()
    assert "exists" in standalone("init", status=2).stderr
    assert path.read_text() == mine
    assert "cannot write" in standalone("--config", "nowhere/reckon.toml", "init", status=2).stderr

    path.unlink()
    assert "reckon init" in checks(standalone, 2)["configuration"]["advice"]
    standalone("init")
    report = checks(standalone, 0)
    assert "embedded" in report["mysql"]["detail"]
    assert {name for name, result in results(report).items() if result != "OK"} == {"channels.wechat.source"}


def test_the_settings_that_init_leaves_commented_are_valid(standalone):
    path = standalone.folder / "reckon.toml"
    path.unlink()
    standalone("init")
    on_a_server = path.read_text().replace('"bills/', '"https://bills.example/')
    path.write_text(re.sub(r"^#(?=\S)", "", on_a_server, flags=re.MULTILINE))
    assert "\n[mysql]" in path.read_text()
    standalone.environment["MYSQL_PASSWORD"] = "x"
    # The channel is looked up once the whole file is read, and before anything is connected to.
    assert 'no channel "other" is configured' in standalone("status", "--channel", "other", status=2).stderr


def test_the_mapping_that_init_writes_reads_the_rows_that_it_shows(reckon):
    reckon("--config", "new.toml", "init")
    text = (reckon.folder / "new.toml").read_text()
    (reckon.folder / "shown.csv").write_text("\n".join(re.findall(r"^#   (.*)", text, re.MULTILINE)))
    reckon.configure(
        flows=tomllib.loads(re.sub(r"^#(?=\S)", "", text, flags=re.MULTILINE))["channels"]["wechat"]["flows"]
    )
    reckon("flows", "import", "--channel", "wechat", "shown.csv", "--partial")
    assert records(reckon, "merchant_ref, amount_minor") == {"17": (b"M1001", 4990)}


def test_doctor_reaches_everything_and_sends_nothing(reckon, merchant):
    reckon.environment["HOOK"] = "x"
    webhook = {"url": f"{merchant.url}/events", "secret_env": "HOOK"}
    reckon.configure({"events": {"webhook": webhook}}, repair=merchant.settings())
    Books().write_bills(reckon.folder / "bills")
    names = ["configuration", "secrets", "disk", "file_store", "mysql", "clock", "temporal", "events"]
    names += [f"channels.wechat.{part}" for part in ("source", "repair.url", "repair.query_url")]
    assert results(checks(reckon, 0)) == dict.fromkeys(names, "OK")
    assert merchant.calls == merchant.queries == merchant.events == []
    assert reckon("doctor").stdout.endswith("No check failed.\n")


def test_doctor_goes_on_after_each_failure_and_says_what_to_do(standalone):
    port = free_port()
    closed = f"http://127.0.0.1:{port}"
    (standalone.folder / "a-file").touch()
    locked = {"format": "wechat_trade", "source": closed + "/{date}", "start_date": DAYS[0]}
    standalone.configure(
        {
            "file_store": "a-file/store",
            "mysql": {"host": "127.0.0.1", "port": port},
            "temporal": {"address": f"127.0.0.1:{port}"},
            "events": {"rocketmq": {"endpoint": f"127.0.0.1:{port}", "topic": "t", "consumer_group": "g"}},
            "channels": {"locked": locked | {"fetch": {"token_env": "NOT_SET"}}},
        },
        source=closed + "/{date}?key=hush",
        repair={"url": closed + "/repairs?key=hush", "query_url": closed + "/{merchant_ref}"},
    )
    report = checks(standalone, 2)
    assert "hush" not in str(report)
    assert report.pop("configuration")["result"] == "OK"
    assert report.pop("disk")["result"] == "OK"
    assert report.pop("clock")["result"] == "SKIPPED"
    assert report.pop("channels.locked.source")["result"] == "SKIPPED"
    assert "NOT_SET" in report["secrets"]["detail"]
    assert len(report) == 8
    assert all(row["result"] == "FAILED" and row["detail"] and row["advice"] for row in report.values()), report


@pytest.mark.parametrize(
    ("seconds", "result", "words"), [(30, "WARNING", "seconds behind"), (-600, "FAILED", "seconds ahead of")]
)
def test_doctor_reports_a_clock_that_differs_from_the_databases(reckon, seconds, result, words):
    # The server runs init_connect for all but its administrators, and SET timestamp sets the time of a session.
    reckon.database.query(f"CREATE USER {reckon.name}@localhost")
    reckon.database.query(f"GRANT ALL ON {reckon.name}.* TO {reckon.name}@localhost")
    reckon.configure({"mysql": {"socket": reckon.database.socket, "user": reckon.name, "database": reckon.name}})
    reckon.database.query(f"SET GLOBAL init_connect = 'SET timestamp = UNIX_TIMESTAMP(NOW(6)) + {seconds}'")
    try:
        clock = checks(reckon, 2 if result == "FAILED" else 0)["clock"]
    finally:
        reckon.database.query("SET GLOBAL init_connect = ''")
    # The session's clock stands still, so a slow machine adds to the difference.
    found = re.search(r"(\d+) (seconds .*) the database's", clock["detail"])
    assert (clock["result"], found[2]) == (result, words) and abs(int(found[1]) - abs(seconds)) < 20
    assert "NTP" in clock["advice"]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("a." * 200_000 + "a = 1", "nested at most 32 deep"),
        ("[" + "a." * 500_000 + "a]", "nested at most 32 deep"),
        ("[channels.x.mapping]\n" + '"=,".' * 200_000 + "a = 1", "nested at most 32 deep"),
        ("x = " + ("[\n{" + "a." * 2000 + "a = ") * 100 + "1" + "}]" * 100, "nested at most 32 deep"),
        ("a." * 200_000 + "a = 1\nnot TOML", "reckon.toml:2"),
        ("x = " + "[" * 200_000, "nested"),
        ("a." * 600_000 + "a = 1", "at most 1 MiB"),
    ],
    ids=["key", "table", "quoted", "many lines", "then an error", "brackets", "large"],
)
def test_a_configuration_that_is_too_deep_or_too_large_is_refused(standalone, text, complaint):
    (standalone.folder / "reckon.toml").write_text(text)
    assert complaint in standalone("status", status=2).stderr


def test_doctor_asks_kafka_for_the_topic_and_does_not_make_it(reckon):
    with brokers.kafka() as kafka:
        reckon.configure({"events": {"kafka": {"brokers": kafka.brokers, "topic": "events"}}})
        assert "no topic events" in checks(reckon, 2)["events"]["detail"]
        kafka.create_topic("events")
        assert checks(reckon, 0)["events"]["result"] == "OK"
        assert kafka.read("events") == []
