"""Temporal loses its data, or is used behind Reckon's back. MySQL is the record."""

import datetime
import json
import shutil

import pytest

import servers
from books import DAYS, NOON, Books, troubled_books
from harness import Reckon, eventually

THE_DAY = ("--channel", "wechat", "--date", DAYS[0])
RUN_ID = ("--workflow-id", f"recon/wechat/{DAYS[0]}")


def lost_order(reckon, merchant, days=1, **settings):
    books = Books(days)
    for day in range(days):
        books.bill(f"lost{day}", at=day * 2 * NOON + NOON)
    merchant.learn(books)
    reckon.configure(repair=merchant.settings(), **settings)
    reckon.import_flows(books)
    return books


def states(reckon):
    return [state for (state,) in reckon.sql("SELECT state FROM recon_batch ORDER BY recon_date, revision")]


def start_in_temporal(reckon, workflow, request, workflow_id=RUN_ID[1]):
    options = ("--type", workflow, "--task-queue", "reckon-workflows", "--workflow-id", workflow_id)
    reckon.temporal_cli("workflow", "start", *options, "--input", json.dumps({"channel": "wechat"} | request))


def test_a_running_worker_brings_back_all_that_temporal_lost(tmp_path, mariadb, merchant):
    with servers.temporal() as temporal, Reckon(tmp_path, mariadb, temporal) as reckon:
        paused = {"format": "wechat_trade", "source": "none/{date}.csv", "start_date": DAYS[0]}
        books = lost_order(reckon, merchant, days=5, top={"channels": {"paused": paused}})
        books.write_bills(reckon.folder / "all")
        shutil.copytree(reckon.folder / "all", reckon.folder / "bills", ignore=shutil.ignore_patterns("*-0[23].*"))
        merchant.before_applying = lambda request: (503, "")
        reckon("schedules", "sync")
        reckon("schedules", "pause", "--channel", "paused", "--reason", "moving house")
        worker = reckon.serve("worker")
        reckon.run(0, "--no-worker")
        followers = [reckon.start_run(1, "--no-worker", "--no-repair")]
        rest = ("--from", DAYS[2], "--to", DAYS[4], "--parallel", 1, "--wait", "1h", "--repair", "--no-worker")
        followers.append(reckon.start("backfill", "--channel", "wechat", *rest))
        eventually(lambda: states(reckon)[1:] == ["BILL_DOWNLOADING"] * 2)
        for process in followers:
            process.kill()

        temporal.process.kill()
        merchant.before_applying = lambda request: None
        books.write_bills(reckon.folder / "bills")
        temporal.process.start()
        eventually(lambda: len(merchant.applied) == 4 and states(reckon) == ["WAIT_MANUAL_REVIEW"] * 5)
        assert reckon.diff("lost1")["note"] == "the day was run without repairs"
        assert [(s["channel"], s["paused"], s["note"]) for s in reckon.json("schedules")] == [
            ("paused", True, "moving house"),
            ("wechat", False, ""),
        ]
        assert worker.poll() is None


def test_doctor_names_a_lost_schedule_and_a_worker_runs_the_days_that_it_missed(reckon):
    reckon.configure(run_at="00:00", timezone="UTC", bill_wait="0s")
    reckon("schedules", "sync")
    reckon.sql("UPDATE recon_schedule SET active_since = CURDATE() - INTERVAL 36 HOUR")
    reckon.temporal_cli("schedule", "delete", "--schedule-id", "reckon/daily/wechat")
    assert "the schedule reckon/daily/wechat" in reckon("doctor", status=2).stdout
    ((today,),) = reckon.sql("SELECT UTC_DATE()")

    reckon.serve("worker")
    eventually(lambda: len(states(reckon)) == 2)
    missed = [(today - datetime.timedelta(days), 1) for days in (2, 1)]
    assert reckon.sql("SELECT recon_date, repairs_allowed FROM recon_batch ORDER BY 1") == missed
    reckon("doctor")


@pytest.mark.parametrize("workflow", ["ReconcileDay", "Backfill", "LaunchDay"])
def test_a_workflows_input_allows_no_repair(reckon, merchant, workflow):
    lost_order(reckon, merchant, bill_wait="0s").write_bills(reckon.folder / "bills")
    reckon.serve("worker")
    request = {"date": DAYS[0], "from": DAYS[0], "to": DAYS[0], "channels": ["wechat"], "parallel": 1, "repair": True}
    start_in_temporal(reckon, workflow, request, RUN_ID[1] if workflow == "ReconcileDay" else "stray")
    eventually(lambda: states(reckon) in (["WAIT_MANUAL_REVIEW"], ["FAILED"]))
    assert (reckon.sql("SELECT repairs_allowed FROM recon_batch"), merchant.calls) == ([(0,)], [])


def test_a_workflows_input_neither_declares_a_day_empty_nor_turns_repairs_on_again(reckon, merchant):
    books = lost_order(reckon, merchant)
    reckon.serve("worker")
    start_in_temporal(reckon, "ReconcileDay", {"date": DAYS[0], "empty_day": True, "wait_ms": 0})
    eventually(lambda: states(reckon) == ["FAILED"])

    books.write_bills(reckon.folder / "bills")
    reckon.run(0, "--no-repair")
    start_in_temporal(reckon, "ReconcileDay", {"date": DAYS[0]})
    reckon.temporal_cli("workflow", "result", *RUN_ID)
    assert merchant.calls == []


