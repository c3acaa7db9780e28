"""Books with many differences of one cause, and the commands that decide them."""

import json

from books import DAY, Books

FEES = ("--channel", "wechat", "--type", "FEE_MISMATCH")


def overcharged(count, days=1):
    """Each payment's fee is 1% on the bill, and 0.6% in our records. The order `lost` is not in them at all."""
    books = Books(days)
    for n in range(count):
        fen, at = 10_000 + 37 * n, n * DAY // count
        books.bill(f"F{n}", fen, at, fee_error=fen // 100 - fen * 6 // 1000)
        books.book(f"F{n}", fen, at)
    books.bill("lost")
    return books


def excess_fen(books):
    return sum(row.fee_error for row in books.billed)


def reconcile(reckon, books, *options):
    reckon.load(books)
    for day in range(len(books.days)):
        reckon.run(day, "--no-repair", *options)


def add_two_people(reckon):
    reckon.add_user("clerk", "reviewer")
    reckon.add_user("checker", "reviewer")


def ask(reckon, *filters, action="ignore", status=0):
    done = reckon.signed_in("clerk", "resolve", "--all", *filters, "--action", action, "--reason", "why", status=status)
    return done if status else json.loads(done.stdout)


def approval_of(asked):
    return ("approvals", "approve", asked["awaits_approval"], "--digest", asked["digest"])
