#include "domain/balances.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>
#include <limits>

#include "domain/errors.h"

namespace reckon {
namespace {

constexpr int64_t kLargest = std::numeric_limits<int64_t>::max();

// The size of a fault only ranks it, so one that overflows is simply the largest.
int64_t Distance(int64_t a, int64_t b) {
  int64_t distance = 0;
  return __builtin_sub_overflow(std::max(a, b), std::min(a, b), &distance) ? kLargest : distance;
}

int64_t SizeOf(const Balance& delta) {
  int64_t size = 0;
  for (const int64_t part : delta) size = std::max(size, Distance(part, 0));
  return size;
}

}  // namespace

int64_t MovementOf(const BalanceRow& row) {
  if (row.file == BalanceFile::kLedger) return row.delta[kTotalPart];
  return CheckedAdd(row.closing[kTotalPart], -row.opening[kTotalPart]);
}

std::string BalanceFinding::Explanation() const {
  const size_t shown = std::min(faults.size(), kBalanceParts.size());
  std::string text;
  for (size_t i = 0; i < shown; ++i) text.append(i == 0 ? "" : "; ").append(faults[i].sentence);
  const int64_t more = fault_count - static_cast<int64_t>(shown);
  return more > 0 ? fmt::format("{}; and {} more", text, more) : text;
}

int64_t BalanceCheck::Sum(int64_t a, int64_t b) const {
  int64_t sum = 0;
  if (!__builtin_add_overflow(a, b, &sum)) return sum;
  throw InputRefused(
      fmt::format("the amounts of account {} add up to more than {} minor units", account_no_, kLargest));
}

void BalanceCheck::Add(const BalanceRow& row) {
  if (row.account_no != account_no_) {
    EndAccount();
    account_no_ = row.account_no;
  }
  if (row.file == BalanceFile::kPreviousAccounts) return AddAccount(row, previous_);
  if (row.file == BalanceFile::kLedger) return AddEntry(row);
  AddAccount(row, account_);
  if (!scope_.ledger) return;
  CheckParts(row, "opening", row.opening);
  CheckParts(row, "closing", row.closing);
}

Totals BalanceCheck::Finish() {
  EndAccount();
  return std::move(totals_);
}

void BalanceCheck::AddAccount(const BalanceRow& row, std::optional<BalanceRow>& slot) const {
  if (slot) {
    throw InputRefused(fmt::format("{} list account {} twice, on lines {} and {}",
                                   row.file == BalanceFile::kAccounts ? "the accounts" : "the previous accounts",
                                   account_no_, slot->line, row.line));
  }
  slot = row;
  slot->account_no = {};
}

void BalanceCheck::AddEntry(const BalanceRow& entry) {
  const auto note = [&](DiffType type, const std::string& cause) {
    Note(type, {entry.file, entry.line, std::string(entry.request_no), SizeOf(entry.delta), 0,
                fmt::format("entry {} on line {} {}", entry.request_no, entry.line, cause)});
  };
  if (!account_) note(DiffType::kEntryWithoutAccount, "has no account");
  if (entry_count_ > 0 && entry.request_no == request_no_) {
    note(DiffType::kDuplicateEntry, fmt::format("repeats the request_no of line {}", request_line_));
  } else {
    request_no_ = entry.request_no;
    request_line_ = entry.line;
  }
  CheckParts(entry, "delta", entry.delta);
  for (size_t part = 0; part < moved_.size(); ++part) moved_[part] = Sum(moved_[part], entry.delta[part]);
  ++entry_count_;
}

void BalanceCheck::CheckParts(const BalanceRow& row, std::string_view prefix, const Balance& balance) {
  const int64_t sum = Sum(Sum(balance[0], balance[1]), balance[2]);
  if (sum == balance[kTotalPart]) return;
  const bool entry = row.file == BalanceFile::kLedger;
  const std::string column = fmt::format("{}_total", prefix);
  const std::string place = entry ? fmt::format(" of entry {} on line {}", row.request_no, row.line) : "";
  Note(DiffType::kPartsNotSumming,
       {row.file, row.line, entry ? std::string(row.request_no) : column, balance[kTotalPart], sum,
        fmt::format("{}{} is {}, but its parts come to {}", column, place, balance[kTotalPart], sum)});
}

void BalanceCheck::CheckClosing() {
  for (size_t part = 0; part < moved_.size(); ++part) {
    const int64_t stated = account_->closing[part];
    const int64_t expected = Sum(account_->opening[part], moved_[part]);
    if (stated == expected) continue;
    const std::string column = fmt::format("closing_{}", kBalanceParts[part]);
    Note(DiffType::kAccountNotBalanced, {account_->file, account_->line, column, stated, expected,
                                         fmt::format("{} is {}, but the opening of {} and the ledger's {:+} come to {}",
                                                     column, stated, account_->opening[part], moved_[part], expected)});
  }
}

// An account that one of the days does not list holds nothing on that day.
void BalanceCheck::CheckOpening() {
  const BalanceRow& row = account_ ? *account_ : *previous_;
  const Balance opening = account_ ? account_->opening : Balance{};
  const Balance closed = previous_ ? previous_->closing : Balance{};
  if (previous_ && previous_->currency != row.currency && closed != Balance{}) {
    return Note(DiffType::kOpeningMismatch, {row.file, row.line, "currency", 0, SizeOf(closed),
                                             fmt::format("the currency is {}, but the day before closed in {}",
                                                         row.currency.code(), previous_->currency.code())});
  }
  for (size_t part = 0; part < opening.size(); ++part) {
    if (opening[part] == closed[part]) continue;
    const std::string column = fmt::format("opening_{}", kBalanceParts[part]);
    const std::string today = account_ ? fmt::format("{} is {}", column, opening[part]) : "the account is not listed";
    const std::string before =
        previous_ ? fmt::format("closed with {} {}", closed[part], kBalanceParts[part]) : "does not list the account";
    Note(DiffType::kOpeningMismatch, {row.file, row.line, column, opening[part], closed[part],
                                      fmt::format("{}, but the day before {}", today, before)});
  }
}

void BalanceCheck::Note(DiffType type, BalanceFault fault) {
  auto found = std::ranges::find(found_, type, [](const Found& f) { return f.finding.type; });
  if (found == found_.end()) found = found_.insert(found, Found{{.type = type, .account_no = account_no_}});
  BalanceFinding& finding = found->finding;
  int64_t growth = Distance(fault.stated_minor, fault.expected_minor);
  if (fault.file != BalanceFile::kLedger) {
    // The same money is missing from a part and from the total.
    growth = std::max<int64_t>(growth - found->widest_gap, 0);
    found->widest_gap += growth;
  }
  finding.at_risk_minor += std::min(growth, kLargest - finding.at_risk_minor);
  ++finding.fault_count;
  if (finding.faults.size() < BalanceFinding::kMostFaults) finding.faults.push_back(std::move(fault));
}

void BalanceCheck::EndAccount() {
  if (account_ && scope_.ledger) CheckClosing();
  if ((account_ || previous_) && scope_.previous_day) CheckOpening();

  const std::optional<BalanceRow>& listed = account_ ? account_ : previous_;
  const Currency currency = listed ? listed->currency : Currency();
  const Outcome outcome = found_.empty() ? Outcome::kMatched : Outcome::kDifference;
  if (account_) totals_[{Side::kChannel, currency, outcome}] += {1, MovementOf(*account_)};
  if (entry_count_ > 0) totals_[{Side::kInternal, currency, outcome}] += {entry_count_, moved_[kTotalPart]};
  for (Found& found : found_) {
    if (listed) found.finding.currency = currency;
    report_(std::move(found.finding));
  }

  found_.clear();
  previous_.reset();
  account_.reset();
  moved_ = {};
  entry_count_ = 0;
}

}  // namespace reckon
