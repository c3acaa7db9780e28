#include "statements/formats/paypal_columns.h"

#include <set>
#include <string>
#include <vector>

#include "statements/look_alikes.h"
#include "statements/parser.h"
#include "statements/words.h"

namespace reckon::statements {
namespace {

using Words = std::initializer_list<std::string_view>;

const Words kDate = {"Date", "Datum", "Fecha", "Data"};
const Words kCurrency = {"Currency", "Währung", "Devise", "Divisa", "Moneda", "Valuta"};
// A personal account has an amount in place of the gross.
const Words kGross = {"Gross",  "Brutto", "Avant commission", "Brut",    "Bruto",   "Lordo",
                      "Amount", "Betrag", "Montant",          "Importe", "Importo", "Bedrag"};
const Words kId = {"Transaction ID",     "Transaktionscode",     "Numéro de transaction", "Id. de transacción",
                   "Codice transazione", "Transactiereferentie", "Transactie-ID"};
const Words kZone = {"TimeZone", "Time Zone", "Zeitzone", "Fuseau horaire", "Zona horaria", "Fuso orario", "Tijdzone"};

bool IsAmong(std::string_view word, Words words) {
  return std::ranges::any_of(words, [&](std::string_view each) { return SameWords(word, each); });
}

// With all fields chosen, PayPal repeats a name. The first such column is the one meant.
Header WithoutRepeats(const Header& header) {
  std::set<std::string_view> seen;
  std::vector<std::string_view> names;
  for (const std::string_view name : header.names()) names.push_back(seen.insert(name).second ? name : "");
  return Header(names);
}

}  // namespace

HeaderSearch::Needs PaypalColumns::Needed() {
  HeaderSearch::Needs needs;
  for (const Words names : {kDate, kCurrency, kGross, kId}) needs.emplace_back(names.begin(), names.end());
  return needs;
}

bool PaypalColumns::AreNamedIn(std::string_view text) {
  return std::ranges::any_of(kId, [&](std::string_view id) {
    return std::ranges::any_of(kZone, [&](std::string_view zone) { return HasLineWith(text, {id, zone}); });
  });
}

PaypalColumns::PaypalColumns(const Header& names, const RowMapping& mapping) {
  const Header header = WithoutRepeats(names);
  date = header.FindAny(kDate);
  time = header.FindAny({"Time", "Uhrzeit", "Zeit", "Heure", "Hora", "Orario", "Ora", "Tijd"});
  zone = header.FindAny(kZone);
  // The monthly statement has the type as its description.
  type = header.FindAny(
      {"Type", "Typ", "Tipo", "Description", "Beschreibung", "Descripción", "Descrizione", "Omschrijving"});
  event = header.FindAny(
      {"Transaction Event Code", "Transaktionsereigniscode", "Code de transaction", "Codice evento transazione"});
  status = header.FindAny({"Status", "État", "Etat", "Estado", "Stato"});
  currency = header.FindAny(kCurrency);
  gross = header.FindAny(kGross);
  fee = header.FindAny({"Fee", "Fees", "Gebühr", "Gebühren", "Entgelt", "Commission", "Frais", "Comisión", "Tarifa",
                        "Tarifas", "Tariffa", "Tariffe", "Kosten"});
  net = header.FindAny({"Net", "Netto", "Neto", "Total", "Totale"});
  balance = header.FindAny({"Balance", "Guthaben", "Solde", "Saldo"});
  impact = header.FindAny({"Balance Impact", "Auswirkung auf Guthaben", "Impact sur le solde",
                           "Repercusiones en el saldo", "Impatto sul saldo", "Effect op saldo"});
  id = header.FindAny(kId);
  invoice = ChosenColumn(
      header, mapping, Field::kMerchantRef,
      {"Invoice Number", "Invoice ID", "Rechnungsnummer", "Numéro de facture", "Nº de facture", "Número de factura",
       "Id. de factura", "N° ordine commerciante", "Numero fattura", "Factuurnummer", "Factuurreferentie"});
  bank_reference =
      header.FindAny({"Bank Reference ID", "Bankreferenz", "Identifiant bancaire", "Codice di riferimento bancario"});
  if (!time) header.Require("Time");
  if (!type && !event) header.Require("Type");
}

std::optional<bool> PaypalColumns::MovesBalance(Cells cells) const {
  const auto word = impact.In(cells);
  if (IsAmong(word, {"Credit", "Debit", "Haben", "Soll", "Crédit", "Débit", "Crédito", "Débito", "Abono", "Cargo",
                     "Accredito", "Addebito", "Bij", "Af", "Debet"})) {
    return true;
  }
  if (IsAmong(word, {"Memo", "Mémo", "Memorándum", "Nota", "Promemoria"})) return false;
  return std::nullopt;
}

bool PaypalColumns::IsUnfinished(Cells cells) const {
  return IsAmong(
      status.In(cells),
      {"Pending",    "Unclaimed", "Uncleared",  "Denied",         "Failed",    "Canceled",   "Cancelled",
       "Expired",    "Voided",    "Ausstehend", "Offen",          "Abgelehnt", "Storniert",  "Fehlgeschlagen",
       "En attente", "Refusé",    "Annulé",     "Pendiente",      "Denegado",  "Rechazado",  "Cancelado",
       "In sospeso", "Rifiutata", "Annullata",  "In behandeling", "Geweigerd", "Geannuleerd"});
}

}  // namespace reckon::statements
