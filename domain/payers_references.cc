#include "domain/payers_references.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>

#include <algorithm>

#include "domain/rules/party_name.h"
#include "domain/rules/pool.h"

namespace reckon {
namespace {

bool IsPayment(const RecordView* record) {
  return record->side == Side::kChannel && record->settled() && !record->settlement_only;
}

std::string DigitsOf(std::string_view text) {
  std::string digits;
  std::ranges::copy_if(text, std::back_inserter(digits), absl::ascii_isdigit);
  return digits;
}

// Says which rows are for our records under their key.
class RowsForOurs {
 public:
  // `records` are in order, and the matched ones stay in any case.
  RowsForOurs(Members records, const MatchRules& rules, const std::function<bool(const RecordView*)>& is_matched)
      : rules_(rules), is_one_row_(std::ranges::count_if(records, IsPayment) == 1) {
    for (const RecordView* record : records) {
      if (record->side == Side::kInternal) {
        latest_ours_ = by_amount_[record->amount_minor].ours = record;
      } else if (is_matched(record)) {
        by_amount_[record->amount_minor].first_row = record;
      }
    }
  }

  bool Takes(const RecordView& row) {
    const auto equal = by_amount_.find(row.amount_minor);
    if (equal == by_amount_.end() || equal->second.ours == nullptr) return is_one_row_ && !MayBeAPart(row);
    auto& [ours, first_row] = equal->second;
    if (IsFromStranger(row, *ours)) return false;
    if (first_row == nullptr) first_row = &row;
    // A payer's template keeps the reference, while the text names each new invoice.
    return row.kind != Kind::kPayment || DigitsOf(row.text) == DigitsOf(first_row->text);
  }

 private:
  struct OfAmount {
    const RecordView* ours = nullptr;
    const RecordView* first_row = nullptr;
  };

  // With both names, the rules can link it again, and also find further invoices or instalments for it.
  bool MayBeAPart(const RecordView& row) const {
    constexpr size_t kShortestReference = 3;
    if (latest_ours_ == nullptr || row.kind != Kind::kPayment || row.party.empty() || latest_ours_->party.empty())
      return false;
    return IsFromStranger(row, *latest_ours_) ||
           (rules_.passes != nullptr && latest_ours_->settled() && row.currency == latest_ours_->currency &&
            row.merchant_ref.size() >= kShortestReference);
  }

  const MatchRules& rules_;
  const bool is_one_row_;
  const RecordView* latest_ours_ = nullptr;
  absl::flat_hash_map<int64_t, OfAmount> by_amount_;
};

}  // namespace

bool IsFromStranger(const RecordView& theirs, const RecordView& ours) {
  // The bank's own reference settles it, and so does one that we chose for money that went out.
  const bool same_entry = !theirs.channel_ref.empty() && theirs.channel_ref == ours.channel_ref;
  if (theirs.kind != Kind::kPayment || same_entry || theirs.party.empty() || ours.party.empty() || !ours.settled())
    return false;
  const auto same_letter = [](char a, char b) { return absl::ascii_tolower(a) == absl::ascii_tolower(b); };
  return !std::ranges::equal(theirs.party, ours.party, same_letter) &&
         rules::PartyName(theirs.party).CompareWith(rules::PartyName(ours.party)) == rules::Likeness::kDifferent;
}

std::vector<std::vector<const RecordView*>> SeparatePayments(
    Members group, const MatchRules& rules, const std::function<bool(const RecordView*)>& is_matched_on_its_day) {
  const auto is_in_doubt = [&](const RecordView* record) {
    return IsPayment(record) && !is_matched_on_its_day(record);
  };
  if (group.size() == 1 || std::ranges::none_of(group, is_in_doubt)) return {};
  std::vector<const RecordView*> records(group.begin(), group.end());
  std::ranges::sort(records, [](const RecordView* a, const RecordView* b) { return Precedes(*a, *b); });
  RowsForOurs for_ours(records, rules, is_matched_on_its_day);

  // One entry that is listed twice stays together, as a repeat.
  std::vector<std::vector<const RecordView*>> parts(1);
  absl::flat_hash_map<std::pair<std::string_view, uint64_t>, size_t> part_of_entry;
  for (const RecordView* record : records) {
    size_t part = 0;
    if (is_in_doubt(record) && !for_ours.Takes(*record)) {
      const std::pair entry(record->channel_ref, record->channel_ref.empty() ? IdentityOf(*record) : 0);
      part = part_of_entry.try_emplace(entry, parts.size()).first->second;
    }
    parts.resize(std::max(parts.size(), part + 1));
    parts[part].push_back(record);
  }
  // The earliest then keeps the key, and with it the difference that it had while it was alone.
  if (parts.front().empty()) parts.erase(parts.begin());
  if (parts.size() == 1) parts.clear();
  return parts;
}

}  // namespace reckon
