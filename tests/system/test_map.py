"""`reckon map`: what it proposes must read the file, and what it cannot know must be asked."""

import tomllib

import pytest

from books import Books

SHOP = """\
Name,Financial Status,Paid at,Currency,Subtotal,Total,Created at,Payment Method,Payment Reference,Id
#1001,paid,2026-08-18 09:12:41 +0200,EUR,40.00,49.90,2026-08-18 09:12:04 +0200,Stripe,ch_1,5501
#1002,pending,,EUR,10.00,12.00,2026-08-18 10:00:00 +0200,Stripe,ch_2,5502
#1003,paid,2026-08-18 11:00:00 +0200,EUR,5.00,6.00,2026-08-18 11:00:00 +0200,PayPal,7AB,5503
"""
CHINESE = """\
订单导出
订单号,支付渠道,实付金额(元),支付状态,下单时间,支付时间
A1,微信,"1,200.50",已支付,2026/8/18 9:00,2026/8/18 9:01
A2,支付宝,3.00,已支付,2026/8/18 9:05,2026/8/18 9:06
A3,微信,8.00,已取消,2026/8/18 10:00,
"""
TABLE = """\
id\tout_trade_no\ttype\tamount_cents\tccy\tstate\tpay_time
1\tM1\tsale\t1050\tusd\tsucceeded\t1787033100000
2\tR1\trefund\t50\tusd\tsucceeded\t1787033200000
"""
BANK = """\
Booking Date;Payee;Description;Paid out;Paid in;Currency
18/08/2026;Stripe;PAYOUT po_1;;1.200,50;EUR
19/08/2026;Bank;Charges;4,90;;EUR
"""


def propose(standalone, text, *options, encoding="utf-8"):
    (standalone.folder / "file.csv").write_text(text, encoding=encoding)
    return standalone.json("map", "file.csv", *options)


def read(proposal):
    assert (proposal["undecided"], proposal["refusal"]) == ([], None)
    return [(r["merchant_ref"], r["kind"], r["status"], r["amount_minor"], r["currency"]) for r in proposal["preview"]]


def test_a_shop_export_of_several_channels(standalone):
    proposal = propose(standalone, SHOP, "--channel", "stripe")
    assert read(proposal) == [("#1001", "PAYMENT", "SUCCESS", 4990, "EUR"), ("#1002", "PAYMENT", "INIT", 1200, "EUR")]
    assert (proposal["records"], proposal["filtered"]) == (2, 1)
    columns = tomllib.loads(proposal["mapping"])["channels"]["stripe"]["flows"]["columns"]
    assert (columns["payment_id"], columns["time"]) == ("Id", ["Paid at", "Created at"])


@pytest.mark.parametrize(("encoding", "options"), [("utf-8-sig", []), ("gbk", ["--encoding", "GBK"])])
def test_what_it_prints_for_a_chinese_export_is_a_configuration_that_imports(reckon, encoding, options):
    proposal = propose(reckon, CHINESE, "--channel", "wechat", *options, encoding=encoding)
    assert read(proposal) == [("A1", "PAYMENT", "SUCCESS", 120050, "CNY"), ("A3", "PAYMENT", "CLOSED", 800, "CNY")]
    printed = reckon("map", "file.csv", "--channel", "wechat", *options).stdout
    reckon.configure(flows=tomllib.loads(printed)["channels"]["wechat"]["flows"])
    result = reckon.json("flows", "import", "--channel", "wechat", "file.csv", "--partial")
    assert (result["added"], result["filtered"]) == (2, 1)


def test_a_dump_of_a_table_in_cents_and_milliseconds(standalone):
    proposal = propose(standalone, TABLE)
    assert read(proposal) == [("M1", "PAYMENT", "SUCCESS", 1050, "USD"), ("R1", "REFUND", "SUCCESS", 50, "USD")]
    assert proposal["preview"][0]["time"].startswith("2026-08-18T06:05:00")


def test_a_bank_file_with_money_in_and_out(standalone):
    proposal = propose(standalone, BANK, "--bank", "main")
    assert [row[3] for row in read(proposal)] == [120050, 490]
    mapping = tomllib.loads(proposal["mapping"])["banks"]["main"]["mapping"]
    assert (mapping["columns"]["debit"], mapping["columns"]["party"]) == ("Paid out", "Payee")


@pytest.mark.parametrize(
    ("header", "row", "setting"),
    [
        ("order_id,amount,currency,date", "A1,1050,EUR,2026-08-18", "units"),
        ("order_id,amount,currency,date", 'A1,"1,050",EUR,2026-08-18', "decimal_mark"),
        ("order_id,amount,currency,date", "A1,10.50,EUR,03/04/2026", "time_format"),
        ("order_id,amount,date", "A1,$10.50,2026-08-18", "constants.currency"),
        ("order_id,amount,currency,date,status", "A1,10.50,EUR,2026-08-18,2", 'statuses."2"'),
        ("order_id,a,b,currency,date", "A1,10.50,9.50,EUR,2026-08-18", "columns.amount"),
    ],
)
def test_what_reads_two_ways_is_asked_and_no_import_takes_it_unanswered(standalone, header, row, setting):
    proposal = propose(standalone, f"{header}\n{row}\n", "--channel", "wechat")
    assert [question["setting"] for question in proposal["undecided"]] == [setting]
    Books().write_bills(standalone.folder / "bills")
    standalone.configure(flows=tomllib.loads(proposal["mapping"])["channels"]["wechat"]["flows"])
    bill = min((standalone.folder / "bills").iterdir())
    refused = standalone("diff", "--channel", "wechat", "--statement", bill, "--internal", "file.csv", status=None)
    assert refused.returncode in (2, 3) and ("?" in refused.stderr or setting in refused.stderr)


def test_a_header_stays_text_in_the_mapping(standalone):
    name = 'x"\n[mysql]\nhost = "a'
    quoted = name.replace('"', '""')
    proposal = propose(standalone, f'order_id,"{quoted}",currency,date\nA1,10.50,EUR,2026-08-18\n')
    assert list(tomllib.loads(proposal["mapping"])) == ["channels"]


def test_a_statement_of_a_known_format_and_a_file_without_rows_are_refused(standalone):
    Books().write_bills(standalone.folder / "bills")
    assert '"wechat_trade"' in standalone("map", min((standalone.folder / "bills").iterdir()), status=3).stderr
    (standalone.folder / "empty.csv").write_text("order_id,amount,date\n")
    assert "no rows" in standalone("map", "empty.csv", status=3).stderr
