#include "domain/bank_statement.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <list>
#include <map>

namespace reckon {
namespace {

using Pages = std::list<const BankStatement*>;

// A day's pages may come in any order, so their balances give it.
Pages::iterator NextOf(Pages& pages, const BankStatement* previous) {
  const auto follows = std::ranges::find_if(pages, [&](const BankStatement* page) {
    return previous != nullptr && page->opening_minor == previous->closing_minor;
  });
  if (follows != pages.end()) {
    // One without movement must be taken before the balance moves on.
    const auto still = std::find_if(follows, pages.end(), [&](const BankStatement* page) {
      return page->opening_minor == previous->closing_minor && page->closing_minor == page->opening_minor;
    });
    return still != pages.end() ? still : follows;
  }
  const auto first = std::ranges::find_if(pages, [&](const BankStatement* page) {
    return std::ranges::none_of(pages, [&](const BankStatement* other) {
      return other != page && other->closing_minor == page->opening_minor;
    });
  });
  return first != pages.end() ? first : pages.begin();
}

Record BalanceRecord(const BankStatement& statement, int64_t amount_minor, absl::TimeZone zone) {
  Record record{{.side = Side::kInternal, .kind = Kind::kAdjustment, .currency = statement.currency}};
  record.amount_minor = amount_minor;
  record.date = statement.last_day;
  record.occurred_at = SpanOf(record.date, zone).begin;
  record.file_id = statement.file_id;
  record.line = statement.line;
  record.channel_ref = statement.number;
  return record;
}

SubjectFinding Gap(const BankStatement& before, const BankStatement& after, absl::TimeZone zone) {
  const auto money = [&](std::optional<int64_t> minor) { return FormatMoney(*minor, after.currency); };
  return {fmt::format("gap {} {} {} {}", after.currency.code(), FormatDate(after.last_day), *after.opening_minor,
                      after.number),
          {.type = DiffType::kBankBalanceGap,
           .date = after.last_day,
           .internal = BalanceRecord(after, CheckedAdd(*after.opening_minor, -*before.closing_minor), zone),
           .others = {BalanceRecord(before, *before.closing_minor, zone)},
           .record_count = 2,
           .run_type = RunType::kBank,
           .explanation = fmt::format("the bank's statement of {} closes with {}, but the next, of {}, opens with {}",
                                      FormatDate(before.last_day), money(before.closing_minor),
                                      FormatDate(after.last_day), money(after.opening_minor))}};
}

}  // namespace

Record BankLine::AsRecord(absl::TimeZone zone) const {
  const Kind kind = signed_minor >= 0 ? Kind::kPayment : Kind::kPaymentReversal;
  Record record{{.side = Side::kInternal, .kind = kind, .currency = currency, .amount_minor = std::abs(signed_minor)}};
  if (charges_minor != 0) record.fee_minor = charges_minor;
  record.date = day;
  record.occurred_at = SpanOf(day, zone).begin;
  record.file_id = file_id;
  record.line = line;
  record.merchant_ref = customer_ref;
  record.channel_ref = bank_ref;
  return record;
}

std::vector<SubjectFinding> FindBalanceGaps(std::span<const BankStatement> statements, absl::TimeZone zone) {
  std::map<std::pair<Currency, ReconDate>, Pages> days;
  for (const BankStatement& statement : statements)
    days[{statement.currency, statement.last_day}].push_back(&statement);
  std::map<std::string, Finding> gaps;
  const BankStatement* previous = nullptr;
  for (auto& [day, pages] : days) {
    const bool lacks_balances = std::erase_if(pages, [](const BankStatement* page) {
                                  return !page->opening_minor || !page->closing_minor;
                                }) > 0;
    if (previous != nullptr && (previous->currency != day.first || lacks_balances)) previous = nullptr;
    while (!pages.empty()) {
      const auto next = NextOf(pages, previous);
      if (previous != nullptr && previous->closing_minor != (*next)->opening_minor) {
        auto [subject, finding] = Gap(*previous, **next, zone);
        gaps.emplace(std::move(subject), std::move(finding));
      }
      previous = *next;
      pages.erase(next);
    }
  }
  std::vector<SubjectFinding> findings;
  findings.reserve(gaps.size());
  for (auto& [subject, finding] : gaps) findings.push_back({subject, std::move(finding)});
  return findings;
}

}  // namespace reckon
