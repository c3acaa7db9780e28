#include "statements/formats/bank_rows.h"

#include <map>

#include "statements/formats/bank_codes.h"
#include "statements/formats/bank_entry.h"
#include "statements/formats/bank_row_roles.h"
#include "statements/formats/mapped.h"

namespace reckon::statements {
namespace {

BankEntry EntryOf(const RecordView& record, const RowMapper& row, uint32_t line) {
  const StatedFigures stated{.charges_minor = CheckedAdd(record.fee_minor.value_or(0), record.tax_minor.value_or(0)),
                             .said_to_be_included = true};
  BankEntry entry{
      .line = line,
      .currency = record.currency,
      .signed_minor = record.net_minor.value_or(CheckedAdd(record.signed_amount_minor(), -stated.charges_minor)),
      .is_reversal = record.kind == Kind::kPaymentReversal || record.kind == Kind::kPayoutReversal ||
                     HasReturnField(row.Text(Field::kText)),
      .is_bank_charge = record.kind == Kind::kFee,
      .status = record.status,
      .booked_at = record.occurred_at,
      .customer_ref = std::string(record.merchant_ref),
      .bank_ref = std::string(record.channel_ref),
      .stated = stated,
      .party = std::string(record.party),
      .origin = {.parties = std::string(row.Text(Field::kParty).substr(0, kMaxReferenceBytes))}};
  entry.Note(row.Text(Field::kParty));
  entry.Note(row.Text(Field::kText));
  return entry;
}

// Each file is one download for each account that it has.
class BankRowsParser : public Parser {
 public:
  using Parser::Parser;

  void ReadMember(std::string_view /*name*/, ByteSource& bytes) override {
    downloads_.clear();
    const RecordSink unused = [](const RecordView&) {};
    Reading rows(kMappedBank, reading_.options(), unused);
    const auto add = [&](const RecordView& record, const RowMapper& row) {
      Download& download = DownloadOf(record.account);
      if (!download.currency) download.currency = record.currency;
      download.account.Emit(EntryOf(record, row, rows.position().line));
    };
    NamingTheLine(rows.position(), [&] { ReadMapped(bytes, Side::kChannel, rows, {add, RoleOfBankRow}); });
    reading_.AddChecksOf(rows);
    if (downloads_.empty()) DownloadOf(reading_.options().mapping.row.constants.at(Field::kAccount));
    for (auto& [name, download] : downloads_) {
      download.account.CloseDownload(download.currency.value_or(Currency()), std::nullopt, std::nullopt);
    }
  }

 private:
  struct Download {
    BankAccount account;
    std::optional<Currency> currency;
  };

  Download& DownloadOf(std::string_view account) {
    auto found = downloads_.find(account);
    if (found != downloads_.end()) return found->second;
    found = downloads_.emplace(account, Download{BankAccount(reading_, BankStatementKind::kDownload)}).first;
    found->second.account.Open(account, "");
    return found->second;
  }

  std::map<std::string, Download, std::less<>> downloads_;
};

}  // namespace

const Format kMappedBank{
    .name = "mapped",
    .parser_version = kBankParserVersion,
    .cutoff_window = kBankCutoffWindow,
    .spans_days = true,
    .is_of_bank = true,
    .recognises = [](std::string_view) { return false; },
    .make_parser = MakeParser<BankRowsParser>,
};

void AddBankDefaults(RowMapping& mapping, const std::string& account) {
  mapping.constants.try_emplace(Field::kAccount, account);
  mapping.constants.try_emplace(Field::kChannelRef, "NONREF");
  // Payouts are looked for only in the columns that the mapping names.
  mapping.constants.try_emplace(Field::kParty, "");
  if (!mapping.columns.contains(Field::kKind) && !mapping.constants.contains(Field::kKind))
    mapping.signed_amounts = true;

  mapping.constants.try_emplace(Field::kStatus, "");
  const auto add_unless_given = [&](const std::string& word, Status status) {
    const auto is_same = [&](const auto& given) { return SameIgnoringCase(given.first, word); };
    if (std::ranges::none_of(mapping.statuses, is_same)) mapping.statuses[word] = status;
  };
  for (const char* word : {"", "booked", "posted", "cleared", "completed"}) add_unless_given(word, Status::kSuccess);
  add_unless_given("pending", Status::kProcessing);
}

}  // namespace reckon::statements
