#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/books/ledger_tie.h"
#include "domain/books/roll_forward.h"
#include "domain/month.h"
#include "proof/contents.h"
#include "store/settlement_evidence.h"

// The parts of a month's bundle; docs/closing.md describes them.
namespace reckon::proof {

inline constexpr const char* kMonthFormatName = "reckon-month-bundle";
// Raised whenever an older reckon would misread a bundle.
inline constexpr int kMonthFormatVersion = 1;
// Raised whenever the same month would give another summary.html.
inline constexpr int kSummaryVersion = 1;

inline constexpr const char* kSummaryPagePart = "summary.html";
inline constexpr const char* kSummaryWorkbookPart = "summary.xlsx";

// These lie in the folder of each channel, as kSettingsPart and kDecisionsPart do.
inline constexpr const char* kBooksPart = "books.json";
inline constexpr const char* kLedgerPart = "ledger.json";
inline constexpr const char* kFiguresPart = "figures.json";

inline std::string ChannelPart(const std::string& channel, const std::string& name) {
  return "channels/" + channel + "/" + name;
}
inline std::string DayPart(const std::string& channel, ReconDate date) {
  return ChannelPart(channel, "days/" + FormatDate(date) + ".zip");
}

struct NamedMonth {
  Month month;
  int close_no = 0;
  std::string bundle_sha256;
};

struct ChannelOfManifest {
  std::string name;
  std::optional<NamedMonth> month_before;
  // The part with its PayoutEvidence, unless it has no table `settlement`.
  std::optional<std::string> settlement;
};

struct AuditHead {
  int64_t entries = 0;
  std::string head;
  bool intact = false;
};

struct MonthManifest {
  std::string format = kMonthFormatName;
  int format_version = kMonthFormatVersion;
  int summary_version = kSummaryVersion;
  Month month;
  int close_no = 0;
  std::string closed_by;
  std::string closed_at;
  std::string reason;
  std::vector<ChannelOfManifest> channels;
  AuditHead audit_log;
  // Of every part but the manifest and its signature. The paths are not used.
  std::map<std::string, Parts::Part> parts;
};

struct RawFile {
  // As rows name it.
  uint32_t file_id = 0;
  std::string name;
  std::string part;
  // Of a ledger's file: how it was read, as TOML.
  std::string settings;
};

struct PayingChannel {
  std::string name;
  std::string timezone;
  ReconDate start_date;
  SettlementRules rules;
  ChannelStatements statements;
  store::EntryChoices choices;
  // The payout reports that bear on the month. Empty for a channel that only shares the bank.
  std::vector<RawFile> reports;
};

struct BankEvidence {
  std::string name;
  // How its files are read, as TOML.
  std::string settings;
  int parser_version = 0;
  std::vector<BookedStatement> statements;
  std::vector<RawFile> files;
};

// Of channels that are judged together.
struct PayoutEvidence {
  std::vector<PayingChannel> channels;
  std::optional<BankEvidence> bank;
};

struct LedgerEvidence {
  books::LedgerFacts facts;
  // Those that count for a day of the month.
  std::vector<RawFile> files;
};

// As of the month's end.
struct MonthFigures {
  books::RollForward roll_forward;
  std::vector<books::KnownPayout> in_transit;
  std::optional<books::LedgerTie> ledger;
};

// contents.cc lists the types that these three are for. Equal values give equal text, so it also serves to compare.
template <class T>
std::string MonthJson(const T& value);
// These two throw InputRefused, naming the part.
template <class T>
T ParseMonthPart(std::istream&& text, const std::string& name);
template <class T>
T ReadMonthPart(const Parts& parts, const std::string& name);

// Whether the manifest says that it is that of a month. Nothing is checked.
bool IsMonthBundle(const Parts& parts);
MonthManifest ReadMonthManifest(const Parts& parts);

// Throws InputRefused, with `cause`, unless the two are the same.
template <class T>
void RequireSame(const T& listed, const T& found, std::string_view part, std::string_view cause) {
  if (MonthJson(listed) != MonthJson(found)) Refuse(part, cause);
}

}  // namespace reckon::proof
