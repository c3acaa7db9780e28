"""The rules, their settings and `diff --matches`, on files alone."""

import collections
import csv

import pytest

OURS = """payment_id,kind,merchant_ref,status,amount,currency,time,party
1,PAYMENT,INV-2026-0417,SUCCESS,119.00,EUR,2026-08-03,Müller Bau GmbH
2,PAYMENT,INV-2026-0418,SUCCESS,50.00,EUR,2026-08-03,Wohnungsbaugenossenschaft Nordlicht eG
3,PAYMENT,INV-2026-0419,SUCCESS,80.00,EUR,2026-08-03,Zenith AG
4,PAYMENT,INV-2026-0420,SUCCESS,12.00,EUR,2026-08-03,Orbit Ltd
5,PAYMENT,INV-2026-0421,SUCCESS,7.00,EUR,2026-08-03,=cmd()
"""

# The bank's reference, the amount, the party, the payer's reference and the text.
ENTRIES = [
    ("B1", "119.00", "MUELLER BAU", "NOTPROVIDED", "Vielen Dank Rechnung INV-2026-0417"),
    ("B2", "50.00", "WOHNUNGSBAUGENOSSENSCHAFT NORDLICHT", "NOTPROVIDED", "August"),
    ("B3", "79.50", "Zenith AG", "NOTPROVIDED", "Invoice 419"),
    ("B4", "12.00", "Orbit Ltd", "INV-2026-0420", "Order"),
    ("B5", "7.00", "Anna Lindqvist", "NOTPROVIDED", "Order"),
    ("B6", "-267.50", "Hausverwaltung Nord", "NOTPROVIDED", "Miete August"),
]

BY_DEFAULT = {
    ("MATCHED", "reference and party", "B1 1"),
    ("MATCHED", "party and amount", "B2 2"),
    ("DIFFERENCE", "other amount", "B3 3"),
    ("MATCHED", "key", "B4 4"),
    ("SUGGESTED", "same amount", "B5 5"),
    ("DIFFERENCE", "", "B5"),
    ("DIFFERENCE", "", "5"),
    ("DIFFERENCE", "", "B6"),
}


def camt_entry(reference, amount, details):
    return (
        f'<Ntry><Amt Ccy="EUR">{amount.lstrip("-")}</Amt><CdtDbtInd>{"DBIT" if "-" in amount else "CRDT"}</CdtDbtInd>'
        f"<Sts>BOOK</Sts><BookgDt><Dt>2026-08-10</Dt></BookgDt><AcctSvcrRef>{reference}</AcctSvcrRef>"
        f"<NtryDtls><TxDtls>{details}</TxDtls></NtryDtls></Ntry>\n"
    )


def camt_of(*entries):
    balances = "".join(
        f'<Bal><Tp><CdOrPrtry><Cd>{code}</Cd></CdOrPrtry></Tp><Amt Ccy="EUR">0.00</Amt><CdtDbtInd>CRDT</CdtDbtInd>'
        "<Dt><Dt>2026-08-10</Dt></Dt></Bal>"
        for code in ("OPBD", "CLBD")
    )
    return (
        '<?xml version="1.0"?><Document xmlns="urn:iso:std:iso:20022:tech:xsd:camt.053.001.02"><BkToCstmrStmt>'
        f"<Stmt><Id>1</Id><Acct><Id><IBAN>DE02</IBAN></Id></Acct>{balances}{''.join(entries)}</Stmt>"
        "</BkToCstmrStmt></Document>"
    )


def camt():
    def details(amount, party, own, text):
        role = "Cdtr" if "-" in amount else "Dbtr"
        return (
            f"<Refs><EndToEndId>{own}</EndToEndId></Refs><RltdPties><{role}><Nm>{party}</Nm></{role}></RltdPties>"
            f"<RmtInf><Ustrd>{text}</Ustrd></RmtInf>"
        )

    return camt_of(*(camt_entry(reference, amount, details(amount, *rest)) for reference, amount, *rest in ENTRIES))


def mt940(details):
    lines = [":20:START", ":25:DE02", ":28C:1", ":60F:C260810EUR0,00"]
    for reference, amount, party, own, text in ENTRIES:
        figure = ("D" if "-" in amount else "C") + amount.lstrip("-").replace(".", ",")
        lines += [f":61:260810{figure}NTRF{own}//{reference}", ":86:" + details(party, text)]
    return "\n".join([*lines, ":62F:C260810EUR0,00", ""])


def german(party, text):
    return f"166?00GUTSCHRIFT?100419?20{text[:27]}?21{text[27:]}\n?30BANKDEFF?31421?32{party[:27]}?33{party[27:]}"


def mapped():
    rows = [f"{e[0]},{e[1].lstrip('-')},{'PAYOUT' if '-' in e[1] else 'PAYMENT'},{e[2]},{e[3]},{e[4]}" for e in ENTRIES]
    rows = [row.replace("NOTPROVIDED", "") + ",SUCCESS,EUR,2026-08-10" for row in rows]
    return "\n".join(["channel_ref,amount,kind,party,merchant_ref,Purpose,status,currency,time", *rows, ""])


