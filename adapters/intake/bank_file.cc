#include "adapters/intake/bank_file.h"

#include <fmt/core.h>

#include "adapters/intake/read_files.h"
#include "domain/payout_references.h"
#include "statements/bank_listener.h"
#include "statements/text.h"

namespace reckon {
namespace {

constexpr size_t kMostEntries = 2'000'000;

class AccountStatements final : public statements::BankListener {
 public:
  explicit AccountStatements(std::string_view account) : account_(Plain(account)) {}

  void OnEntry(std::string_view account, BankLine entry) override {
    if (Plain(account) != account_) return;
    if (++entry_count_ > kMostEntries)
      throw InputRefused(fmt::format("more than {} entries; split the file", kMostEntries));
    entries_.push_back(std::move(entry));
  }

  void OnStatement(std::string_view account, const BankStatement& statement) override {
    if (Plain(account) == account_) {
      read.push_back({statement, std::exchange(entries_, {})});
    } else {
      other_account = account;
    }
  }

  std::vector<store::ReadBankStatement> read;
  std::string other_account;

 private:
  std::string account_;
  std::vector<BankLine> entries_;
  size_t entry_count_ = 0;
};

}  // namespace

store::BankImportResult ImportStoredBankFile(mysql::Pool& pool, const FileStore& files, const BankConfig& bank,
                                             const store::SourceFile& file, const std::function<void()>& keep_going) {
  AccountStatements account(bank.account);
  ReadConfig how = bank.read;
  how.options.bank = &account;
  RequireControlTotals(
      ReadStatement(*files.Open(file.sha256), file.name, bank.format, how, [&](const RecordView&) { keep_going(); }));
  if (account.read.empty()) {
    throw InputRefused(
        fmt::format("{}: it has no statement of the account {}{}", file.name, bank.account,
                    account.other_account.empty() ? "" : ", but one of " + statements::Quoted(account.other_account)));
  }
  return store::StoreBankStatements(*pool.Get(), bank.name, file, account.read);
}

}  // namespace reckon
