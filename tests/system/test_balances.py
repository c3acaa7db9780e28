import csv
import gzip

import pytest

from wallets import WalletDay, troubled_wallets


@pytest.fixture
def check(standalone):
    def run(accounts, ledger, *options, status):
        for name, content in (("a.csv", accounts), ("l.csv", ledger)):
            (standalone.folder / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        files = ["--accounts", "a.csv", "--ledger", "l.csv"]
        done = standalone("balances", *files, "--output", "csv", *options, status=status)
        assert not (standalone.folder / "data").exists()
        return done.stderr if status > 1 else list(csv.DictReader(done.stdout.splitlines()))

    return run


def found(rows):
    return [(row["account_no"], row["type"], int(row["at_risk_minor"])) for row in rows]


def test_exactly_the_planted_faults_are_found(check):
    wallets, planted = troubled_wallets()
    rows = check(*wallets.texts(), status=1)
    assert found(rows) == planted
    assert rows[2]["explanation"] == (
        "closing_available is 901, but the opening of 1000 and the ledger's -100 come to 900;"
        " closing_total is 1051, but the opening of 1000 and the ledger's +50 come to 1050"
    )


def test_wallets_that_balance_exit_zero(check):
    wallets = WalletDay.first("busy", "idle")
    assert check(*wallets.texts(), status=0) == []
    wallets.post("busy", available=-2000, frozen=300)
    assert check(*wallets.texts(), status=0) == []


def test_openings_are_held_against_the_day_before(check, standalone):
    before = WalletDay.first("same", "drifted", "vanished", "emptied", "converted")
    before.post("emptied", available=-1000)
    today = before.next()
    today.shift("drifted", 9, "opening_available", "opening_total", "closing_available", "closing_total")
    today.accounts["converted"]["currency"] = "USD"
    del today.accounts["vanished"], today.accounts["emptied"]
    today.open("new")
    today.open("from-nowhere", 25)
    assert check(*today.texts(), status=0) == []
    assert found(check(*today.texts(), "--previous", before.write(standalone.folder)[0], status=1)) == [
        (name, "OPENING_MISMATCH", amount)
        for name, amount in (("converted", 1000), ("drifted", 9), ("from-nowhere", 25), ("vanished", 1000))
    ]


def test_an_entry_with_a_blank_account_is_a_finding_and_a_formula_stays_text(check):
    wallets = WalletDay.first("=1+1")
    wallets.post("=1+1", available=5)["account_no"] = ""
    assert found(check(*wallets.texts(), status=1)) == [
        ("", "ENTRY_WITHOUT_ACCOUNT", 5),
        ("'=1+1", "ACCOUNT_NOT_BALANCED", 5),
    ]


SAVED_AS = {
    "excel": (lambda text: "\ufeff" + text.replace(",", ";").replace("\n", "\r\n"), []),
    "titled": (lambda text: text.replace("account_no", "Account No").join(["Wallets\n\n", ",,,\n"]), []),
    "gzip": (lambda text: gzip.compress(text.encode()), []),
    "utf-16": (lambda text: text.encode("utf-16"), ["--encoding", "UTF-16"]),
    "grouped": (lambda text: text.replace(",1000,", ',"1,000",'), ["--decimal-mark", "."]),
    "wrapped-id": (lambda text: text.replace("\n007,", '\n"=""007""",'), []),
}


@pytest.mark.parametrize("form", SAVED_AS)
def test_files_as_people_save_them(check, form):
    (wallets, planted), (save, options) = troubled_wallets(), SAVED_AS[form]
    assert found(check(*map(save, wallets.texts()), *options, status=1)) == planted


@pytest.mark.parametrize(
    ("account_row", "entry_row", "cause"),
    [
        ("A,CNY,0,0,0,0,0,0,0,0", "", "list account A twice, on lines 2 and 3"),
        ("B,CNY,12.50,0,0,0,0,0,0,0", "", 'a.csv: line 3: opening_available "12.50"'),
        ("B,CNY,1.000,0,0,0,0,0,0,0", "", "is ambiguous"),
        ("B,CNY,,0,0,0,0,0,0,0", "", "opening_available is empty"),
        ("B,RMB,0,0,0,0,0,0,0,0", "", "not an ISO 4217 currency"),
        ("6.22E+15,CNY,0,0,0,0,0,0,0,0", "", "a spreadsheet turned the id"),
        ("Total,,0,0,0,0,0,0,0,0", "", "a row of totals"),
        ("", "Total,,0,0,0,0,", "a row of totals"),
        ("", ",A,0,0,0,0,2026-03-01", "l.csv: line 2: request_no is empty"),
        ("", "R\0,A,0,0,0,0,2026-03-01", "holds a control character"),
        ("", "R,A,0,0", "the row has 4 columns"),
        ("", f"R,A,{2**63 - 1},0,0,{2**63 - 1},2026-03-01", "the amounts of account A add up to more than"),
    ],
)
def test_bad_input_is_refused_with_its_cause(check, account_row, entry_row, cause):
    accounts, ledger = WalletDay.first("A").texts()
    assert cause in check(f"{accounts}{account_row}\n", f"{ledger}{entry_row}\n", status=3)


def test_swapped_and_empty_files_are_refused(check):
    accounts, ledger = WalletDay.first("A").texts()
    assert "a.csv: line 1: no column currency" in check(ledger, accounts, status=3)
    assert "l.csv: line 1: the file is empty" in check(accounts, "", status=3)
