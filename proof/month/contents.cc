#include "proof/month/contents.h"

#include <fmt/core.h>

#include <fstream>

#include "messages/postings.h"
#include "messages/value.h"

// These are for this file alone. Nothing else gives Reckon's own types to nlohmann::json, but for a Posting.
template <class Enum>
  requires std::is_enum_v<Enum> && reckon::Named<Enum>
struct nlohmann::adl_serializer<Enum> {
  static void to_json(json& out, Enum value) { out = std::string(reckon::Name(value)); }
  static void from_json(const json& in, Enum& value) { value = reckon::FromName<Enum>(in.get<std::string>()); }
};

template <class T>
struct nlohmann::adl_serializer<std::optional<T>> {
  static void to_json(json& out, const std::optional<T>& value) { out = value ? json(*value) : json(); }
  static void from_json(const json& in, std::optional<T>& value) {
    value = in.is_null() ? std::nullopt : std::optional(in.get<T>());
  }
};

// Currencies and days are keys as they are values.
template <class Key, class T>
  requires std::same_as<Key, reckon::Currency> || std::same_as<Key, reckon::ReconDate>
struct nlohmann::adl_serializer<std::map<Key, T>> {
  static void to_json(json& out, const std::map<Key, T>& map) {
    out = json::object();
    for (const auto& [key, value] : map) out[json(key).template get<std::string>()] = value;
  }
  static void from_json(const json& in, std::map<Key, T>& map) {
    for (const auto& [key, value] : in.get_ref<const json::object_t&>()) value.get_to(map[json(key).get<Key>()]);
  }
};

template <>
struct nlohmann::adl_serializer<reckon::ReconDate> {
  static void to_json(json& out, reckon::ReconDate date) { out = reckon::FormatDate(date); }
  static void from_json(const json& in, reckon::ReconDate& date) {
    date = reckon::ParseDate(in.get<std::string>()).value();
  }
};

template <>
struct nlohmann::adl_serializer<reckon::Month> {
  static void to_json(json& out, reckon::Month month) { out = reckon::FormatMonth(month); }
  static void from_json(const json& in, reckon::Month& month) {
    month = reckon::ParseMonth(in.get<std::string>()).value();
  }
};

template <>
struct nlohmann::adl_serializer<reckon::Instant> {
  static void to_json(json& out, reckon::Instant instant) { out = reckon::ToUnixMillis(instant); }
  static void from_json(const json& in, reckon::Instant& instant) { instant = reckon::FromUnixMillis(in); }
};

template <>
struct nlohmann::adl_serializer<reckon::Currency> {
  static void to_json(json& out, reckon::Currency currency) { out = std::string(currency.code()); }
  static void from_json(const json& in, reckon::Currency& currency) {
    const auto code = in.get<std::string>();
    currency = code == reckon::Currency().code() ? reckon::Currency() : reckon::Currency::Of(code);
  }
};

template <>
struct nlohmann::adl_serializer<reckon::Record> {
  static void to_json(json& out, const reckon::Record& record) { out = json(reckon::json::RecordValue(record)); }
  static void from_json(const json& in, reckon::Record& record) {
    reckon::json::Value fields = reckon::json::Value::object();
    for (const auto& [name, value] : in.get_ref<const json::object_t&>()) {
      // Copying a nested value would recurse as deep as the bundle likes.
      if (value.is_structured()) throw reckon::InputRefused("a record's " + name + " is no plain value");
      fields[name] = reckon::json::Value(value);
    }
    record = reckon::json::RecordFrom(fields);
  }
};

template <>
struct nlohmann::adl_serializer<reckon::books::Movements> {
  using Line = reckon::books::Line;

  static void to_json(json& out, const reckon::books::Movements& movements) {
    for (const auto name : NamesOf(Line{})) out[std::string(name) + "_minor"] = movements[reckon::FromName<Line>(name)];
  }
  static void from_json(const json& in, reckon::books::Movements& movements) {
    for (const auto name : NamesOf(Line{}))
      movements.Add(reckon::FromName<Line>(name), in.at(std::string(name) + "_minor"));
  }
};

// A member's name is its key in bundles that exist, so renaming one needs a new format version.
#define MEMBERS NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE

namespace reckon {
MEMBERS(StatedBalance, opening_minor, closing_minor)
MEMBERS(BusinessDays, weekend, holidays)
MEMBERS(SettlementRules, group_by, lists_payouts, payout_delay, paid_within, days, arrives_within, payer, bank_fee,
        withholding_percent)
MEMBERS(BatchShare, batch, date, currency, kind, count, net_minor, charges_minor, first_at, last_at, file_id, line)
MEMBERS(ReportedShare, batch, date, currency, kind, count, net_minor, charges_minor, first_at, last_at, file_id, line,
        outside_statements)
MEMBERS(ChannelStatements, days, shares, payout_rows, reported, payout_days)
MEMBERS(ReturnOrigin, was_collected, parties)
MEMBERS(BankLine, id, identity, day, currency, signed_minor, charges_minor, is_reversal, is_bank_charge, customer_ref,
        bank_ref, text, file_id, line, origin)
MEMBERS(BankBooking, whole, parts)
MEMBERS(BankStatement, id, number, currency, first_day, last_day, opening_minor, closing_minor, file_id, line,
        opened_on, unread_cause, kind, format, complete_to)
MEMBERS(BookedStatement, statement, bookings)
}  // namespace reckon

