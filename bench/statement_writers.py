"""Writes a day's payments as a statement of each format."""

import io
import zipfile
from collections.abc import Callable, Iterable
from dataclasses import dataclass

DAY = "2026-08-18"
# With their decimal places.
CURRENCIES = dict.fromkeys(["USD", "EUR", "GBP", "CNY", "CAD", "AUD", "CHF", "SEK", "PLN", "BRL", "MXN"], 2) | {
    "JPY": 0
}


def _decimal(minor: int, places: int = 2) -> str:
    return f"{minor // 10**places}.{minor % 10**places:0{places}}" if places else str(minor)


@dataclass(frozen=True, slots=True)
class Payment:
    order: str
    trade: str
    minor: int
    currency: str
    clock: str

    @property
    def amount(self) -> str:
        return _decimal(self.minor, CURRENCIES[self.currency])

    @property
    def grouped_amount(self) -> str:
        whole, point, fraction = self.amount.partition(".")
        return f"{int(whole):,}{point}{fraction}"


def _total(payments: list[Payment]) -> int:
    return sum(p.minor for p in payments)


def _text(head: str, rows: Iterable[str], foot: str = "", encoding: str = "utf-8") -> bytes:
    return f"{head}{''.join(rows)}{foot}".encode(encoding)


def alipay(payments: list[Payment]) -> bytes:
    head = (
        "#支付宝业务明细查询\r\n#账号：[20880000000000010156]\r\n"
        "支付宝交易号,商户订单号,业务类型,商品名称,创建时间,完成时间,门店编号,门店名称,对方账户,订单金额（元）,商家实收（元）,"
        "支付宝红包（元）,集分宝（元）,支付宝优惠（元）,商家优惠（元）,退款批次号/请求号,服务费（元）,分润（元）,备注\r\n"
    )
    rows = (
        f"{p.trade}\t,{p.order}\t,交易\t,大杯乌龙茶饮,{DAY} {p.clock},{DAY} {p.clock},\t,人民路店\t,*明(138****00)\t,"
        f"{p.amount},{p.amount},0.00,0.00,0.00,0.00,\t,0.00,0.00,\r\n"
        for p in payments
    )
    foot = f"#交易合计：{len(payments)}笔，商家实收共{_decimal(_total(payments))}元\r\n"
    foot += "#退款合计：0笔，商家实收退款共0.00元\r\n"
    return _text(head, rows, foot, "gbk")


def unionpay(payments: list[Payment]) -> bytes:
    rows = (
        f"{'S22':<28}000001 0818{p.clock.replace(':', ''):<27}{p.minor:012} 5411 07 {p.trade:<25}{p.order:<54}"
        f"D{0:012} C{p.minor:012}{'':22}{'01':<78}{'777000000000001':<314}\r\n"
        for p in payments
    )
    return _text("", rows)


def adyen(payments: list[Payment]) -> bytes:
    head = (
        "Merchant Account,Psp Reference,Merchant Reference,Payment Method,Creation Date,TimeZone,Type,"
        "Modification Reference,Gross Currency,Gross Debit (GC),Gross Credit (GC),Net Currency,Net Debit (NC),"
        "Net Credit (NC),Commission (NC),Markup (NC),Scheme Fees (NC),Interchange (NC),Batch Number\n"
    )
    rows = (
        f"Shop,{p.trade},{p.order},visa,{DAY} {p.clock},CEST,Settled,C{p.trade},{p.currency},,{p.amount},EUR,,"
        f"{_decimal(p.minor - 15)},,0.1,0.02,0.03,41\n"
        for p in payments
    )
    payout = _decimal(_total(payments) - 15 * len(payments))
    return _text(head, rows, f"Shop,,,,{DAY} 23:00:00,CEST,MerchantPayout,TX1 batch 41,EUR,,,EUR,{payout},,,,,,41\n")


def stripe(payments: list[Payment]) -> bytes:
    head = (
        "balance_transaction_id,created_utc,currency,gross,fee,net,reporting_category,source_id,charge_id,"
        "payment_intent_id,payment_metadata[merchant_ref],automatic_payout_id,description\n"
    )
    rows = (
        f"txn_{p.trade},{DAY} {p.clock},{p.currency.lower()},{p.amount},0,{p.amount},charge,{p.trade},{p.trade},"
        f'pi_{p.trade},{p.order},po_{p.currency},"Coffee, large"\n'
        for p in payments
    )
    return _text(head, rows)