def diff(reckon, statement, settings=None, form="camt053", status=1, matches="matches.csv"):
    (reckon.folder / "bank.txt").write_text(statement)
    (reckon.folder / "ours.csv").write_text(OURS)
    options = ["--statement", "bank.txt", "--internal", "ours.csv", "--matches", matches]
    if settings is not None:
        channel = f'[channels.bank]\nformat = "{form}"\nstart_date = 2026-08-01\n'
        (reckon.folder / "reckon.toml").write_text(channel + settings)
        options += ["--channel", "bank"]
    return reckon("diff", *options, "--output", "csv", status=status)


def rows_of(reckon):
    with (reckon.folder / "matches.csv").open(newline="") as lines:
        return list(csv.DictReader(lines))


def groups_of(reckon):
    groups = collections.defaultdict(list)
    for row in rows_of(reckon):
        groups[row["match_id"], row["state"], row["rule"]].append(row["payment_id"] or row["channel_ref"])
    return {(state, rule, " ".join(names)) for (_, state, rule), names in groups.items()}


@pytest.mark.parametrize(
    "statement",
    [camt(), mt940(german), mt940("/ORDP//NAME/{}/REMI/{}".format), mt940("/ORDP/{}/REMI/{}".format)],
    ids=["camt", "german", "named", "ordering party"],
)
def test_a_bank_statement_needs_no_configuration(standalone, statement):
    differences = list(csv.DictReader(diff(standalone, statement).stdout.splitlines()))
    assert groups_of(standalone) == BY_DEFAULT
    assert [d["type"] for d in differences] == ["CHANNEL_ONLY", "CHANNEL_ONLY", "INTERNAL_ONLY", "AMOUNT_MISMATCH"]
    assert differences[-1]["at_risk_minor"] == "50"
    named, quoted, rest = differences[-1]["explanation"].split('"')
    assert named == "the statement names INV-2026-0419 in "
    assert quoted.endswith("Invoice 419")
    assert rest == "; the party is Zenith AG; the statement has 79.50 EUR, and we have 80.00 EUR; 7 days apart"
    assert {row["party"] for row in rows_of(standalone) if row["payment_id"] == "5"} == {"'=cmd()"}


def test_a_mapped_statement_asks_for_the_rules_of_a_bank_with_one_setting(standalone):
    mapping = '[channels.bank.mapping]\ncolumns = { text = "Purpose" }\n'
    diff(standalone, mapped(), "bank_account = true\n" + mapping, "mapped")
    assert groups_of(standalone) == BY_DEFAULT
    diff(standalone, mapped(), mapping, "mapped")
    assert {rule for state, rule, _ in groups_of(standalone) if state != "SUGGESTED"} == {"key", ""}


@pytest.mark.parametrize(("debtor", "ultimate"), [("Pay Service", "Orbit Ltd"), ("Orbit Ltd", "Southern Branch")])
def test_structured_remittance_and_both_debtors_are_read(standalone, debtor, ultimate):
    documents = "".join(f"<Strd><RfrdDocInf><Nb>INV-2026-{n}</Nb></RfrdDocInf></Strd>" for n in ("0417", "0419"))
    on_behalf = f"<Dbtr><Nm>{debtor}</Nm></Dbtr><UltmtDbtr><Nm>{ultimate}</Nm></UltmtDbtr>"
    entries = [
        camt_entry("B1", "199.00", f"<RmtInf>{documents}</RmtInf>"),
        camt_entry("B2", "12.00", f"<RltdPties>{on_behalf}</RltdPties>"),
        camt_entry("B3", "-211.00", ""),
    ]
    diff(standalone, camt_of(*entries))
    matched = {(rule, *sorted(names.split())) for state, rule, names in groups_of(standalone) if state == "MATCHED"}
    assert matched == {("reference", "1", "3", "B1"), ("party and amount", "4", "B2")}


def rule(name, **settings):
    return f'[[channels.bank.rules]]\nname = "{name}"\n' + "".join(f"{k} = {v}\n" for k, v in settings.items())


RENT = rule("rent", action='"set_aside"', kind='"PAYOUT"', party_pattern='"^hausverwaltung"')


