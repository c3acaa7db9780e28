// The files that people download from PayPal's and Stripe's dashboards.

#include <fmt/core.h>

#include "statements/formats/paypal_events.h"
#include "tests/statements/reading.h"

namespace reckon::statements {
namespace {

const std::string kActivity = "Date,Time,TimeZone,Type,Status,Currency,Gross,Fee,Net,Transaction ID,Balance\n";

std::string Row(std::string_view date, std::string_view id, int net, int balance,
                std::string_view type = "Website Payment,Completed") {
  return fmt::format("{},12:00:00,UTC,{},USD,{},0,{},{},{}\n", date, type, net, net, id, balance);
}

Outcome ReadActivity(const std::string& rows, ReadOptions options = {}) {
  return ReadStatement("paypal_activity", kActivity + rows, std::move(options));
}

std::string TimeOfFirst(const Outcome& outcome) {
  return outcome.records.empty() ? outcome.Text() : FormatInstant(outcome.records[0].occurred_at);
}

TEST(PaypalActivity, CountsTheRowsThatMoveNoMoney) {
  EXPECT_EQ(ReadStatement("paypal_activity", Fixture("paypal_activity")).result.filtered, 2);
  const auto outcome =
      ReadActivity(Row("2026-08-18", "T1", 10, 10) + Row("2026-08-18", "T2", 20, 10, "Website Payment,Pending") +
                   Row("2026-08-18", "T3", 30, 10, "Website Payment,Denied") +
                   Row("2026-08-18", "T4", 40, 10, "General Authorization,Completed") +
                   Row("2026-08-18", "T5", 50, 60, "Website Payment,Pending"));
  EXPECT_EQ(outcome.result.filtered, 3);
  EXPECT_EQ(outcome.result.control_totals, ControlTotals::kOk);
  ASSERT_EQ(outcome.records.size(), 2U);
  EXPECT_EQ(outcome.records[1].channel_ref, "T5");
}

TEST(PaypalActivity, EveryLanguageGivesTheSameRecord) {
  for (const std::string file : {
           "Date,Time,Time Zone,Description,Currency,Gross,Fee,Net,Transaction ID,Invoice ID\n"
           "8/18/2026,03:00:00,America/Los_Angeles,Express Checkout "
           "Payment,EUR,\"1,200.50\",-3.50,\"1,197.00\",T1,M1\n",
           "Datum;Uhrzeit;Zeitzone;Typ;Währung;Brutto;Gebühr;Netto;Transaktionscode;Rechnungsnummer\n"
           "18.08.2026;12:00:00;MESZ;PayPal Express-Zahlung;EUR;1.200,50;-3,50;1.197,00;T1;M1\n",
           "Date;Heure;Fuseau horaire;Type;Devise;Avant commission;Commission;Net;Numéro de transaction;Numéro de "
           "facture\n"
           "18/08/2026;12:00:00;CEST;Paiement standard;EUR;1\u00a0200,50;-3,50;1\u00a0197,00;T1;M1\n",
           "Fecha;Hora;Zona horaria;Descripción;Divisa;Bruto ;Comisión ;Neto;Id. de transacción;Id. de factura\n"
           "18/8/2026;12:00:00;Europe/Berlin;Pago con Pago exprés;EUR;1.200,50;-3,50;1.197,00;T1;M1\n",
           "Data;Orario;Fuso orario;Tipo;Valuta;Lordo;Tariffa;Netto;Codice transazione;N° ordine commerciante;"
           "N° ordine commerciante\n18/08/2026;12:00:00;GMT+02:00;Pagamento su sito "
           "web;EUR;1.200,50;-3,50;1.197,00;T1;M1;\n",
           "Datum;Tijd;Tijdzone;Omschrijving;Valuta;Bruto;Kosten;Net;Transactiereferentie;Factuurreferentie\n"
           "18-08-2026;12:00:00;CEST;Express Checkout-betaling;EUR;1.200,50;-3,50;1.197,00;T1;M1\n",
       }) {
    EXPECT_EQ(ReadStatement("", file).Text(),
              "2026-08-18T10:00:00+00:00 PAYMENT 1200.50 EUR fee=3.50 net=1197.00 ours=M1 theirs=T1\n"
              "1 records, totals absent, 1200.50 EUR\n");
  }
}

TEST(PaypalActivity, ATypeMeansItsMostParticularWord) {
  const std::vector<std::pair<std::string_view, std::string_view>> events = {
      {"Payment Hold", "T21"},
      {"Account Hold for Open Authorization", "T21"},
      {"Rückbuchung allgemeiner Einbehaltung", "T21"},
      {"Void of Authorization", "T13"},
      {"Pagamento preautorizzato utenza", "T00"},
      {"Payment Fee", "T01"},
      {"Bank Deposit to PP Account", "T03"},
      {"Von Nutzer eingeleitete Abbuchung", "T04"},
      {"Payment Reversal", "T1106"},
      {"Rückzahlung", "T1107"},
      {"Remboursement de paiement", "T1107"},
      {"Chargeback Reversal", "T1201"},
      {"General Bonus", ""},
  };
  for (const auto& [type, event] : events) EXPECT_EQ(PaypalEventOfType(type), event) << type;
}

TEST(PaypalActivity, AnUnknownTypeGoesByItsCodeOrIsShownToPeople) {
  const auto row = Row("2026-08-18", "T1", -10, 0, "Zwrot,T1107");
  const auto by_code = ReadStatement("paypal_activity", Replaced(kActivity, "Status", "Transaction Event Code") + row);
  EXPECT_EQ(by_code.records.at(0).kind, Kind::kRefund);
  const auto unknown = ReadActivity(row).records.at(0);
  EXPECT_EQ(unknown.kind, Kind::kAdjustment);
  EXPECT_FALSE(unknown.settlement_only);
}

TEST(PaypalActivity, ALaterDateSettlesDayAgainstMonth) {
  const auto first = Row("08/09/2026", "T1", 10, 10);
  EXPECT_EQ(TimeOfFirst(ReadActivity(first + Row("08/13/2026", "T2", 10, 20))), "2026-08-09T12:00:00+00:00");
  const auto day_first = ReadActivity(first + Row("13/09/2026", "T2", 10, 20));
  EXPECT_EQ(TimeOfFirst(day_first), "2026-09-08T12:00:00+00:00");
  EXPECT_EQ(day_first.records.at(0).line, 2U);
  EXPECT_EQ(day_first.records.size(), 2U);
  EXPECT_TRUE(Refused(ReadActivity(first), "line 2: Time \"08/09/2026 12:00:00\" is ambiguous"));
  ReadOptions options;
  options.mapping.row.time_format = "mdy";
  EXPECT_EQ(TimeOfFirst(ReadActivity(first, options)), "2026-08-09T12:00:00+00:00");
}

TEST(PaypalActivity, RefusesDatesThatASpreadsheetHasHalfConverted) {
  EXPECT_TRUE(Refused(ReadActivity(Row("2026-12-08", "T1", 10, 10) + Row("13/08/2026", "T2", 10, 20)),
                      "line 3: Date \"13/08/2026\" is not written as those above are"));
}

TEST(PaypalActivity, TheBalanceShowsAMissingRowInAnyOrder) {
  const auto a = Row("2026-08-15", "A", 10, 10), b = Row("2026-08-16", "B", 20, 30);
  const auto c = Row("2026-08-17", "C", 40, 70), d = Row("2026-08-18", "D", -70, 0);
  const std::array orders = {a + b + c + d, d + c + b + a, b + a + c, c + a + b};
  for (const auto& rows : orders) {
    EXPECT_EQ(ReadActivity(rows).result.control_totals, ControlTotals::kOk) << rows;
  }
  EXPECT_TRUE(Mismatched(ReadActivity(a + c), "line 3: the balance before this row was 30.00 USD"));
  EXPECT_TRUE(Mismatched(ReadActivity(c + a), "line 2: the balance before this row was 30.00 USD"));
  EXPECT_TRUE(Mismatched(ReadActivity(a + c + d), "line 3: the balance before this row was 30.00 USD"));
  EXPECT_TRUE(Mismatched(ReadActivity(a + b + b + c), "the balance before this row was 10.00 USD"));
  EXPECT_TRUE(Mismatched(ReadActivity(Replaced(a, ",0,", ",-1,")), "line 2: net is 10.00 USD, but gross less fee"));
}

const std::string kDashboard =
    "id,Type,Source,Amount,Fee,Net,Currency,Created (UTC),Available On (UTC),Description,Customer Facing Amount,"
    "Customer Facing Currency,Transfer,Transfer Date (UTC),merchant_ref (metadata)\n"
    "txn_1,charge,ch_1,100.00,3.20,96.80,usd,2026-08-18 09:00,2026-08-20 00:00,,100.00,usd,po_1,2026-08-20 00:00,M1\n"
    "txn_2,payment,py_2,\"10,20\",\"0,60\",\"9,60\",usd,2026-08-18 09:30,2026-08-20 00:00,,1500,jpy,,,M2\n"
    "txn_3,payment_refund,pyr_1,-10.00,0.00,-10.00,usd,2026-08-18 10:00,2026-08-18 10:00,,,,,,R1\n"
    "txn_4,adjustment,du_1,-80.00,15.00,-95.00,usd,2026-08-18 12:00,2026-08-18 12:00,,,,,,\n"
    "txn_5,adjustment,du_1,80.00,0.00,80.00,usd,2026-08-18 13:00,2026-08-18 13:00,,,,,,\n"
    "txn_6,adjustment,,1.00,0.00,1.00,usd,2026-08-18 13:30,2026-08-18 13:30,,,,,,\n"
    "txn_7,stripe_fee,,-0.50,0.00,-0.50,usd,2026-08-18 14:00,2026-08-18 14:00,Radar,,,,,\n"
    "txn_8,payout_failure,po_0,5.00,0.00,5.00,usd,2026-08-18 15:00,2026-08-18 15:00,,,,,,\n";
const std::string kItemized =
    "balance_transaction_id,reporting_category,source_id,gross,fee,net,currency,created_utc,customer_facing_amount,"
    "customer_facing_currency,automatic_payout_id,payment_metadata[merchant_ref],refund_metadata[merchant_ref]\n"
    "txn_1,charge,ch_1,100.00,3.20,96.80,usd,2026-08-18 09:00:00,100.00,usd,po_1,M1,\n"
    "txn_2,charge,py_2,10.20,0.60,9.60,usd,2026-08-18 09:30:00,1500,jpy,,M2,\n"
    "txn_3,refund,pyr_1,-10.00,0.00,-10.00,usd,2026-08-18 10:00:00,,,,,R1\n"
    "txn_4,dispute,du_1,-80.00,15.00,-95.00,usd,2026-08-18 12:00:00,,,,,\n"
    "txn_5,dispute_reversal,du_1,80.00,0.00,80.00,usd,2026-08-18 13:00:00,,,,,\n"
    "txn_6,other_adjustment,,1.00,0.00,1.00,usd,2026-08-18 13:30:00,,,,,\n"
    "txn_7,fee,,-0.50,0.00,-0.50,usd,2026-08-18 14:00:00,,,,,\n"
    "txn_8,payout_reversal,po_0,5.00,0.00,5.00,usd,2026-08-18 15:00:00,,,,,\n";

TEST(StripeDashboard, GivesTheRecordsOfTheItemizedReport) {
  const ReadOptions options{.zone = Zone("Asia/Tokyo")};
  const auto itemized = ReadStatement("", kItemized, options);
  ASSERT_EQ(itemized.records.size(), 8U);
  EXPECT_EQ(ReadStatement("", kDashboard, options).Text(), itemized.Text());
  EXPECT_EQ(ReadStatement("", Replaced(kDashboard, "2026-08-18", "8/18/2026"), options).Text(), itemized.Text());
}

TEST(StripeDashboard, OneChoiceOfColumnServesBothLayouts) {
  for (const char* column : {"payment_metadata[order]", "order (metadata)"}) {
    ReadOptions options;
    options.mapping.row.columns[Field::kMerchantRef] = column;
    options.mapping.row.columns[Field::kChannelRef] = "source_id";
    for (const auto& file : {kDashboard, kItemized}) {
      const auto outcome = ReadStatement("stripe_itemized", Replaced(file, "merchant_ref", "order"), options);
      EXPECT_EQ(outcome.records.at(0).merchant_ref, "M1");
      EXPECT_EQ(outcome.records.at(0).channel_ref, "ch_1");
    }
  }
}

TEST(LookAlikes, AreRefusedByName) {
  struct Case {
    std::string_view format;
    std::string file;
    std::string_view message;
  };
  const auto unfilled =
      Replaced(Fixture("paypal_stl"), "\"Fee Currency\"", "\"Fee Currency\",\"Transactional Status\"");
  EXPECT_EQ(ReadStatement("paypal_stl", unfilled).Text(), Fixture("paypal_stl", "records"));
  const auto trr = Replaced(unfilled, "320,\"USD\"", "320,\"USD\",\"S\"");
  for (const auto& [format, file, message] : std::vector<Case>{
           {"paypal_stl", trr, "transaction detail report (TRR), which is not read; fetch the settlement report"},
           {"paypal_activity", trr, "transaction detail report (TRR)"},
           {"stripe_itemized", "id,Created date (UTC),Amount,Amount Refunded,Converted Amount\n", "payments export"},
           {"stripe_itemized", "id,Arrival Date (UTC),Source Type,Balance Transaction\n", "list of payouts"},
           {"adyen_settlement", "Psp Reference,Main Amount,Record Type\n", "payment accounting report"},
       }) {
    EXPECT_TRUE(Refused(ReadStatement(format, file), message));
    EXPECT_TRUE(Refused(ReadStatement("", file), message));
  }
  EXPECT_TRUE(Refused(ReadStatement("paypal_stl", Fixture("paypal_activity")), "paypal_activity, not paypal_stl"));
}

}  // namespace
}  // namespace reckon::statements
