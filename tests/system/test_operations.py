import datetime
import json
import zoneinfo

import pytest

from books import DAYS, Books, troubled_books
from harness import Reckon, eventually
from servers import free_port

DAY_0 = ["--channel", "wechat", "--date", DAYS[0]]


def attempts(reckon):
    return {(task["stage"], task["shard"]): task["attempts"] for task in reckon.status()["stages"]}


def scheduled_activities(reckon):
    shown = reckon.temporal_cli("workflow", "show", "--workflow-id", f"recon/wechat/{DAYS[0]}", "--output", "json")
    events = [event.get("activityTaskScheduledEventAttributes") for event in json.loads(shown)["events"]]
    return [event["activityId"] for event in events if event and not event["activityId"].isdigit()]


def states(reckon, first, last):
    days = reckon.json("status", "--channel", "wechat", "--from", first, "--to", last)
    return {day["date"]: day["state"] for day in days}


def test_retry_runs_the_failed_shard_and_the_later_stages_alone(reckon):
    books = troubled_books()
    reckon.load(books)
    # A currency that no reader would let through makes the shard of this row fail for good.
    reckon.sql("UPDATE payment_flow_recon SET currency = 'ZZZ' WHERE merchant_ref = 'OK7'")
    ((shard,),) = reckon.sql("SELECT CRC32('OK7') >> 30")
    assert "ZZZ" in reckon.run(status=3).stderr
    failed = reckon.status()
    assert [(task["stage"], task["shard"]) for task in failed["stages"] if task["state"] != "SUCCEEDED"] == [
        ("match", shard)
    ]
    before = attempts(reckon)

    reckon.sql("UPDATE payment_flow_recon SET currency = 'CNY' WHERE currency = 'ZZZ'")
    reckon("retry", *DAY_0)
    later = ["second_level", "repair", "summary"]
    assert scheduled_activities(reckon) == [f"match-{shard}", *later]
    assert attempts(reckon) == before | {("match", shard): 2} | {(stage, None): 1 for stage in later}
    assert reckon.open_findings() == books.expected


def test_retry_of_a_named_stage_or_shard_changes_no_result(reckon):
    reckon.load(troubled_books())
    first, differences = reckon.run(), reckon.diffs()
    retried = reckon("retry", *DAY_0, "--shard", 2, "--output", "json")
    assert json.loads(retried.stdout) == first
    assert "1 of 4 shards; the rest ran earlier" in retried.stderr
    assert scheduled_activities(reckon) == ["match-2", "second_level", "repair", "summary"]
    assert reckon.json("retry", *DAY_0, "--stage", "repair") == first
    assert scheduled_activities(reckon) == ["repair", "summary"]
    assert reckon.json("retry", *DAY_0, "--stage", "download") == first
    assert reckon.diffs() == differences
    assert "has no shard 4; its shards are 0 to 3" in reckon("retry", *DAY_0, "--shard", 4, status=2).stderr
    assert "stage parse has no shards" in reckon("retry", *DAY_0, "--stage", "parse", "--shard", 0, status=2).stderr
    assert "never been run" in reckon("retry", "--channel", "wechat", "--date", DAYS[1], status=2).stderr


def test_a_passing_fault_shows_its_error_and_next_try(reckon):
    reckon.load(Books(clean=5))
    reckon.sql(
        "CREATE TRIGGER refuse BEFORE INSERT ON recon_batch_total FOR EACH ROW"
        " SIGNAL SQLSTATE '45000' SET MESSAGE_TEXT = 'disk full'"
    )
    run = reckon.start_run()
    (task,) = eventually(lambda: [task for task in reckon.status()["stages"] if task["state"] == "RETRYING"])
    assert (task["stage"], task["detail"], bool(task["next_try_at"])) == ("parse", "MySQL: disk full", True)
    reckon.sql("DROP TRIGGER refuse")
    assert run.wait(120) == 0


def test_cancel_ends_a_waiting_run_and_a_second_run_joins_the_first(reckon):
    waiting = reckon.start_run()
    eventually(lambda: "waiting" in waiting.log.read_text())
    assert "goes on waiting" in reckon.run(0, "--wait", "0s", status=4).stderr
    assert reckon.json("cancel", *DAY_0)["outcome"] == "cancelled"
    assert waiting.wait(120) == 4
    assert [reckon.status()[key] for key in ("state", "remark")] == ["FAILED", "cancelled"]
    assert "is not running" in reckon("cancel", *DAY_0, status=2).stderr


