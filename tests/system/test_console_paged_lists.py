"""Causes, bulk decisions, imports and rule matches are paged, filtered, totalled and exported by the server."""

import csv
import io

from playwright.sync_api import expect

from books import DAYS
from browser import Visitors, button, card, sign_in
from console import Console, load_with_tenants
from invoices import Invoices
from many import overcharged
from money_trail import Trail


def pages_of(client, path, **filters):
    """Reads a list two rows at a time, and holds it against its total and its export."""
    first = client.get(path, limit=2, **filters)
    items, cursor = first["items"], first["next_cursor"]
    while cursor:
        page = client.get(path, limit=2, cursor=cursor, **filters)
        items, cursor = items + page["items"], page["next_cursor"]
    exported = list(csv.DictReader(io.StringIO(client.get(f"{path}/export", **filters).decode("utf-8-sig"))))
    assert [row["id"] for row in exported] == [str(item.get("diff", item)["id"]) for item in items]
    assert (first["total"], first["total_is_exact"]) == (len(items), True)
    return items


def decide_all(client, action, **filters):
    selection = {"action": action, "channel": "wechat"} | filters
    digest = client.get("/api/bulk-decisions/preview", **selection)["digest"]
    return client.post(
        "/api/bulk-decisions", reason="known", digest=digest, ticket="T-1" if action == "ticket" else None, **selection
    )


def test_causes_bulk_decisions_and_their_members(reckon, browser):
    reckon.configure(run_at="never", shards=1)
    books = overcharged(5)
    books.book("false", 700)
    load_with_tenants(reckon, books, {"F1": "acme", "F3": "acme", "F4": "acme"})
    console = Console(reckon)
    reckon.run(0, "--no-worker")
    ann, acme = console.user("ann", "operator"), console.user("acme", "operator", tenants=["acme"])

    causes = pages_of(ann, "/api/causes")
    assert [cause["count"] for cause in causes] == [5, 1, 1]
    assert pages_of(ann, "/api/causes", code="fee_rate") == causes[:1]
    assert pages_of(ann, "/api/causes", **{"from": DAYS[1]}) == []
    at_risk = sum(int(money["minor"]) for cause in causes for money in cause["at_risk"])
    assert [int(money["minor"]) for money in ann.get("/api/causes", limit=1)["sums"]] == [at_risk]

    ticket = decide_all(ann, "ticket", cause=causes[0]["id"], type="FEE_MISMATCH")
    own = decide_all(acme, "ignore")
    fixed = decide_all(ann, "fixed", type="INTERNAL_ONLY")

    def decisions(client, **filters):
        return [bulk["id"] for bulk in pages_of(client, "/api/bulk-decisions", **filters)]

    assert decisions(ann) == decisions(ann, state="DONE", channel="wechat") == [fixed["id"], own["id"], ticket["id"]]
    assert decisions(ann, state="AWAITS_APPROVAL") == []
    assert decisions(ann, action="fixed") == [fixed["id"]]
    assert decisions(ann, requested_by="acme") == decisions(acme) == [own["id"]]

    path = f"/api/bulk-decisions/{ticket['id']}/members"
    members = pages_of(ann, path)
    assert (len(members), pages_of(ann, path, which="skipped")) == (5, [])
    assert ann.get(path, cursor=ann.get(path, limit=2)["next_cursor"])["items"] == members[2:]
    acme.get(f"{path}/export", expect=404)

    with Visitors(browser, console) as visitors:
        page = visitors.user("viewer", f"/bulk/{ticket['id']}", locale="zh-CN")
        expect(page.get_by_text("5 笔手续费为 1.00%，而非 0.60% · 类型：手续费不符")).to_be_visible()
        page = visitors.user("viewer", "/causes", name="bo")
        card(page, "Bulk decisions").get_by_label("Who").fill("nobody")
        expect(card(page, "Bulk decisions")).to_contain_text("Nothing passes these filters")


def test_rule_matches_and_imports(reckon, browser):
    giro = Invoices(reckon)
    for n in range(3):
        giro.bill(0, f"4100{n}", 10_000 + n, f"Mill {n}")
        giro.pay(0, f"B{n}", 10_000 + n, f"Mill {n}", f"Invoice INV-4100{n}")
    giro.export()
    giro.run(0)
    console = Console(reckon)
    ann = console.user("ann", "operator")

    matches = pages_of(ann, "/api/channels/giro/matches")
    assert len(matches) == 3
    assert len(pages_of(ann, "/api/channels/giro/matches", ref="B1")) == 1
    assert pages_of(ann, "/api/channels/giro/matches", state="BROKEN") == []

    giro.bill(0, "42000", 5, "Mill 9")
    giro.export()
    path = "/api/channels/giro/imports"
    imports = pages_of(ann, path)
    assert [one["kind"] for one in imports] == ["EXPORT", "STATEMENT", "EXPORT"]
    assert pages_of(ann, path, kind="STATEMENT") == imports[1:2]
    ann.post(f"/api/imports/{imports[0]['id']}/undo", reason="too early")
    assert [one["id"] for one in pages_of(ann, path, state="UNDONE")] == [imports[0]["id"]]

    with Visitors(browser, console) as visitors:
        page = visitors.user("viewer", "/matches?channel=giro")
        expect(page.get_by_text("3 found")).to_be_visible()
        page.get_by_label("Reference", exact=True).fill("B1")
        expect(page.get_by_text("1 found")).to_be_visible()
        page.goto("/imports?channel=giro&kind=BANK")
        expect(page.get_by_text("Nothing passes these filters")).to_be_visible()


def test_a_banks_file_that_the_user_may_not_have_is_refused_in_words(reckon, browser):
    trail = Trail(reckon, run_at="never")
    trail.payment(0, "M1", 100_000)
    trail.run(0)
    trail.arrives(0, 1, short_by=5000)
    trail.write_bank(0, 1)
    trail.settle()
    console = Console(reckon)
    clerk = console.user("clerk", "viewer", channels=["adyen"])
    (bank,) = clerk.get("/api/imports/sources")["banks"]
    assert {one["can_download"] for one in pages_of(clerk, f"/api/banks/{bank}/imports")} == {False}
    (short,) = clerk.get("/api/diffs")["items"]
    with Visitors(browser, console) as visitors:
        page = visitors.stranger(f"/diffs/{short['id']}")
        sign_in(page, "clerk")
        page.get_by_role("link", name=".xml").click()
        expect(page.get_by_role("alert")).to_contain_text("there is no file")
        button(page.get_by_role("alert"), "Close").click()
        page.goto(f"/imports?bank={bank}")
        expect(page.get_by_text("Only users who see all channels may download").first).to_be_visible()
