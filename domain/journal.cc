#include "domain/journal.h"

#include <algorithm>

#include "domain/fees.h"

namespace reckon {

std::map<Currency, int64_t> SurplusOf(const Finding& finding) {
  std::map<Currency, int64_t> surplus;
  const auto add = [&](const Record& record) {
    int64_t& sum = surplus[record.currency];
    sum = CheckedAdd(sum, SurplusFrom(record));
  };
  const int64_t pair = (finding.channel ? 1 : 0) + (finding.internal ? 1 : 0);
  const bool repeated = finding.type == DiffType::kDuplicateRecord;
  if (finding.surplus_minor) {
    surplus[FeeCurrencyOf(finding.lead())] = *finding.surplus_minor;
  } else if (finding.run_type == RunType::kMatching && finding.type != DiffType::kRepairEvidenceGone &&
             !(repeated && finding.record_count > pair + std::ssize(finding.others))) {
    if (finding.channel) add(*finding.channel);
    if (finding.internal) add(*finding.internal);
    if (repeated) std::ranges::for_each(finding.others, add);
  }
  std::erase_if(surplus, [](const auto& entry) { return entry.second == 0; });
  return surplus;
}

std::vector<JournalLine> CorrectionFor(const Finding& finding, const JournalAccounts& accounts) {
  const auto own = accounts.by_type.find(finding.type);
  std::vector<JournalLine> lines;
  for (const auto& [currency, surplus] : SurplusOf(finding)) {
    const std::string& other = own != accounts.by_type.end() ? own->second
                               : surplus > 0                 ? accounts.gain
                                                             : accounts.loss;
    lines.push_back({accounts.clearing, currency, surplus});
    lines.push_back({other, currency, -surplus});
  }
  return lines;
}

std::vector<JournalLine> LinesToReach(std::span<const JournalLine> wanted, std::span<const JournalLine> booked) {
  std::map<std::pair<Currency, std::string>, int64_t> missing;
  const auto add = [&](const JournalLine& line, int64_t sign) {
    int64_t& sum = missing[{line.currency, line.account}];
    sum = CheckedAdd(sum, sign * line.amount_minor);
  };
  for (const JournalLine& line : wanted) add(line, 1);
  for (const JournalLine& line : booked) add(line, -1);
  std::vector<JournalLine> lines;
  for (const auto& [key, amount] : missing) {
    if (amount != 0) lines.push_back({key.second, key.first, amount});
  }
  std::ranges::stable_sort(lines, {}, [](const JournalLine& l) { return std::pair(l.currency, l.amount_minor < 0); });
  return lines;
}

bool IsBalanced(std::span<const JournalLine> lines) {
  std::map<Currency, int64_t> sums;
  for (const JournalLine& line : lines) sums[line.currency] = CheckedAdd(sums[line.currency], line.amount_minor);
  return std::ranges::all_of(sums, [](const auto& entry) { return entry.second == 0; });
}

}  // namespace reckon