def test_an_empty_day_is_told_apart_from_a_late_bill(reckon):
    books = Books(days=3)
    books.book("on-the-empty-day")
    reckon.load(books)
    for missing in (0, 2):
        (reckon.folder / "bills" / f"{DAYS[missing]}.csv").unlink()
    reckon.run(0, "--empty", "the shop was closed")
    reckon.run(1)
    reckon.run(2, "--wait", "0s", status=4)

    month = reckon.json("status", "--month", "2026-03")
    assert [day["state"] for day in month] == ["WAIT_MANUAL_REVIEW", "FINISHED", "FAILED", *["NOT_RUN"] * 28]
    assert [day["remark"].partition(":")[0] for day in month[:3]] == [
        "empty day",
        "empty day",
        "gave up waiting for the statement",
    ]
    assert reckon.open_findings() == [("INTERNAL_ONLY", "PAYMENT", "on-the-empty-day")]


def test_a_backfill_killed_halfway_ends_like_single_runs(reckon, tmp_path_factory):
    books = troubled_books(days=30, clean=5)
    backfill = ["backfill", "--channel", "wechat", "--from", DAYS[0], "--to", DAYS[29]]
    reckon.configure(shards=1)
    reckon.load(books)
    with reckon.holding("UPDATE ON recon_batch", f"NEW.recon_date >= '{DAYS[15]}' AND NEW.counts = 1") as reached:
        first = reckon.start(*backfill)
        eventually(reached)
        first.kill()
    assert 10 < list(states(reckon, DAYS[0], DAYS[29]).values()).count("NOT_RUN") < 15
    resumed = reckon(*backfill, "--output", "json")
    assert "under way" in resumed.stderr
    assert reckon.open_findings() == books.expected

    with Reckon(tmp_path_factory.mktemp("single"), reckon.database, reckon.temporal) as single:
        single.configure(shards=1)
        single.load(books)
        for day in range(30):
            single.run(day)
        assert single.json("status", *backfill[1:]) == json.loads(resumed.stdout)
        assert single.open_findings() == books.expected


def test_a_backfill_passes_bad_days_and_repairs_only_when_told(reckon, merchant):
    books = Books(days=3)
    books.bill("lost")
    other = {"format": "wechat_trade", "source": "bills/{date}.csv", "start_date": DAYS[0], "shards": 1}
    reckon.configure({"channels": {"other": other}}, repair=merchant.settings())
    merchant.learn(books)
    reckon.load(books)
    (reckon.folder / "bills" / f"{DAYS[1]}.csv").write_text("damaged")
    backfill = ["backfill", "--channel", "wechat,other", "--from", DAYS[0], "--to", DAYS[2]]

    done = reckon(*backfill, "--output", "json", status=4)
    assert "2 of 6 days failed" in done.stderr
    assert [day["state"] for day in json.loads(done.stdout)][:3] == ["WAIT_MANUAL_REVIEW", "FAILED", "FINISHED"]
    reckon.load(books)
    reckon("retry", "--channel", "wechat", "--date", DAYS[1])
    reckon(*backfill)
    assert merchant.queries == []
    reckon(*backfill, "--repair")
    assert merchant.applied == [("RECORD_PAYMENT", "lost")]


def test_a_waiting_backfill_starves_nobody_and_can_be_cancelled(reckon):
    books = Books(days=11)
    reckon.load(books)
    for day in range(10):
        (reckon.folder / "bills" / f"{DAYS[day]}.csv").unlink()
    days = ["--channel", "wechat", "--from", DAYS[0], "--to", DAYS[9]]
    backfill = reckon.start("backfill", *days, "--wait", "1h", "--parallel", 3)
    eventually(lambda: list(states(reckon, DAYS[0], DAYS[9]).values()).count("BILL_DOWNLOADING") == 3)
    assert reckon.run(10, "--no-worker")["state"] == "FINISHED"

    reckon.serve("worker")
    reckon("cancel", *days)
    assert backfill.wait(120) == 4
    eventually(lambda: list(states(reckon, DAYS[0], DAYS[9]).values()) == ["FAILED"] * 3 + ["NOT_RUN"] * 7)


