"""Wallet accounts and their ledger, day by day."""

import csv
import io
from dataclasses import dataclass

from books import DAYS, publish

PARTS = ["available", "frozen", "pending", "total"]
ACCOUNT_COLUMNS = ["account_no", "currency", *(f"{end}_{part}" for end in ("opening", "closing") for part in PARTS)]
LEDGER_COLUMNS = ["request_no", "account_no", *(f"delta_{part}" for part in PARTS), "time"]


def as_csv(columns, rows):
    text = io.StringIO()
    writer = csv.DictWriter(text, columns, lineterminator="\n")
    writer.writeheader()
    writer.writerows(rows)
    return text.getvalue()


@dataclass
class WalletDay:
    """Its methods keep it in balance. A test plants a fault by changing `accounts` or `ledger` itself."""

    day: int
    accounts: dict
    ledger: list

    @classmethod
    def first(cls, *names):
        wallets = cls(0, {}, [])
        for name in names:
            wallets.open(name, 1000)
        return wallets

    def open(self, name, available=0):
        figures = [available, 0, 0, available]
        self.accounts[name] = dict(zip(ACCOUNT_COLUMNS, [name, "CNY", *figures, *figures], strict=True))

    def post(self, name, available=0, frozen=0, pending=0, request_no=None):
        deltas = [available, frozen, pending, available + frozen + pending]
        cells = [request_no or f"R{self.day}-{len(self.ledger)}", name, *deltas, f"{DAYS[self.day]} 12:00:00"]
        self.ledger.append(dict(zip(LEDGER_COLUMNS, cells, strict=True)))
        for part, delta in zip(PARTS, deltas, strict=True):
            self.accounts[name][f"closing_{part}"] += delta
        return self.ledger[-1]

    def shift(self, name, amount, *columns):
        for column in columns:
            self.accounts[name][column] += amount

    def next(self):
        carried = {
            name: row | {f"opening_{part}": row[f"closing_{part}"] for part in PARTS}
            for name, row in self.accounts.items()
        }
        return WalletDay(self.day + 1, carried, [])

    def texts(self):
        return as_csv(ACCOUNT_COLUMNS, self.accounts.values()), as_csv(LEDGER_COLUMNS, reversed(self.ledger))

    def write(self, folder):
        """Returns the paths of the accounts and the ledger."""
        paths = [folder / f"{name}-{DAYS[self.day]}.csv" for name in ("accounts", "ledger")]
        for path, text in zip(paths, self.texts(), strict=True):
            publish(path, text.encode())
        return paths


def troubled_wallets(clean=40):
    """One day with each fault that a day can show alone, and the (account, type, at risk) to expect."""
    faulty = ["one-fen", "wrong-part", "parts", "entry-parts", "twice", "gone"]
    wallets = WalletDay.first(*faulty, *(f"ok{n}" for n in range(clean)), "007", "7")
    for n, name in enumerate(wallets.accounts):
        wallets.post(name, available=-100 - n, frozen=100 + n, request_no="shared-by-all")
        wallets.post(name, pending=50)
    wallets.shift("one-fen", 1, "closing_available", "closing_total")
    wallets.shift("wrong-part", 30, "closing_frozen")
    wallets.shift("wrong-part", -30, "closing_pending")
    wallets.shift("parts", 5, "opening_total", "closing_total")
    wallets.post("entry-parts", available=10)["delta_total"] += 4
    wallets.post("entry-parts", available=10)["delta_total"] -= 4
    wallets.post("twice", available=70, request_no="again")
    wallets.post("ok0", available=1)
    wallets.post("twice", available=70, request_no="again")
    del wallets.accounts["gone"]
    return wallets, [
        ("entry-parts", "PARTS_NOT_SUMMING", 8),
        ("gone", "ENTRY_WITHOUT_ACCOUNT", 155),
        ("one-fen", "ACCOUNT_NOT_BALANCED", 1),
        ("parts", "PARTS_NOT_SUMMING", 5),
        ("twice", "DUPLICATE_ENTRY", 70),
        ("wrong-part", "ACCOUNT_NOT_BALANCED", 30),
    ]
