"""Orders and refunds that come from two tables, whose ids overlap."""

import pytest

from books import DAYS, Books
from test_undo import imports, undo

REFUNDS = {
    "columns": {"payment_id": "id", "merchant_ref": "refund_no", "time": "refunded_at"},
    "constants": {"kind": "REFUND", "status": "SUCCESS", "currency": "CNY"},
}


@pytest.fixture
def orders(reckon):
    """The orders 1 to 6 are imported, and the bill has two refunds more."""
    books = Books(clean=6)
    reckon.configure(exports={"refunds": REFUNDS})
    reckon.import_flows(books)
    books.bill("R1", 100, order_ref="OK0")
    books.bill("R2", 101, order_ref="OK1")
    books.write_bills(reckon.folder / "bills")
    return books


def import_refunds(reckon, *rows, how=("--covers", DAYS[0]), status=0):
    lines = ["id,refund_no,amount,refunded_at", *(f"{row},{DAYS[0]} 12:00:00" for row in rows)]
    (reckon.folder / "refunds.csv").write_text("\n".join(lines))
    command = ("flows", "import", "--channel", "wechat", "refunds.csv", "--export", "refunds", *how)
    return reckon.json(*command) if status == 0 else reckon(*command, status=status).stderr


def test_a_day_is_complete_only_once_each_export_covers_it(reckon, orders):
    assert "by exports.refunds" in reckon("run", "--channel", "wechat", "--date", DAYS[0]).stderr
    assert (reckon.open_findings(), reckon.status()["suspended"]) == ([], 2)
    assert import_refunds(reckon, "1,R1,1.00")["added"] == 1
    assert reckon.open_findings() == [("CHANNEL_ONLY", "REFUND", "R2")]


def test_each_export_withdraws_and_guards_only_its_own_records(reckon, orders):
    import_refunds(reckon, "1,R1,1.00", "2,R2,1.02")
    reckon.run()
    assert [record["payment_id"] for record in reckon.diff("R2")["records"] if record["side"] == "internal"] == ["2"]
    orders.booked[5].fen += 1
    assert [reckon.import_flows(orders)[count] for count in ("updated", "withdrawn", "kept")] == [1, 0, 0]

    assert "would take away 2 of the 2 records" in import_refunds(reckon, status=3)
    assert import_refunds(reckon, "2,R2,1.01")["withdrawn"] == 1
    assert [(n["note"], n["payment_id"]) for n in reckon.json("flows", "notes", "--channel", "wechat")] == [
        ("WITHDRAWN", "1")
    ]
    assert reckon.open_findings() == [("AMOUNT_MISMATCH", "PAYMENT", "OK5"), ("CHANNEL_ONLY", "REFUND", "R1")]


def test_an_export_is_undone_and_rebuilt_under_its_own_ids(reckon, orders):
    import_refunds(reckon, "1,R1,100", "2,R2,101")
    wrong = import_refunds(reckon, "1,R1,7", how=["--partial"])["import_id"]
    import_refunds(reckon, "2,R2,101", "3,R3,5", how=["--partial"])
    reckon.run()
    undo(reckon, wrong)
    reckon.configure(exports={"refunds": REFUNDS | {"units": "minor"}})
    reckon("channel", "rebuild", "--channel", "wechat", "--reason", "the wrong units")
    assert reckon.open_findings() == [("INTERNAL_ONLY", "REFUND", "R3")]
    assert [i["source"] for i in imports(reckon, "EXPORT")] == [None, "refunds"]
    reckon.configure()
    assert "no table [channels.wechat.exports.refunds]" in import_refunds(reckon, status=2)
