"""Mappings as they are written in the configuration, for files and for feeds."""

from pathlib import Path

import pytest

from books import DAYS, NOON, Books
from changes import MAPPING, local_time, text_row
from feeding import pull, records
from test_feeds_mysql import Shop
from test_feeds_way_back import amounts, rebuild, send, serve_with

EXAMPLES = Path(__file__).parents[2] / "examples" / "mappings"
ALL_CHANNELS = {
    "filter": {"via": ["wechat", 7]},
    "timezone": "UTC",
    "columns": {
        "payment_id": "id",
        "merchant_ref": {"column": "order_no", "pattern": r"^(.*?)(?:-\d+)?$"},
        "fee": {"sum": ["fee_a", "fee_b"]},
        "time": ["paid_at", "created_at"],
        "version": "updated_at",
    },
    "constants": {"currency": "CNY"},
    "kinds": {"1": {"positive": "PAYMENT", "negative": "REFUND"}},
    "statuses": {"0": "INIT", "1": "SUCCESS"},
}
HEADER = "id,via,order_no,kind,status,amount,fee_a,fee_b,created_at,paid_at,updated_at"
AT = f"{DAYS[0]} 02:00:00"


def import_rows(reckon, *rows, day=0, options=(), status=0):
    (reckon.folder / "all.csv").write_text("\n".join([HEADER, *rows]))
    command = ("flows", "import", "--channel", "wechat", "all.csv", "--covers", DAYS[day], *options)
    return reckon.json(*command) if status == 0 else reckon(*command, status=status).stderr


def paid(number, via="wechat"):
    return f"{number},{via},M{number},1,1,1.00,,,{AT},{AT},{AT}"


def test_an_export_of_all_channels_with_two_versions_in_one_second(reckon):
    reckon.configure(flows=ALL_CHANNELS)
    result = import_rows(
        reckon,
        f"1,wechat,M1-1,1,0,9.00,,,{AT},0000-00-00 00:00:00,{AT}",
        f"1,WeChat,M1-2,1,1,9.00,0.05,0.01,{AT},{AT},{AT}",
        f"2,7,R2,1,1,-4.00,,,{AT},NULL,{AT}",
        paid(3, via="card"),
        "Total,,,,,15.00,0.05,0.01,,,",
    )
    assert (result["added"], result["filtered"]) == (2, 1)
    assert records(reckon, "merchant_ref, amount_minor, fee_minor") == {"1": (b"M1", 900, 6), "2": (b"R2", 400, None)}


def test_line_items_under_one_id_are_refused_unless_the_later_row_is_said_to_count(reckon):
    reckon.configure(flows=ALL_CHANNELS)
    for version in ("", AT):
        items = [f"1,wechat,M1,1,1,{amount},,,{AT},{AT},{version}" for amount in ("20.00", "30.00")]
        for options in ((), ("--dry-run",)):
            said = import_rows(reckon, items[0], paid(2), items[1], options=options, status=3)
            assert all(text in said for text in ("line 4: payment_id 1 is settled with 30.00", "line 2", "line item"))
    assert amounts(reckon) == {}
    Books().write_bills(reckon.folder / "bills")
    bill = min((reckon.folder / "bills").iterdir())
    compared = reckon("diff", "--channel", "wechat", "--statement", bill, "--internal", "all.csv", status=3)
    assert "line 4: payment_id 1 is settled with 30.00" in compared.stderr

    import_rows(reckon, *items, paid(2), paid(2), options=["--replace"])
    assert amounts(reckon) == {"1": 3000, "2": 100}
    # A rebuild reads the file again, and does not ask a second time.
    reckon.configure(flows=ALL_CHANNELS | {"units": "minor"})
    reckon("channel", "rebuild", "--channel", "wechat", "--reason", "the amounts are cents")
    assert amounts(reckon) == {"1": 30, "2": 1}


def test_rows_that_repeat_an_order_or_change_it_later_are_no_line_items(reckon):
    reckon.configure(flows=ALL_CHANNELS)
    import_rows(reckon, paid(1), paid(1), paid(2), f"2,wechat,M2,1,1,5.00,,,{AT},{AT},{DAYS[0]} 03:00:00")
    assert amounts(reckon) == {"1": 100, "2": 500}


def test_a_filter_that_passes_nothing_is_trusted_only_once_it_has_found_records(reckon):
    reckon.configure(flows=ALL_CHANNELS)
    for options in ((), ("--dry-run",)):
        assert 'via has "wx", not "wechat" or "7"' in import_rows(reckon, paid(1, "wx"), options=options, status=3)
    assert import_rows(reckon, paid(1, "card"), day=2, options=["--replace"])["filtered"] == 1
    import_rows(reckon, paid(1))
    assert import_rows(reckon, paid(2, "card"), day=1)["filtered"] == 1

    reckon.configure(flows=ALL_CHANNELS | {"timezone": "Asia/Tokyo"})
    reckon.serve("worker")
    rebuild(reckon)
    assert amounts(reckon) == {"1": 100}


