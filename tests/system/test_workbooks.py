"""A statement that is a table gives the same records as a workbook."""

import csv
import datetime
import io
import re

import openpyxl
import pytest

from feeding import records
from statement_files import FIXTURE_DAY, Channel, fixture, put

TABULAR = [
    "adyen_settlement",
    "alipay_account",
    "alipay_trade",
    "paypal_activity",
    "paypal_stl",
    "stripe_itemized",
    "wechat_fundflow",
    "wechat_trade",
]


def typed(text):
    """What a spreadsheet makes of a cell of CSV."""
    if re.fullmatch(r"-?(0|[1-9][\d,]{0,9})(\.\d+)?", text):
        return float(text.replace(",", ""))
    for pattern, part in (("%Y-%m-%d %H:%M:%S", None), ("%m/%d/%Y", "date"), ("%H:%M:%S", "time")):
        try:
            time = datetime.datetime.strptime(text, pattern)
        except ValueError:
            continue
        return getattr(time, part)() if part else time
    return text or None


def rows_of(format_name):
    text = fixture(format_name).decode("gbk" if format_name.startswith("alipay") else "utf-8-sig")
    return [[typed(cell) for cell in row] for row in csv.reader(io.StringIO(text))]


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.active.append(["Notes for finance"])
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    packed = io.BytesIO()
    book.save(packed)
    return packed.getvalue()


def parse(standalone, content, *options, status=0):
    put(standalone.folder / "statement", content)
    return standalone("parse", "statement", "--records", "--output", "csv", *options, status=status)


@pytest.mark.parametrize("format_name", TABULAR)
def test_a_workbook_is_recognised_and_read_like_the_text(standalone, format_name):
    expected = parse(standalone, fixture(format_name)).stdout
    assert len(expected.splitlines()) > 3
    assert parse(standalone, workbook(Report=rows_of(format_name))).stdout == expected


def test_a_title_and_a_margin_do_not_matter_and_a_row_keeps_its_number(standalone):
    rows = [["Settlement details"], [], *([None, *row] for row in rows_of("stripe_itemized"))]
    rows[3][-1] = 'Two lines,\nand a "quote"'
    listed = list(csv.DictReader(io.StringIO(parse(standalone, workbook(Report=rows)).stdout)))
    assert [(r["line"], r["amount_minor"]) for r in listed[:2]] == [("4", "10000"), ("5", "1500")]


def test_a_version_at_midnight_is_a_time_like_the_others(reckon):
    midnight = datetime.datetime(2026, 3, 2)
    before = midnight - datetime.timedelta(hours=1)
    header = ["payment_id", "kind", "merchant_ref", "status", "amount", "currency", "time", "version"]
    rows = [["1", "PAYMENT", "M1", "SUCCESS", amount, "CNY", before, at] for amount, at in ((2, midnight), (1, before))]
    put(reckon.folder / "flows.xlsx", workbook(Orders=[header, *rows]))
    reckon("flows", "import", "--channel", "wechat", "flows.xlsx", "--partial")
    assert records(reckon, "merchant_ref, amount_minor") == {"1": (b"M1", 200)}


def test_an_id_that_became_a_number_is_refused(standalone):
    rows = rows_of("adyen_settlement")
    rows[1][rows[0].index("Psp Reference")] = 8816178952380553.0
    refusal = parse(standalone, workbook(Report=rows), status=3).stderr
    assert 'line 2: a spreadsheet turned the id "8.81617895238055E+15" into a number' in refusal


def test_two_sheets_of_records_need_a_choice(standalone):
    rows = rows_of("stripe_itemized")
    content = workbook(July=rows, August=rows[:2])
    assert '"July" and "August" both hold records' in parse(standalone, content, status=3).stderr
    Channel(standalone, "stripe_itemized", source="{date}.xlsx", mapping={"sheet": "August"})
    assert len(parse(standalone, content, "--channel", "shop").stdout.splitlines()) == 2


def test_a_difference_shows_the_row_of_a_workbook(reckon):
    put(reckon.folder / f"{FIXTURE_DAY}.xlsx", workbook(Report=rows_of("stripe_itemized")[:2]))
    channel = Channel(reckon, "stripe_itemized", source="{date}.xlsx")
    channel.book(f"PAYMENT,M1,ch_1,99.00,USD,{FIXTURE_DAY} 09:00:00")
    channel.run()
    [difference] = channel.diffs()
    sources = reckon.json("diffs", "show", difference["id"])["sources"]
    assert sources[0]["raw_line"].startswith("txn_1,2026-08-18 09:00:00,usd,100,3.2,96.8,charge,")