def paypal_settlement(payments: list[Payment]) -> bytes:
    day = DAY.replace("-", "/")
    head = (
        f'"RH",{day} 23:59:59 -0700,"A","ACCOUNT1",009\n"FH",01\n'
        f'"SH",{day} 00:00:00 -0700,{day} 23:59:59 -0700,"ACCOUNT1"\n'
        '"CH","Transaction ID","Invoice ID","Transaction Event Code","Transaction Initiation Date",'
        '"Transaction Completion Date","Transaction Debit or Credit","Gross Transaction Amount",'
        '"Gross Transaction Currency","Fee Debit or Credit","Fee Amount","Fee Currency"\n'
    )
    rows = (
        f'"SB","{p.trade}","{p.order}","T0006",{day} {p.clock} -0700,{day} {p.clock} -0700,"CR",{p.minor},"USD",'
        '"DR",30,"USD"\n'
        for p in payments
    )
    count = len(payments)
    sums = f'"USD",{_total(payments)},0,0,{30 * count}'
    return _text(head, rows, f'"SF",{sums}\n"SC",{count}\n"RF",{sums}\n"RC",{count}\n"FF",{count}\n')


def paypal_activity(payments: list[Payment]) -> bytes:
    head = (
        '"Date","Time","TimeZone","Name","Type","Status","Currency","Gross","Fee","Net","Transaction ID",'
        '"Reference Txn ID","Invoice Number","Balance Impact"\n'
    )
    rows = (
        f'"08/18/2026","{p.clock}","PDT","Payer {p.minor}","Website Payment","Completed","{p.currency}",'
        f'"{p.grouped_amount}","0","{p.grouped_amount}","{p.trade}","","{p.order}","Credit"\n'
        for p in payments
    )
    return _text(head, rows)


def camt053(payments: list[Payment]) -> bytes:
    def balance(code: str, minor: int) -> str:
        amount = f'<Amt Ccy="EUR">{_decimal(minor)}</Amt><CdtDbtInd>CRDT</CdtDbtInd>'
        return f"<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp>{amount}</Bal>\n"

    head = (
        '<?xml version="1.0" encoding="UTF-8"?>\n<Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.08">'
        "<BkToCstmrStmt><Stmt><Id>S1</Id><Acct><Id><IBAN>DE00100000000000000001</IBAN></Id></Acct>\n"
        f"{balance('OPBD', 0)}{balance('CLBD', _total(payments))}"
    )
    rows = (
        f'<Ntry><Amt Ccy="EUR">{p.amount}</Amt><CdtDbtInd>CRDT</CdtDbtInd><Sts><Cd>BOOK</Cd></Sts>'
        f"<BookgDt><Dt>{DAY}</Dt></BookgDt><AcctSvcrRef>{p.trade}</AcctSvcrRef><NtryDtls><TxDtls><Refs>"
        f"<EndToEndId>{p.order}</EndToEndId></Refs><RltdPties><Dbtr><Pty><Nm>Bäckerei {p.minor}</Nm></Pty></Dbtr>"
        f"</RltdPties><RmtInf><Ustrd>Rechnung {p.minor}</Ustrd></RmtInf></TxDtls></NtryDtls></Ntry>\n"
        for p in payments
    )
    return _text(head, rows, "</Stmt></BkToCstmrStmt></Document>\n")


def mt940(payments: list[Payment]) -> bytes:
    head = ":20:START\n:25:10000000/1\n:28C:1/1\n:60F:C260817EUR0,\n"
    rows = (
        f":61:2608180818CR{p.amount.replace('.', ',')}NTRFNONREF//{p.trade}\n"
        f":86:166?00GUTSCHRIFT?20EREF+{p.order}\n?21SVWZ+Rechnung {p.minor}?32Kunde {p.minor}\n"
        for p in payments
    )
    return _text(head, rows, f":62F:C260818EUR{_decimal(_total(payments)).replace('.', ',')}\n-\n")


def bai2(payments: list[Payment]) -> bytes:
    head = "01,BANK,SHOP,260819,0200,1,,,2/\n02,SHOP,BANK,1,260818,2400,USD,2/\n03,1001,USD/\n"
    rows = (f"16,142,{p.minor},Z,{p.trade},{p.order},INVOICE {p.minor}\n" for p in payments)
    total, count = _total(payments), len(payments)
    return _text(head, rows, f"49,{total},{count + 2}/\n98,{total},1,{count + 4}/\n99,{total},1,{count + 6}/\n")


