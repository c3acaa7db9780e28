"""Work files and stored rows that change while a day is run."""

import pytest

from books import Books, troubled_books
from harness import eventually

DAMAGES = {
    "altered": lambda data: data[: len(data) // 2] + bytes([data[len(data) // 2] ^ 1]) + data[len(data) // 2 + 1 :],
    "cut": lambda data: data[: len(data) * 3 // 4],
    "gone": None,
}


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_work_file_is_made_again(reckon, damage):
    books = troubled_books(clean=30_000 if damage == "cut" else 50)
    reckon.load(books)
    with reckon.holding("INSERT ON recon_task", "NEW.stage = 'import'") as reached:
        run = reckon.start_run()
        eventually(reached)
        reckon.damage_work_files(DAMAGES[damage])
    assert run.wait(120) == 0
    assert (reckon.open_findings(), len(reckon.diffs())) == (books.expected, len(books.expected))


@pytest.mark.parametrize(
    "tampering",
    [
        "DELETE FROM channel_bill_detail LIMIT 1",
        "UPDATE channel_bill_detail SET amount_minor = amount_minor + 1 LIMIT 1",
        "UPDATE channel_bill_detail SET channel_ref = 'other' LIMIT 1",
    ],
)
def test_a_statement_whose_stored_rows_are_not_its_own_does_not_count(reckon, tampering):
    reckon.load(Books(clean=10))
    with reckon.holding("INSERT ON recon_task", "NEW.stage = 'snapshot'") as reached:
        run = reckon.start_run()
        eventually(reached)
        reckon.sql(tampering)
    assert run.wait(120) == 4
    assert "are not those of its statement" in run.log.read_text()
    assert reckon.sql("SELECT counts FROM recon_batch") == [(None,)]
    assert (reckon.run()["state"], reckon.diffs()) == ("FINISHED", [])


def test_the_summary_counts_records_that_the_shards_have_not_read(reckon):
    reckon.load(Books(clean=10))
    with reckon.holding("INSERT ON recon_task", "NEW.stage = 'second_level'") as reached:
        run = reckon.start_run()
        eventually(reached)
        # A delivery that withdraws a record, but fails to note its bucket as changed.
        reckon.sql("UPDATE payment_flow_recon SET until_position = since_position + 1 LIMIT 1")
        reckon.sql("UPDATE recon_feed SET position = position + 1")
    assert run.wait(120) == 4
    assert "fails the conservation check" in run.log.read_text()