namespace reckon::store {
MEMBERS(EntryChoices, chosen, excluded)
}  // namespace reckon::store

namespace reckon::books {
MEMBERS(Conversion, line, from, to, count, from_minor, to_minor)
MEMBERS(BookRate, from, to, since, rate)
MEMBERS(DayMovements, by_currency, conversions)
MEMBERS(FollowedRow, topic, date, kind, currency, net_minor, charges_minor, reference, payment, occurred_at, file_id,
        line)
MEMBERS(StatementFacts, movements, stated, rows, file_id)
MEMBERS(BooksRules, opening_balance, opening_reserve, book_rates, released_within, decided_within)
MEMBERS(KnownPayout, reference, date, paid_on, currency, amount_minor, state, booked_on)
MEMBERS(ReportedReturn, date, currency, net_minor)
MEMBERS(ChannelBooks, start_date, rules, statements, payouts, returns)
MEMBERS(RolledBalance, currency, opening_minor, movements, closing_minor, in_transit_minor, in_reserve_minor,
        stated_closing_minor)
MEMBERS(ValuedConversion, line, from, to, count, from_minor, to_minor, gain_minor, is_at_book_rate)
MEMBERS(RollForward, balances, conversions, missing_days)
MEMBERS(LedgerBalance, date, currency, amount_minor, file_id)
MEMBERS(LedgerRules, from, opening_balance, posted_within)
MEMBERS(ClearingJournal, reference, date, currency, amount_minor, diff_id)
MEMBERS(RecordsSurplus, kind, diff_id, date, currency, net_minor, gross_minor)
MEMBERS(LedgerFacts, rules, covered, postings, journals, surpluses, stated)
MEMBERS(TieItem, kind, date, amount_minor, reference, lines, posting, diff_id)
MEMBERS(TiedBalance, currency, ledger_minor, channel_minor, items, opening_is_assumed)
MEMBERS(LedgerTie, balances, uncovered_days)
}  // namespace reckon::books

namespace reckon::proof {

MEMBERS(Parts::Part, size, sha256)
MEMBERS(NamedMonth, month, close_no, bundle_sha256)
MEMBERS(ChannelOfManifest, name, month_before, settlement)
MEMBERS(AuditHead, entries, head, intact)
MEMBERS(MonthManifest, format, format_version, summary_version, month, close_no, closed_by, closed_at, reason, channels,
        audit_log, parts)
MEMBERS(RawFile, file_id, name, part, settings)
MEMBERS(PayingChannel, name, timezone, start_date, rules, statements, choices, reports)
MEMBERS(BankEvidence, name, settings, parser_version, statements, files)
MEMBERS(PayoutEvidence, channels, bank)
MEMBERS(LedgerEvidence, facts, files)
MEMBERS(MonthFigures, roll_forward, in_transit, ledger)

namespace {

// What every version's manifest has.
struct Format {
  std::string format;
  int format_version = 0;
};
[[maybe_unused]] MEMBERS(Format, format, format_version)

}  // namespace

template <class T>
std::string MonthJson(const T& value) {
  return nlohmann::json(value).dump(1, ' ', false, nlohmann::json::error_handler_t::replace) + "\n";
}

template <class T>
T ParseMonthPart(std::istream&& text, const std::string& name) {
  try {
    return nlohmann::json::parse(text).get<T>();
  } catch (const std::exception& error) {
    Refuse(name, error.what());
  }
}

template <class T>
T ReadMonthPart(const Parts& parts, const std::string& name) {
  return ParseMonthPart<T>(std::ifstream(parts.Get(name).path), name);
}

bool IsMonthBundle(const Parts& parts) {
  const auto manifest = nlohmann::json::parse(parts.Text(kManifestPart), nullptr, /*allow_exceptions=*/false);
  return manifest.contains("format") && manifest["format"] == kMonthFormatName;
}

MonthManifest ReadMonthManifest(const Parts& parts) {
  const int version = ReadMonthPart<Format>(parts, kManifestPart).format_version;
  if (version != kMonthFormatVersion)
    Refuse(kManifestPart,
           fmt::format("the format version is {}, and this reckon reads {}", version, kMonthFormatVersion));
  return ReadMonthPart<MonthManifest>(parts, kManifestPart);
}

template books::ChannelBooks ReadMonthPart(const Parts&, const std::string&);
template PayoutEvidence ReadMonthPart(const Parts&, const std::string&);
template MonthFigures ReadMonthPart(const Parts&, const std::string&);
template LedgerEvidence ParseMonthPart(std::istream&&, const std::string&);

template std::string MonthJson(const MonthManifest&);
template std::string MonthJson(const books::ChannelBooks&);
template std::string MonthJson(const PayoutEvidence&);
template std::string MonthJson(const LedgerEvidence&);
template std::string MonthJson(const MonthFigures&);
template std::string MonthJson(const books::StatementFacts&);
template std::string MonthJson(const std::vector<books::KnownPayout>&);
template std::string MonthJson(const std::vector<BatchShare>&);
template std::string MonthJson(const std::vector<ReportedShare>&);
template std::string MonthJson(const std::vector<Record>&);

}  // namespace reckon::proof