@pytest.mark.parametrize(
    ("settings", "rules"),
    [
        (RENT, {"B1 1": "reference and party", "B2 2": "party and amount", "B3 3": "other amount", "B6": "rent"}),
        (rule("other amount", enabled="false"), {"B1 1": "reference and party", "B2 2": "party and amount"}),
        (
            rule("party and amount", within='"6d"') + rule("other amount", tolerance='"0.49"'),
            {"B1 1": "reference and party"},
        ),
        (
            "default_rules = false\n" + rule("party and amount") + rule("reference and party"),
            {"B1 1": "party and amount", "B2 2": "party and amount"},
        ),
        ("default_rules = false\n", {}),
    ],
    ids=["added", "dropped", "changed", "ordered", "none"],
)
def test_rules_can_be_added_dropped_changed_and_ordered(standalone, settings, rules):
    diff(standalone, camt(), settings)
    made = {names: by for state, by, names in groups_of(standalone) if state != "SUGGESTED" and by not in ("", "key")}
    assert made == rules


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        (rule("x", party='"any"'), ':6: channels.bank.rules.party must be "same"'),
        (rule("x", within='"3d"'), ':4: channels.bank.rules.party must be "same"'),
        (rule("x", party='"same"', amount='"any"'), ':7: channels.bank.rules.amount cannot be "any"'),
        (rule("x", reference='"other"', amount='"any"', tolerance='"1"'), "rules.amount cannot be"),
        (rule("x", reference='"other"', within='"36h"'), "rules.within must be whole days"),
        (rule("x", reference='"mistyped"', party='"same"', one_to_many="true"), "rules.one_to_many cannot go with"),
        (rule("x", action='"set_aside"', max_amount='"5"'), "rules.action needs party_pattern"),
        (rule("x", action='"set_aside"', party='"Nord"'), "rules.party compares two records"),
        (rule("x", action='"set_aside"', text_pattern='".*"'), "rules.text_pattern is wrong: it would fit"),
        (rule("x", action='"set_aside"', text_pattern='"("'), "rules.text_pattern is wrong"),
        (rule("x", reference='"other"', tolerence='"1"'), "rules.tolerence is not a known setting"),
        (rule("x", action='"set_aside"', party_patern='"Nord"'), "rules.party_patern is not a known setting"),
        (rule("x", action='"set_aside"', kind='"PAYMENT"', text_pattern='"."'), "rules.text_pattern fits nearly any"),
        (rule("x", action='"set_aside"', party_pattern='"[a-z]+"'), "rules.party_pattern fits nearly any"),
        (rule("thrid party", action='"suggest"'), 'is "third party" meant?'),
        (rule("party and amuont", enabled="false"), "rules.name is not that of a default rule"),
        (RENT + RENT, ":10: channels.bank.rules.name is that of an earlier rule"),
        *((rule(name, reference='"other"'), "rules.name cannot be") for name in ("key", "by hand", "payout")),
    ],
)
def test_an_unsafe_or_senseless_rule_is_refused(standalone, settings, complaint):
    assert complaint in diff(standalone, camt(), settings, status=2).stderr


@pytest.mark.parametrize(("kind", "expected"), [({}, {"B2"}), ({"kind": '"PAYMENT"'}, {"B1"})])
def test_money_in_is_set_aside_only_if_its_kind_is_named(standalone, kind, expected):
    entries = [
        camt_entry("B1", "70.00", "<RmtInf><Ustrd>Lohnfertigung</Ustrd></RmtInf>"),
        camt_entry("B2", "-70.00", "<RmtInf><Ustrd>Lohn August</Ustrd></RmtInf>"),
    ]
    diff(standalone, camt_of(*entries), rule("wages", action='"set_aside"', text_pattern='"Lohn"', **kind))
    assert {row["channel_ref"] for row in rows_of(standalone) if row["rule"] == "wages"} == expected


def test_the_matches_never_replace_an_input_and_a_failed_write_is_an_error(standalone):
    assert "would overwrite ours.csv" in diff(standalone, camt(), matches="ours.csv", status=2).stderr
    assert (standalone.folder / "ours.csv").read_text() == OURS
    assert "cannot write nowhere/m.csv" in diff(standalone, camt(), matches="nowhere/m.csv", status=2).stderr


def test_map_proposes_the_party_only_for_a_bank_account(standalone):
    (standalone.folder / "export.csv").write_text(OURS.replace(",party", ",Customer name"))
    for form, proposed in (("camt053", True), ("stripe_itemized", False)):
        (standalone.folder / "reckon.toml").write_text(f'[channels.bank]\nformat = "{form}"\nstart_date = 2026-08-01\n')
        assert ('party = "Customer name"' in standalone("map", "--channel", "bank", "export.csv").stdout) == proposed


def test_a_reference_that_repeats_very_often_is_one_difference_with_every_record(standalone):
    head = "payment_id,kind,merchant_ref,channel_ref,status,amount,currency,time\n"
    rows = [f"{n},PAYMENT,M1,C{n},SUCCESS,2.00,EUR,2026-08-03\n" for n in range(1000)]
    (standalone.folder / "theirs.csv").write_text(head + "".join(rows))
    (standalone.folder / "ours.csv").write_text(head + "".join(rows[:700]))
    files = ["--statement", "theirs.csv", "--internal", "ours.csv", "--matches", "matches.csv"]
    listed = csv.DictReader(standalone("diff", *files, "--output", "csv", status=1).stdout.splitlines())
    assert [(row["type"], row["at_risk_minor"]) for row in listed] == [("DUPLICATE_RECORD", "60000")]
    assert collections.Counter(row["side"] for row in rows_of(standalone)) == {"channel": 1000, "internal": 700}
