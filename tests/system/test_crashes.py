"""Workers are killed or frozen while a statement of theirs waits inside its transaction."""

import contextlib
import signal
from concurrent.futures import ThreadPoolExecutor

from books import DAYS, troubled_books
from harness import Reckon, eventually, findings

STAGES = ["probe", "download", "parse", "import", "snapshot", "match", "second_level", "repair", "summary"]


def finishing(reckon, stage):
    return reckon.holding("UPDATE ON recon_task", f"NEW.stage = '{stage}' AND NEW.state = 'SUCCEEDED'")


def assert_sound(reckon, books):
    assert findings(reckon.diffs()) == books.expected
    assert reckon.sql("SELECT COUNT(*) FROM channel_bill_detail") == [(len(books.billed),)]
    assert len(reckon.json("events")) == len(books.expected)


def test_a_kill_in_each_stage_changes_no_result(reckon, tmp_path_factory):
    books = troubled_books()
    reckon.load(books)
    undisturbed = reckon.run()

    def crash_in(stage, deployment):
        deployment.load(books)
        with finishing(deployment, stage) as reached:
            worker = deployment.serve("worker")
            follower = deployment.start_run(0, "--no-worker")
            eventually(reached, stage)
            worker.kill()
            worker.wait()
        deployment.serve("worker")
        assert follower.wait(200) == 0
        assert_sound(deployment, books)
        day = deployment.status()
        assert {key: day[key] for key in undisturbed} == undisturbed
        assert max(task["attempts"] for task in day["stages"] if task["stage"] == stage) >= 2

    # Each waits some seconds for Temporal to miss the worker, so they run side by side.
    with contextlib.ExitStack() as stack, ThreadPoolExecutor(len(STAGES)) as pool:
        deployments = [
            stack.enter_context(Reckon(tmp_path_factory.mktemp(s), reckon.database, reckon.temporal)) for s in STAGES
        ]
        list(pool.map(crash_in, STAGES, deployments))


def test_an_import_killed_halfway_goes_on_from_its_stored_rows(reckon):
    books = troubled_books(clean=50_000)
    reckon.load(books)
    with reckon.holding("INSERT ON channel_bill_detail", "NEW.row_no = 45000") as reached:
        first = reckon.start_run()
        eventually(reached)
        eventually(lambda: reckon.sql("SELECT COUNT(*) FROM channel_bill_detail")[0][0] > 0)
        first.kill()
    assert reckon.status()["totals"] == []
    reckon.run()
    assert_sound(reckon, books)


def test_a_frozen_worker_that_wakes_beside_its_successor_is_fenced_off(reckon):
    books = troubled_books()
    reckon.load(books)
    with reckon.holding("INSERT ON recon_task", "NEW.stage = 'second_level'") as reached:
        frozen = reckon.serve("worker", "--verbose")
        follower = reckon.start_run(0, "--no-worker")
        eventually(reached)
        frozen.send_signal(signal.SIGSTOP)
    reckon.serve("worker")
    assert follower.wait(200) == 0
    before = reckon.status()

    frozen.send_signal(signal.SIGCONT)
    frozen.terminate()
    assert frozen.wait(120) == 0
    assert reckon.status() == before
    assert_sound(reckon, books)


def test_a_kill_during_an_import_of_records_leaves_nothing(reckon):
    books = troubled_books()
    books.write_flows(reckon.folder / "flows.csv")
    reckon.diffs()
    with reckon.holding("INSERT ON recon_feed_coverage", "TRUE") as reached:
        importer = reckon.start("flows", "import", "--channel", "wechat", "flows.csv", "--covers", DAYS[0])
        eventually(reached)
        importer.kill()
    assert reckon.load(books)["added"] == len(books.booked)
    reckon.run()
    assert_sound(reckon, books)