def test_a_feed_keeps_the_order_of_its_versions_when_their_zone_is_corrected(reckon):
    columns = MAPPING["columns"] | {"time": ["paid_at", "made_at"], "version": "changed_at"}

    def row(number, amount, changed):
        return text_row(number, amount, paid_at=None, made_at=local_time(600), changed_at=local_time(changed))

    post = serve_with(reckon, columns=columns, timezone="UTC")
    send(post, row(1, "1.00", 700), row(1, "2.00", 700), row(1, "3.00", 650), row(2, "1.00", 700))
    send(post, deletions=[{"id": 2}])
    assert amounts(reckon) == {"1": 200}

    for zone, amount, changed in (("America/Lima", 4, 710), ("Asia/Shanghai", 5, 720)):
        post = serve_with(reckon, columns=columns, timezone=zone)
        rebuild(reckon)
        send(post, row(1, f"{amount}.00", changed), row(1, "9.00", changed - 1))
        assert amounts(reckon) == {"1": amount * 100}


def test_a_table_with_a_fallback_time_and_a_time_as_its_version(reckon):
    shop = Shop(reckon)
    shop.create(columns=MAPPING["columns"] | {"time": ["paid_at", "changed at"], "version": "changed at"})
    shop.sql("ALTER TABLE `order` MODIFY paid_at DATETIME NULL")
    shop.pay([1, 2], at=NOON, state="WAITING")
    shop.change(1, "paid_at = NULL", at=NOON)
    assert pull(reckon)["added"] == 2
    shop.change(2, "state = 'PAID', amount = 3", at=NOON)
    pull(reckon)
    assert amounts(reckon) == {"1": 1000, "2": 300}


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"flows": {"columns": {"time": []}}}, "columns.time is wrong: it needs at least one column"),
        ({"flows": {"columns": {"time": {"sum": ["a", "b"]}}}}, "only amounts can be summed"),
        ({"flows": {"columns": {"order_ref": {"column": "a", "pattern": "("}}}}, "is not one of RE2's"),
        ({"flows": {"columns": {"order_ref": {"pattern": "a"}}}}, "needs either column or sum"),
        ({"flows": {"columns": {"amount": "a", "debit": "b"}}}, "either an amount, or debit and credit"),
        ({"flows": {"kinds": {"T": {"positive": "PAYMENT"}}}}, "kinds.T.negative is required"),
        ({"flows": {"filter": {"via": []}}}, "needs at least one value"),
        ({"flows": {"columns": {"amount": "?"}}}, 'flows.columns.amount is "?", a question that is still to be'),
        ({"flows": {"units": "?"}}, 'flows.units is "?", a question'),
        ({"flows": {"signed_amounts": "?"}}, 'flows.signed_amounts is "?", a question'),
        ({"format": "stripe_itemized", "mapping": {"columns": {"channel_ref": ["a", "b"]}}}, "a list, sum or pattern"),
        ({"feeds": {"f": {"type": "http", "token_env": "T", "columns": {"payment_id": ["a", "b"]}}}}, "one column"),
    ],
)
def test_a_mapping_that_makes_no_sense_is_refused(reckon, settings, message):
    reckon.configure(**settings)
    assert message in reckon("parse", "any.csv", "--channel", "wechat", status=2).stderr


@pytest.mark.parametrize(
    ("name", "filtered", "settled"),
    [
        (
            "checkout_settlement_breakdown",
            None,
            [
                ("09:15:30", "PAYMENT", "A1", 12050, "GBP"),
                ("11:00:00", "PAYMENT", "A2", 4000, "EUR"),
                ("15:00:00", "REFUND", "R1", 2000, "GBP"),
                ("16:30:00", "CHARGEBACK", "Z9", 1500, "GBP"),
            ],
        ),
        (
            "adyen_payment_accounting",
            4,
            [
                ("09:17:00", "PAYMENT", "A1", 12050, "EUR"),
                ("11:00:00", "PAYMENT", "A3", 4000, "JPY"),
                ("15:00:00", "REFUND", "R1", 2000, "EUR"),
            ],
        ),
    ],
)
def test_the_example_mappings_read_their_reports_and_match_our_records(reckon, name, filtered, settled):
    report = EXAMPLES / f"{name}.csv"
    how = ("--config", EXAMPLES / f"{name}.toml", "--channel", name.split("_")[0])
    assert reckon.json("parse", report, *how).get("filtered") == filtered
    read = [r for r in reckon.json("parse", report, *how, "--records") if r["status"] == "SUCCESS"]
    assert [(r["time"][11:19], r["kind"], r["merchant_ref"], r["amount_minor"], r["currency"]) for r in read] == settled

    ours = ["payment_id,status,time,kind,merchant_ref,amount_minor,currency"]
    ours += [f"{n},SUCCESS,2026-08-18 {','.join(map(str, record))}" for n, record in enumerate(settled)]
    (reckon.folder / "ours.csv").write_text("\n".join(ours))
    assert reckon.json("diff", "--statement", report, "--internal", "ours.csv", *how) == []
