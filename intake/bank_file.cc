#include "intake/bank_file.h"

#include <fmt/core.h>

#include "domain/payout_references.h"
#include "intake/read_files.h"
#include "statements/bank_listener.h"
#include "statements/text.h"
#include "store/bank_rereading.h"

namespace reckon {
namespace {

constexpr size_t kMostEntries = 2'000'000;

class AccountStatements final : public statements::BankListener {
 public:
  // Without an account, it takes those of all.
  explicit AccountStatements(std::optional<std::string_view> account)
      : account_(account ? std::optional(Plain(*account)) : std::nullopt) {}

  void Read(const FileStore& files, const BankConfig& bank, const statements::Format* format, const SourceFile& file,
            const std::function<void()>& keep_going) {
    ReadConfig how = bank.read;
    how.options.bank = this;
    RequireControlTotals(
        ReadStatement(*files.Open(file.sha256), file.name, format, how, [&](const RecordView&) { keep_going(); }));
    if (!read.empty()) return;
    throw InputRefused(fmt::format("{}: it has no statement of the account {}{}", file.name, bank.account,
                                   other_account_.empty() ? "" : ", but one of " + statements::Quoted(other_account_)));
  }

  void OnBooking(std::string_view account, BankBooking booking) override {
    if (!IsWanted(account)) return;
    entry_count_ += std::max<size_t>(1, booking.parts.size());
    if (entry_count_ > kMostEntries)
      throw InputRefused(fmt::format("more than {} entries; split the file", kMostEntries));
    bookings_.push_back(std::move(booking));
  }

  void OnStatement(std::string_view account, const BankStatement& statement) override {
    if (IsWanted(account)) {
      read.push_back({statement, std::exchange(bookings_, {})});
    } else {
      other_account_ = account;
    }
  }

  std::vector<BookedStatement> read;

 private:
  bool IsWanted(std::string_view account) const { return !account_ || Plain(account) == *account_; }

  std::optional<std::string> account_;
  std::string other_account_;
  std::vector<BankBooking> bookings_;
  size_t entry_count_ = 0;
};

// Since the file came, the bank may have moved to another format, and with it to another spelling of the account.
std::vector<BookedStatement> ReadKeptFile(const FileStore& files, const BankConfig& bank, const SourceFile& file,
                                          const std::function<void()>& keep_going) {
  try {
    return ReadStoredBankFile(files, bank, file, keep_going);
  } catch (const InputRefused&) {
    AccountStatements accounts(std::nullopt);
    accounts.Read(files, bank, nullptr, file, keep_going);
    return std::move(accounts.read);
  }
}

}  // namespace

std::vector<BookedStatement> ReadStoredBankFile(const FileStore& files, const BankConfig& bank, const SourceFile& file,
                                                const std::function<void()>& keep_going) {
  AccountStatements account(bank.account);
  account.Read(files, bank, bank.format, file, keep_going);
  return std::move(account.read);
}

store::BankImportResult ImportStoredBankFile(store::Pool& pool, const FileStore& files, const BankConfig& bank,
                                             const SourceFile& file, std::string_view actor,
                                             const std::function<void()>& keep_going) {
  auto statements = ReadStoredBankFile(files, bank, file, keep_going);
  // Only statements that one parser read can be known as the same.
  ReadBankFilesAgain(*pool.Get(), files, bank, keep_going);
  return store::StoreBankStatements(*pool.Get(), bank.name, file, std::move(statements), bank.format->parser_version,
                                    actor);
}

void ReadBankFilesAgain(store::Connection& db, const FileStore& files, const BankConfig& bank,
                        const std::function<void()>& keep_going) {
  const int version = bank.format->parser_version;
  const auto outdated = store::OutdatedBankFiles(db, bank.name, version);
  for (const SourceFile& file : outdated) {
    try {
      const auto read = ReadKeptFile(files, bank, file, keep_going);
      store::ReplaceBankReading(db, bank.name, bank.channels, file, read, version, keep_going);
    } catch (const PermanentFailure& failure) {
      store::MarkBankFileUnread(db, bank.name, file, version, failure.what());
    }
  }
}

}  // namespace reckon
