#include "proof/month/raw_files.h"

#include <fmt/core.h>

#include <ranges>

#include "adapters/files/local_file.h"
#include "config/kept_settings.h"
#include "config/ledger_config.h"
#include "intake/bank_file.h"
#include "intake/ledger_file.h"
#include "proof/month/ledger_part.h"
#include "store/bank_identity.h"

namespace reckon::proof {
namespace {

template <class Read>
auto TryToRead(const Parts& parts, const RawFile& file, SignersWord& signers_word, const Read& read) {
  const auto bytes = OpenLocalFile(parts.Get(file.part).path);
  std::optional<decltype(read(*bytes))> content;
  try {
    content = read(*bytes);
  } catch (const PermanentFailure& failure) {
    signers_word.insert(fmt::format("what {} holds, which cannot be read here ({})", file.part, failure.what()));
  }
  return content;
}

// A person says which days a download is complete for, even if it has no entries.
bool IsAmong(const BookedStatement& listed, std::vector<BookedStatement>& read) {
  const BankStatement& s = listed.statement;
  const bool is_download = s.kind == BankStatementKind::kDownload;
  if (is_download && listed.bookings.empty() && read.empty()) return true;
  const std::string content = store::ContentOf(listed);
  return std::ranges::any_of(read, [&](BookedStatement& candidate) {
    BankStatement& other = candidate.statement;
    if (is_download)
      std::tie(other.first_day, other.last_day, other.complete_to) = std::tie(s.first_day, s.last_day, s.complete_to);
    return other.first_day == s.first_day && other.last_day == s.last_day && store::ContentOf(candidate) == content;
  });
}

// `read` may be of days that begin before the balance's.
bool Gives(const LedgerFile& read, const books::LedgerBalance& balance) {
  const auto stated = std::ranges::find(read.stated, balance.currency, &books::LedgerBalance::currency);
  if (stated == read.stated.end()) return false;
  int64_t minor = stated->amount_minor;
  for (const books::Posting& posting : read.postings) {
    if (posting.currency == balance.currency && posting.date < balance.date)
      minor = CheckedAdd(minor, posting.amount_minor);
  }
  return minor == balance.amount_minor;
}

}  // namespace

BankConfig ReadingOf(const BankEvidence& bank, const std::string& part) {
  try {
    return KeptReadingOfBank(bank.name, bank.settings);
  } catch (const UsageError& error) {
    Refuse(part, error.what());
  }
}

void CheckBankFiles(const Parts& parts, const std::string& part, const BankEvidence& bank, SignersWord& signers_word) {
  const BankConfig config = ReadingOf(bank, part);
  std::multimap<uint32_t, const BookedStatement*> unchecked;
  for (const BookedStatement& listed : bank.statements) unchecked.emplace(listed.statement.file_id, &listed);
  for (const RawFile& file : bank.files) {
    auto read = TryToRead(parts, file, signers_word, [&](ByteSource& bytes) {
      return ReadBankFile(bytes, config, {.name = file.name}, [&] { parts.KeepGoing(); }).statements;
    });
    while (const auto node = unchecked.extract(file.file_id)) {
      const BookedStatement& listed = *node.mapped();
      if (!read || IsAmong(listed, *read)) continue;
      if (bank.parser_version == config.format->parser_version && listed.statement.unread_cause.empty())
        Refuse(part, fmt::format("{} does not have the statement of {} as it is listed", file.part,
                                 FormatDate(listed.statement.last_day)));
      signers_word.insert(fmt::format("what {} holds, which another version of the parser read", file.part));
    }
  }
  if (!unchecked.empty()) Refuse(part, "it lists a statement of the bank without its file");
}

void CheckLedgerFiles(const Parts& parts, const std::string& part, const LedgerEvidence& ledger, absl::TimeZone zone,
                      Month month, SignersWord& signers_word) {
  const books::LedgerFacts& facts = ledger.facts;
  const CoveredDays days{std::max(ReconDate(month), facts.rules.from), LastDayOf(month)};
  std::set<ReconDate> unchecked;
  for (ReconDate day = days.first; day <= days.last; ++day) unchecked.insert(day);
  for (const books::LedgerBalance& balance : facts.stated) {
    if (!facts.covered.contains(balance.date) || facts.covered.at(balance.date) != balance.file_id)
      Refuse(part, "it lists a balance of the ledger without its file");
  }
  for (const RawFile& file : ledger.files) {
    const auto is_its_day = [&](ReconDate day) {
      return days.Contains(day) && facts.covered.contains(day) && facts.covered.at(day) == file.file_id;
    };
    std::erase_if(unchecked, is_its_day);
    auto read = TryToRead(parts, file, signers_word, [&](ByteSource& bytes) {
      return ReadLedgerFile(bytes, file.name, KeptReadingOfLedger(file.settings, zone), days,
                            [&] { parts.KeepGoing(); });
    });
    if (!read) continue;
    for (const books::LedgerBalance& balance : facts.stated) {
      if (balance.file_id == file.file_id && days.Contains(balance.date) && !Gives(*read, balance))
        Refuse(part, "this is not the balance that " + file.part + " states");
    }
    for (books::Posting& posting : read->postings) posting.file_id = file.file_id;
    const auto of_its_days =
        std::views::filter([&](const books::Posting& posting) { return is_its_day(posting.date); });
    if (!std::ranges::equal(facts.postings | of_its_days, read->postings | of_its_days, AreListedAlike))
      Refuse(part, "these are not the postings of " + file.part);
  }
  if (!unchecked.empty()) Refuse(part, "no file of the ledger covers " + FormatDate(*unchecked.begin()));
}

}  // namespace reckon::proof