def ofx(payments: list[Payment]) -> bytes:
    head = (
        "OFXHEADER:100\nDATA:OFXSGML\nVERSION:102\nENCODING:USASCII\nCHARSET:1252\n\n<OFX><BANKMSGSRSV1><STMTTRNRS>"
        "<STMTRS><CURDEF>USD<BANKACCTFROM><BANKID>1<ACCTID>1001<ACCTTYPE>CHECKING</BANKACCTFROM>\n"
        "<BANKTRANLIST><DTSTART>20260818<DTEND>20260819\n"
    )
    rows = (
        f"<STMTTRN>\n<TRNTYPE>CREDIT\n<DTPOSTED>20260818{p.clock.replace(':', '')}.000[-5:EST]\n<TRNAMT>{p.amount}\n"
        f"<FITID>{p.trade}\n<REFNUM>{p.order}\n<NAME>Payer {p.minor}\n<MEMO>Invoice {p.minor}\n</STMTTRN>\n"
        for p in payments
    )
    return _text(head, rows, "</BANKTRANLIST></STMTRS></STMTTRNRS></BANKMSGSRSV1></OFX>\n")


def quoted_csv(payments: list[Payment]) -> bytes:
    swapped_marks = str.maketrans(".,", ",.")
    rows = (
        f'"{p.trade}";"{p.order}";"Sale";"{p.grouped_amount.translate(swapped_marks)}";"{p.currency}";'
        f'"18 Aug 2026 {p.clock}";"Tea; 12"" pot"\r\n'
        for p in payments
    )
    return _text('"Id";"Order";"Type";"Gross";"Ccy";"At";"Goods"\r\n', rows)


def workbook(payments: list[Payment]) -> bytes:
    """As a spreadsheet saves it: each text is in a table of strings, and each time is a number of days."""
    strings: dict[str, int] = {}

    def row(number: int, *values: str | float) -> str:
        cells = (
            f'<c r="{column}{number}" t="s"><v>{strings.setdefault(value, len(strings))}</v></c>'
            if isinstance(value, str)
            else f'<c r="{column}{number}"><v>{value}</v></c>'
            for column, value in zip("ABCDEFG", values, strict=True)
        )
        return f'<row r="{number}">{"".join(cells)}</row>'

    def days(clock: str) -> float:
        return 46252 + (int(clock[:2]) * 3600 + int(clock[3:5]) * 60 + int(clock[6:])) / 86400

    rows = [row(1, "channel_ref", "merchant_ref", "kind", "status", "amount", "currency", "time")] + [
        row(number, p.trade, p.order, "PAYMENT", "SUCCESS", float(p.amount), p.currency, days(p.clock))
        for number, p in enumerate(payments, 2)
    ]
    parts = {
        "xl/workbook.xml": '<workbook><sheets><sheet name="Day" id="day"/></sheets></workbook>',
        "xl/_rels/workbook.xml.rels": '<Relationships><Relationship Id="day" Target="day.xml"/></Relationships>',
        "xl/day.xml": f"<worksheet><sheetData>{''.join(rows)}</sheetData></worksheet>",
        "xl/sharedStrings.xml": f"<sst>{''.join(f'<si><t>{text}</t></si>' for text in strings)}</sst>",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


@dataclass(frozen=True)
class Format:
    # It is packed if this ends in .gz or .zip.
    file_name: str
    write: Callable[[list[Payment]], bytes]
    # Empty for many.
    currency: str = ""
    options: tuple[str, ...] = ()


FORMATS = {
    "alipay": Format("alipay.csv", alipay, "CNY"),
    "alipay-zip": Format("alipay.csv.zip", alipay, "CNY"),
    "unionpay": Format("INN26081888ZM_777000000000001", unionpay, "CNY"),
    "adyen": Format("adyen.csv", adyen),
    "stripe": Format("stripe.csv", stripe),
    "stripe-gzip": Format("stripe.csv.gz", stripe),
    "paypal-settlement": Format("paypal-settlement.csv", paypal_settlement, "USD"),
    "paypal-activity": Format("paypal-activity.csv", paypal_activity),
    "camt053": Format("camt053.xml", camt053, "EUR"),
    "mt940": Format("mt940.sta", mt940, "EUR"),
    "bai2": Format("bai2.txt", bai2, "USD"),
    "ofx": Format("statement.ofx", ofx, "USD"),
    "quoted-csv": Format("quoted.csv", quoted_csv, options=("--channel", "shop")),
    "xlsx": Format("workbook.xlsx", workbook),
}
