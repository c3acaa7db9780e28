#include "operations/bank_statements.h"

#include <fmt/core.h>

#include <set>

#include "domain/errors.h"
#include "intake/bank_file.h"
#include "intake/local_files.h"
#include "resources/shared_banks.h"

namespace reckon::operations {

const BankConfig& UsableBank(Resources& resources, const std::string& bank) {
  const BankConfig& config = BankNamed(resources.config(), bank);
  if (const auto problem = ProblemWithBank(resources, &config)) throw UsageError(*problem);
  return config;
}

store::BankImportResult ImportBankFile(Resources& resources, const std::string& bank, const std::filesystem::path& file,
                                       std::string_view actor, const std::function<void()>& keep_going,
                                       std::optional<CoveredDays> covers, const std::optional<FileLabel>& label) {
  const BankConfig& config = UsableBank(resources, bank);
  const SourceFile stored = PutLocalFile(resources.files(), file, label);
  const auto result =
      ImportStoredBankFile(resources.pool(), resources.files(), config, stored, actor, keep_going, covers);
  if (result.added > 0) {
    store::Audit(*resources.pool().Get(), resources.Channel(config.channels.front()).id, actor, "import_bank_file",
                 fmt::format("{} statements of {} from {}", result.added, bank, stored.sha256));
  }
  return result;
}

std::vector<BankLine> ListBankEntries(Resources& resources, const std::string& bank, ReconDate from, ReconDate to) {
  const absl::TimeZone zone = BankNamed(resources.config(), bank).zone();
  std::vector<BankLine> entries;
  const auto db = resources.pool().Get();
  store::ReadSnapshot(*db, [&] { entries = store::ReadBankAccount(*db, bank, zone).entries; });
  std::set<std::optional<int64_t>> in_parts;
  for (const BankLine& e : entries) in_parts.insert(e.part_of);
  std::erase_if(entries, [&](const BankLine& e) { return in_parts.contains(e.id) || e.day < from || e.day > to; });
  return entries;
}

}  // namespace reckon::operations