def test_a_schedule_fires_and_reconciles_yesterday_in_the_channels_zone(reckon):
    now = datetime.datetime.now(datetime.UTC)
    # A zone whose date is not UTC's.
    zone = zoneinfo.ZoneInfo("Pacific/Kiritimati" if now.hour >= 11 else "Etc/GMT+12")
    fires = (now + datetime.timedelta(seconds=75)).astimezone(zone)
    yesterday = str(fires.date() - datetime.timedelta(1))
    (reckon.folder / "bills").mkdir()
    (reckon.folder / "bills" / f"{yesterday}.csv").write_text(Books().bill_text(0))
    reckon.configure(timezone=zone.key, run_at=f"{fires:%H:%M}", start_date="2020-01-01")
    reckon.serve("up", "--listen", f"127.0.0.1:{free_port()}")

    (schedule,) = reckon.json("schedules")
    assert (schedule["next_run"], schedule["next_date"]) == (
        fires.replace(second=0, microsecond=0).isoformat(),
        yesterday,
    )
    eventually(lambda: reckon.sql("SELECT 1 FROM recon_batch WHERE state = 'FINISHED'"), "the schedule")
    assert [str(date) for (date,) in reckon.sql("SELECT recon_date FROM recon_batch")] == [yesterday]


@pytest.mark.parametrize("run_at", ["00:30", "02:30"])
def test_missed_days_each_get_their_date_across_daylight_saving(reckon, run_at):
    """Berlin's clocks skip 02:30 on 29 March 2026."""
    reckon.configure(timezone="Europe/Berlin", run_at=run_at, start_date="2026-03-27", shards=1)
    Books(days=31).write_bills(reckon.folder / "bills")
    (reckon.folder / "bills" / "2026-03-28.csv").unlink()
    reckon("schedules", "sync")
    reckon.serve("worker")
    manual = reckon.start("run", "--channel", "wechat", "--date", "2026-03-28", "--no-worker")
    eventually(lambda: "waiting" in manual.log.read_text())

    missed = [
        "--start-time",
        "2026-03-26T12:00:00Z",
        "--end-time",
        "2026-03-31T12:00:00Z",
        "--overlap-policy",
        "BufferAll",
    ]
    reckon.temporal_cli("schedule", "backfill", "--schedule-id", "reckon/daily/wechat", *missed)
    expected = {
        "2026-03-27": "FINISHED",
        "2026-03-28": "BILL_DOWNLOADING",
        "2026-03-29": "FINISHED",
        "2026-03-30": "FINISHED",
        "2026-03-31": "NOT_RUN",
    }
    eventually(lambda: states(reckon, "2026-03-20", "2026-03-31") == expected)
    assert reckon.sql("SELECT COUNT(*) FROM recon_batch") == [(4,)]
    assert manual.poll() is None


def test_schedules_follow_the_configuration_and_stay_paused(reckon):
    assert reckon.json("schedules") == []
    assert "T10:30:00+08:00" in reckon.json("schedules", "sync")[0]["next_run"]
    reckon("schedules", "pause", "--channel", "wechat", "--reason", "migration")
    reckon.configure(run_at="11:05")
    reckon("schedules", "sync")
    eventually(
        lambda: (
            [(s["paused"], s["note"], s["next_run"]) for s in reckon.json("schedules")] == [(True, "migration", None)]
        )
    )
    reckon("schedules", "resume", "--channel", "wechat")
    eventually(lambda: "T11:05:00+08:00" in (reckon.json("schedules")[0]["next_run"] or ""))
    reckon.configure(run_at="never")
    assert reckon.json("schedules", "sync") == []


def test_each_queue_can_have_a_worker_of_its_own(reckon):
    books = troubled_books()
    reckon.load(books)
    for queue in ("ingest", "match"):
        reckon.serve("worker", "--queues", queue)
    run = reckon.start_run(0, "--no-worker")
    eventually(lambda: reckon.status()["state"] == "AUTO_REPAIRING")
    assert {d["status"] for d in reckon.diffs()} == {"INIT"}
    reckon.serve("worker", "--queues", "repair")
    assert run.wait(120) == 0
    assert reckon.open_findings() == books.expected


def test_a_program_older_than_its_schema_refuses_to_start(reckon):
    reckon.diffs()
    reckon.sql("INSERT INTO recon_schema (version) VALUES (999)")
    assert "schema version 999" in reckon("diffs", "--channel", "wechat", status=2).stderr
