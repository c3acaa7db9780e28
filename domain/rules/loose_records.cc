#include "domain/rules/loose_records.h"

#include <xxhash.h>

#include <algorithm>
#include <tuple>

#include "domain/packed_record.h"

namespace reckon::rules {
namespace {

// A bank cannot tell a refund from any other payment out.
Kind AsBankShowsIt(Kind kind) {
  if (kind == Kind::kRefund) return Kind::kPayout;
  return kind == Kind::kRefundReversal ? Kind::kPayoutReversal : kind;
}

uint64_t ScopeOfRecord(const RecordView& record, const MatchRules& rules) {
  const Kind kind = rules.payers_choose_references ? AsBankShowsIt(record.kind) : record.kind;
  const std::string_view account = KeyOf(record, rules.keys).account;
  const uint64_t seed = uint64_t{std::bit_cast<uint32_t>(record.currency)} << 8 | static_cast<uint64_t>(kind);
  return XXH3_64bits_withSeed(account.data(), account.size(), seed);
}

struct Position {
  Instant time;
  uint64_t identity;
  int32_t day;
  RecordPool::Index index;
};

std::vector<Position> InOrderOfTime(const RecordPool& pool, absl::TimeZone zone, const std::vector<bool>& left_out) {
  std::vector<Position> order;
  order.reserve(pool.size() - std::ranges::count(left_out, true));
  for (RecordPool::Index index = 0; index < pool.size(); ++index) {
    if (!left_out.empty() && left_out[index]) continue;
    const RecordView record = pool[index];
    const auto day = static_cast<int32_t>(DateOf(record.occurred_at, zone) - ReconDate());
    order.push_back({record.occurred_at, IdentityOf(record), day, index});
  }
  const auto rest = [&](const Position& position) {
    const RecordView r = pool[position.index];
    return std::tuple(r.payment_id, r.party, r.text, r.fee_minor, r.file_id, r.line);
  };
  std::ranges::sort(order, [&](const Position& a, const Position& b) {
    const auto first = std::tie(a.day, a.time, a.identity) <=> std::tie(b.day, b.time, b.identity);
    return first != 0 ? first < 0 : rest(a) < rest(b);
  });
  return order;
}

}  // namespace

LooseRecords::LooseRecords(const RecordPool& pool, const MatchRules& rules, const std::vector<bool>& left_out)
    : rules_(rules) {
  const std::vector<Position> order = InOrderOfTime(pool, rules.zone, left_out);
  facts_.reserve(order.size());
  for (const Position& position : order) {
    if (days_.empty() || days_.back().first != position.day) days_.emplace_back(position.day, size());
    facts_.push_back(
        {.packed = pool.BytesOf(position.index), .time = position.time, .day = position.day, .index = position.index});
  }
  for (Place place = 0; place < size(); ++place) {
    const RecordView record = (*this)[place];
    Facts& facts = facts_[place];
    facts.amount_minor = record.amount_minor;
    facts.scope = ScopeOfRecord(record, rules);
    facts.currency = record.currency;
    facts.side = record.side;
    any_other_reference_[static_cast<size_t>(record.side)] |= !OtherReference(record, rules.keys).empty();
  }
  taken_.resize(facts_.size());
}

RecordView LooseRecords::operator[](Place place) const {
  // The passes go through the places in order, but the records lie anywhere in memory.
  constexpr Place kAhead = 6;
  constexpr size_t kCacheLine = 64;
  for (const Place soon : {place, place + kAhead, place + kAhead + 1}) {
    const char* packed = facts_[std::min(soon, size() - 1)].packed;
    __builtin_prefetch(packed);
    __builtin_prefetch(packed + kCacheLine);
  }
  RecordView record;
  UnpackRecord(facts_[place].packed, record);
  return record;
}

uint64_t LooseRecords::ScopeOfRefundsBeside(Place place) const {
  RecordView record = (*this)[place];
  record.kind = Kind::kRefund;
  return ScopeOfRecord(record, rules_);
}

Places LooseRecords::Around(Place place, int days) const {
  const auto first_from = [this](int32_t day) {
    const auto found = std::ranges::lower_bound(days_, std::pair(day, Place{0}));
    return found == days_.end() ? size() : found->second;
  };
  return {first_from(facts_[place].day - days), first_from(facts_[place].day + days + 1)};
}

int64_t LooseRecords::SumOf(std::span<const Place> places) const {
  int64_t sum = 0;
  for (const Place place : places) sum = CheckedAdd(sum, AmountOf(place));
  return sum;
}

}  // namespace reckon::rules
