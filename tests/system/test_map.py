"""`reckon map`: what it proposes must read the file, and what it cannot know must be asked."""

import subprocess
import tomllib

import pytest

from books import Books
from harness import PROGRAM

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


def test_diff_points_to_map_if_the_columns_are_not_reckons(standalone):
    Books().write_bills(standalone.folder / "bills")
    (standalone.folder / "file.csv").write_text(SHOP)
    bill = min((standalone.folder / "bills").iterdir())
    refused = standalone("diff", "--statement", bill, "--internal", "file.csv", status=3)
    assert "line 1: no column payment_id" in refused.stderr and "`reckon map FILE --channel NAME`" in refused.stderr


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
    (standalone.folder / "latin.csv").write_text("order_id,name\nA1,Müller\n", encoding="latin-1")
    assert "line 2" in standalone("map", "latin.csv", status=3).stderr


def mapping_of(proposal):
    table = tomllib.loads(proposal["mapping"])
    while "columns" not in table:
        (table,) = table.values()
    return table


def asked(proposal):
    return [question["setting"] for question in proposal["undecided"]]


@pytest.mark.parametrize(
    "text",
    [
        "id,order_id,refund_id,charge_id,amount,currency,created_at\n1,A1,re_1,ch_1,30.00,EUR,2026-08-18 12:00\n",
        "退款单号,订单号,订单金额(元),退款金额(元),支付时间,退款时间\n"
        "R1,A1,100.00,30.00,2026-08-10 12:00,2026-08-18 12:00\n",
        "Order Number,Refund ID,Order Total,Refund Amount,Currency,Order Date,Refund Date\n"
        "A1,re_1,100.00,30.00,EUR,2026-08-10 12:00,2026-08-18 12:00\n",
    ],
)
def test_a_file_of_refunds_gives_the_refunds_own_number_amount_and_time(standalone, text):
    proposal = propose(standalone, text, "--export", "refunds")
    (refund,) = proposal["preview"]
    assert asked(proposal) == []
    assert (refund["kind"], refund["amount_minor"], refund["time"][:10]) == ("REFUND", 3000, "2026-08-18")
    assert (refund["merchant_ref"] or refund["channel_ref"]) in ("re_1", "R1")


@pytest.mark.parametrize(
    ("name", "value"),
    [("Stripe Refund ID", "re_3Qa1"), ("Gateway Refund ID", "8XY"), ("Refund Reference", "re_1"), ("Token", "re_1")],
)
def test_the_providers_number_of_a_refund_wins_over_the_shops(standalone, name, value):
    standalone.configure(format="stripe_itemized")
    text = f"Refund ID,Order Number,Refund Date,{name},Refund Amount,Currency\n1,1001,2026-08-18,{value},-24.99,GBP\n"
    proposal = propose(standalone, text, "--channel", "wechat", "--export", "refunds")
    (refund,) = proposal["preview"]
    assert (asked(proposal), refund["payment_id"], refund["channel_ref"]) == ([], "1", value)


def test_a_file_of_refunds_with_only_the_orders_figures_is_asked_about(standalone):
    text = "refund_no,order_total,currency,order_date\nR1,100.00,EUR,2026-08-10\n"
    assert asked(propose(standalone, text)) == ["columns.amount", "columns.time"]


@pytest.mark.parametrize("placeholder", ["0", "NULL", "-", "NaT"])
def test_an_unpaid_order_does_not_hide_the_time_of_payment(standalone, placeholder):
    text = "id,order_no,amount,currency,status,created_at,paid_at\n1,A1,4.90,EUR,paid,2026-08-15,2026-08-18\n"
    proposal = propose(standalone, text + f"2,A2,1.90,EUR,unpaid,2026-08-17,{placeholder}\n")
    assert [record["time"][:10] for record in proposal["preview"]] == ["2026-08-18", "2026-08-17"]


def test_a_time_of_day_in_a_column_of_its_own_is_kept(standalone):
    proposal = propose(standalone, "Order,Order Date,Order Time,Total,Currency\nA1,08/18/2026,9:12 PM,4.90,USD\n")
    assert proposal["preview"][0]["time"].startswith("2026-08-18T21:12")