def reset(reckon, *to):
    reckon.temporal_cli("workflow", "reset", *RUN_ID, "--reason", "trying", *to)
    return json.loads(reckon.temporal_cli("workflow", "result", *RUN_ID, "--output", "json"))["status"]


def test_a_reset_to_any_point_of_a_finished_run_changes_nothing(reckon):
    books = troubled_books()
    reckon.configure(shards=1)
    reckon.load(books)
    reckon.serve("worker")
    day = reckon.run(0, "--no-worker")
    history = json.loads(reckon.temporal_cli("workflow", "show", *RUN_ID, "--output", "json"))["events"]
    first_run = history[0]["workflowExecutionStartedEventAttributes"]["originalExecutionRunId"]
    points = [event["eventId"] for event in history if event["eventType"] == "EVENT_TYPE_WORKFLOW_TASK_COMPLETED"]
    assert len(points) > 10
    for point in points:
        assert reset(reckon, "--run-id", first_run, "--event-id", point) == "COMPLETED", point
        assert {key: reckon.status()[key] for key in day} == day, point
    assert reckon.open_findings() == books.expected


def test_a_reset_of_a_cancelled_run_repairs_nothing(reckon, merchant):
    books = lost_order(reckon, merchant)
    reckon.serve("worker")
    reckon.serve("run", *THE_DAY, "--no-worker", until="waiting")
    reckon("cancel", *THE_DAY, "--no-worker")
    books.write_bills(reckon.folder / "bills")
    reckon.temporal_cli("workflow", "reset", *RUN_ID, "--reason", "r", "--type", "FirstWorkflowTask")
    eventually(lambda: states(reckon) == ["WAIT_MANUAL_REVIEW"])
    assert merchant.calls == []


def test_a_terminated_run_shows_as_failed(reckon):
    reckon.serve("worker")
    reckon.serve("run", *THE_DAY, "--no-worker", until="waiting")
    reckon.temporal_cli("workflow", "terminate", *RUN_ID)
    eventually(lambda: states(reckon) == ["FAILED"])
    assert "ended in Temporal" in str(reckon.status())


@pytest.mark.parametrize("again", ["reset", "late reset", "start", "start unopened"])
def test_a_terminated_run_counts_as_cancelled_though_no_worker_saw_it_end(reckon, merchant, again):
    books = lost_order(reckon, merchant)
    if again == "start unopened":
        follower = reckon.serve("run", *THE_DAY, "--no-worker", until=RUN_ID[1])
    else:
        follower = reckon.serve("run", *THE_DAY, until="waiting")
    follower.terminate()
    follower.wait()
    reckon.temporal_cli("workflow", "terminate", *RUN_ID)
    books.write_bills(reckon.folder / "bills")
    if "reset" in again:
        point = "LastWorkflowTask" if again == "late reset" else "FirstWorkflowTask"
        reckon.temporal_cli("workflow", "reset", *RUN_ID, "--reason", "r", "--type", point)
    elif "start" in again:
        start_in_temporal(reckon, "ReconcileDay", {"date": DAYS[0]})
    # It joins the run if there is one. Unlike `worker`, it does not look for runs that have ended.
    reckon("run", *THE_DAY)
    assert (merchant.calls, reckon.diff("lost0")["note"]) == ([], "the day was run without repairs")
    reckon("retry" if again == "reset" else "run", *THE_DAY)
    assert merchant.applied == [("RECORD_PAYMENT", "lost0")]


def test_a_terminated_backfill_that_is_reset_repairs_nothing(reckon, merchant):
    books = lost_order(reckon, merchant, days=2)
    days = ("--channel", "wechat", "--from", DAYS[0], "--to", DAYS[1], "--repair", "--parallel", 1, "--wait", "1h")
    follower = reckon.start("backfill", *days)
    eventually(lambda: states(reckon) == ["BILL_DOWNLOADING"])
    follower.terminate()
    follower.wait()
    workflow = ("--workflow-id", f"backfill/wechat/{DAYS[0]}..{DAYS[1]}")
    reckon.temporal_cli("workflow", "terminate", *workflow)
    reckon.temporal_cli("workflow", "reset", *workflow, "--reason", "r", "--type", "FirstWorkflowTask")
    books.write_bills(reckon.folder / "bills")
    reckon.serve("worker")
    eventually(lambda: states(reckon)[1:] == ["WAIT_MANUAL_REVIEW"])
    assert merchant.calls == []


@pytest.fixture
def losing(tmp_path, mariadb):
    """A deployment with a Temporal server of its own."""
    with servers.temporal() as temporal, Reckon(tmp_path, mariadb, temporal) as reckon:
        yield reckon


def lose_temporal(reckon):
    reckon.temporal.process.kill()
    reckon.temporal.process.start()


def test_cancel_and_pause_act_on_work_that_temporal_has_lost(losing, merchant):
    reckon = losing
    books = lost_order(reckon, merchant, days=5)
    days = ("--channel", "wechat", "--from", DAYS[1], "--to", DAYS[4])
    reckon("schedules", "sync")
    followers = [reckon.start_run(), reckon.start("backfill", *days, "--repair", "--wait", "1h", "--parallel", 2)]
    eventually(lambda: states(reckon) == ["BILL_DOWNLOADING"] * 3)
    for follower in followers:
        follower.kill()
    lose_temporal(reckon)

    assert f"the rest of backfill/wechat/{DAYS[1]}..{DAYS[4]}" in reckon("doctor", status=2).stdout
    assert "lost in Temporal" in reckon.json("schedules")[0]["note"]
    assert "will run it" in reckon("cancel", "--channel", "wechat", "--date", DAYS[4], status=2).stderr
    assert [reckon.json("cancel", *what)["outcome"] for what in (THE_DAY, days)] == ["cancelled"] * 2
    assert reckon.json("schedules", "pause", "--channel", "wechat", "--reason", "audit")[0]["paused"]
    assert "is not running" in reckon("cancel", *days, status=2).stderr

    books.write_bills(reckon.folder / "bills")
    reckon.serve("worker")
    eventually(lambda: reckon("doctor", status=None).returncode == 0, "the schedule")
    assert [(s["paused"], s["note"]) for s in reckon.json("schedules")] == [(True, "audit")]
    assert (states(reckon), merchant.calls) == (["FAILED"] * 3, [])


def test_the_waiting_days_of_a_restored_backfill_are_cancelled_by_its_range(losing, merchant):
    reckon = losing
    books = lost_order(reckon, merchant, days=4)
    books.write_bills(reckon.folder / "all")
    shutil.copytree(reckon.folder / "all", reckon.folder / "bills", ignore=shutil.ignore_patterns("*-0[12].*"))
    days = ("--channel", "wechat", "--from", DAYS[0], "--to", DAYS[3])
    reckon.serve("worker")
    follower = reckon.start("backfill", *days, "--repair", "--wait", "1h", "--parallel", 2, "--no-worker")
    eventually(lambda: states(reckon) == ["BILL_DOWNLOADING"] * 2)
    lose_temporal(reckon)
    follower.kill()
    eventually(lambda: reckon.json("backfills")[0]["ended_at"], "the end of the rest")

    assert reckon.json("cancel", *days, "--no-worker")["outcome"] == "cancelled"
    eventually(lambda: reckon.temporal_cli("workflow", "list").count("Canceled") == 2)
    assert states(reckon) == ["FAILED"] * 2 + ["WAIT_MANUAL_REVIEW"] * 2
    assert reckon.sql("SELECT repairs_allowed FROM recon_day ORDER BY recon_date") == [(0,), (0,), (1,), (1,)]


@pytest.mark.parametrize("word", ["none", "no-repair", "cancel"])
def test_a_schedule_repairs_a_day_unless_a_person_has_withheld_that(reckon, merchant, word):
    books = lost_order(reckon, merchant, run_at="10:00")
    reckon("schedules", "sync")
    reckon.sql("UPDATE recon_schedule SET active_since = %s", DAYS[0])
    reckon.serve("worker")
    if word == "cancel":
        reckon.serve("run", *THE_DAY, "--no-worker", until="waiting")
        reckon("cancel", *THE_DAY, "--no-worker")
    books.write_bills(reckon.folder / "bills")
    if word == "no-repair":
        reckon.run(0, "--no-repair", "--no-worker")
    span = ("--start-time", f"{DAYS[1]}T00:00:00Z", "--end-time", f"{DAYS[1]}T23:00:00Z")
    reckon.temporal_cli("schedule", "backfill", "--schedule-id", "reckon/daily/wechat", *span)
    launch = "WorkflowType = 'LaunchDay' AND ExecutionStatus = 'Completed'"
    eventually(lambda: "launch/wechat" in reckon.temporal_cli("workflow", "list", "--query", launch))
    reckon.temporal_cli("workflow", "result", *RUN_ID)
    assert (states(reckon), len(merchant.calls)) == (["WAIT_MANUAL_REVIEW"], int(word == "none"))
    reckon.run(0, "--no-worker", *(["--repair"] if word == "no-repair" else []))
    assert merchant.applied == [("RECORD_PAYMENT", "lost0")]


def test_a_long_wait_goes_on_in_a_fresh_history_and_keeps_its_deadline(tmp_path, mariadb):
    with (
        servers.temporal(settings=["limit.historyCount.suggestContinueAsNew=25"]) as temporal,
        Reckon(tmp_path, mariadb, temporal) as reckon,
    ):
        books = troubled_books()
        reckon.configure(bill_wait="8s", feed_wait="5s")

        def fresh_histories():
            return reckon.temporal_cli("workflow", "list").count("ContinuedAsNew")

        assert "gave up waiting" in reckon.run(status=4).stderr
        for_the_bill = eventually(fresh_histories)
        books.write_bills(reckon.folder / "bills")
        assert reckon.run()["suspended"] > 50
        eventually(lambda: fresh_histories() > for_the_bill)