@pytest.mark.parametrize(
    ("methods", "proposed"),
    [
        (["paypal"], ["paypal"]),
        (["ppcp-gateway", "stripe"], ["ppcp-gateway"]),
        (["stripe"], "?"),
        (["paypal", "card"], "?"),
    ],
)
def test_a_filter_is_always_proposed_and_a_doubtful_one_is_asked(standalone, methods, proposed):
    rows = "".join(f"A{n},4.90,EUR,2026-08-18,{method}\n" for n, method in enumerate(methods))
    proposal = propose(standalone, "order_no,amount,currency,date,gateway\n" + rows, "--channel", "paypal")
    assert mapping_of(proposal)["filter"] == {"gateway": proposed}


@pytest.mark.parametrize(
    ("name", "other", "proposed"),
    [
        ("Payment Method Title", "PayPal", ["Credit Card (Stripe)"]),
        ("Payment Method Title", "Gift card", "?"),
        ("Paid with", "PayPal", ["Credit Card (Stripe)"]),
        ("Comment", "", None),
    ],
)
def test_the_way_to_pay_is_found_by_its_title_or_its_values(standalone, name, other, proposed):
    rows = f"A1,4.90,EUR,2026-08-18,Credit Card (Stripe)\nA2,9.00,EUR,2026-08-18,{other}\n"
    proposal = propose(standalone, f"order_no,amount,currency,date,{name}\n{rows}", "--channel", "stripe")
    assert mapping_of(proposal).get("filter", {}).get(name) == proposed


def test_further_line_items_of_an_order_are_filtered(standalone):
    header, first, *_ = SHOP.splitlines()
    proposal = propose(
        standalone, f"{header}\n{first}\n#1001,,,,,,2026-08-18 09:12:04 +0200,,,\n", "--channel", "stripe"
    )
    assert (read(proposal), proposal["filtered"]) == ([("#1001", "PAYMENT", "SUCCESS", 4990, "EUR")], 1)


def test_the_reference_that_the_channel_matches_on_is_found_or_asked(standalone):
    standalone.configure(format="stripe_itemized")
    text = "order_id,amount,currency,date,{}\nA1,4.90,EUR,2026-08-18,ch_1\n"
    assert (
        propose(standalone, text.format("stripe_charge_id"), "--channel", "wechat")["preview"][0]["channel_ref"]
        == "ch_1"
    )
    assert asked(propose(standalone, text.format("token"), "--channel", "wechat")) == ["columns.channel_ref"]


@pytest.mark.parametrize(("money_in", "money_out"), [("Credit", "Debit"), ("CR", "DR"), ("H", "S"), ("贷", "借")])
def test_a_banks_debits_are_not_money_in(standalone, money_in, money_out):
    rows = f"2026-08-20,STRIPE,12.50,EUR,{money_in}\n2026-08-19,RENT,8.00,EUR,{money_out}\n"
    proposal = propose(standalone, "Date,Description,Amount,Currency,Flag\n" + rows, "--bank", "main")
    assert [row[1] for row in read(proposal)] == ["PAYMENT", "PAYOUT"]


def test_a_banks_file_without_signs_is_asked_about_and_one_with_states_counts_only_bookings(standalone):
    header = "Date,Description,Amount,Currency,State\n"
    assert asked(propose(standalone, header + "2026-08-20,A,1.00,EUR,COMPLETED\n", "--bank", "main")) == [
        "columns.kind"
    ]
    rows = "2026-08-20,A,1.00,EUR,COMPLETED\n2026-08-20,B,-2.00,EUR,REVERTED\n2026-08-20,C,3.00,EUR,PENDING\n"
    proposal = propose(standalone, header + rows, "--bank", "main")
    assert ([row[3] for row in read(proposal)], proposal["filtered"]) == ([100], 2)


def test_it_is_not_appended_where_it_would_break_the_configuration(standalone):
    (standalone.folder / "file.csv").write_text(CHINESE)
    configuration = standalone.folder / "reckon.toml"
    configuration.write_text('data_dir = "d"\n[channels.wechat]\nformat = "wechat_trade"\nstart_date = 2026-08-01\n')

    def append(channel):
        with configuration.open("a") as end:
            command = [PROGRAM, "map", "file.csv", "--channel", channel]
            return subprocess.run(command, cwd=standalone.folder, stdout=end, check=False).returncode

    assert (append("stripe"), append("wechat"), append("wechat")) == (2, 0, 2)
    assert list(tomllib.loads(configuration.read_text())["channels"]) == ["wechat"]
