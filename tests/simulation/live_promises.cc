#include "tests/simulation/live_promises.h"

#include "domain/lists.h"
#include "tests/simulation/promises.h"

namespace reckon::simulation {
namespace {

bool ShareAReference(const Record& a, const Record& b) {
  return a.kind == b.kind && ((!a.merchant_ref.empty() && a.merchant_ref == b.merchant_ref) ||
                              (!a.channel_ref.empty() && a.channel_ref == b.channel_ref));
}

bool IsNear(const Record& a, const Record& b, const MatchRules& rules) {
  return std::abs(a.date - b.date) <= rules.lookback_days;
}

// A rebuild may have changed the zone since it was told.
Record InZone(Record row, const MatchRules& rules) {
  row.date = DateOf(row.occurred_at, rules.zone);
  return row;
}

// What the inputs in force say of one live row.
class Surroundings {
 public:
  Surroundings(const Record& row, const Model& model, const MatchRules& rules)
      : row_(InZone(row, rules)), completeness_(model.completeness()), rules_(rules), records_(model.CurrentRecords()) {
    for (const auto& [date, rows] : model.statements()) records_.insert(records_.end(), rows.begin(), rows.end());
    const auto others = std::ranges::partition(records_, [&](const Record& r) { return ShareAReference(r, row_); });
    const std::vector<Record> further(others.begin(), others.end());
    records_.erase(others.begin(), others.end());
    has_keyless_relative_ = std::ranges::any_of(further, [&](const Record& keyless) {
      return KeyOf(View(keyless), rules.keys).keyless &&
             Any([&](const Record& r) { return ShareAReference(r, keyless); });
    });
  }

  bool GraceHasPassed() const {
    const Instant start = SpanOf(rules_.start_date, rules_.zone).begin;
    return completeness_.feed.Covers(
        {std::max(start, row_.occurred_at - rules_.cutoff_window), row_.occurred_at + rules_.live_grace});
  }

  bool StatementsHaveCome() const {
    const auto has_come = [&](Duration shift) {
      const ReconDate day = DateOf(row_.occurred_at + shift, rules_.zone);
      return day < rules_.start_date || completeness_.statements.contains(day);
    };
    return has_come(-rules_.cutoff_window) && has_come(rules_.cutoff_window);
  }

  bool IsPaidUnderItsKey(Side side) const {
    return Any([&](const Record& r) {
      return r.side == side && r.settled() && IsNear(r, row_, rules_) &&
             KeyOf(View(r), rules_.keys) == KeyOf(View(row_), rules_.keys);
    });
  }

  bool IsBilledAtAll() const {
    return Any([](const Record& r) { return r.side == Side::kChannel; });
  }

  bool IsBorneOut(bool only_nearby) const {
    return Any([&](const Record& r) {
      return r.side == Side::kChannel && TellOfOnePayment(row_, r) && (!only_nearby || IsNear(r, row_, rules_));
    });
  }

  // The rows of its order nearby are all parts, and add up to it.
  bool IsBilledInParts() const {
    std::optional<Record> sum;
    for (const Record& r : records_) {
      const MatchKey key = KeyOf(View(r), rules_.keys);
      const bool is_of_order =
          key.keyless || key == KeyOf(View(row_), rules_.keys) || KeyOf(View(row_), rules_.keys).keyless;
      if (r.side != Side::kChannel || !r.settled() || !IsNear(r, row_, rules_) || !is_of_order) continue;
      if (r.payment_id.empty()) return false;
      if (sum) {
        sum->amount_minor += r.amount_minor;
      } else {
        sum = r;
      }
    }
    return sum && TellOfOnePayment(row_, *sum);
  }

  // Nothing has its references but our unpaid records under a key.
  bool IsPlainlyLost() const {
    return row_.date >= rules_.start_date && GraceHasPassed() && !StatementsHaveCome() && !has_keyless_relative_ &&
           !Any([&](const Record& r) {
             return r.side == Side::kChannel || r.settled() || KeyOf(View(r), rules_.keys).keyless;
           });
  }

 private:
  bool Any(const std::function<bool(const Record&)>& is_sought) const {
    return std::ranges::any_of(records_, is_sought);
  }

  const Record row_;
  const Completeness& completeness_;
  const MatchRules& rules_;
  // Those of both sides that have one of its references.
  std::vector<Record> records_;
  // Whether a keyless record has no reference of the row, but one of those records.
  bool has_keyless_relative_ = false;
};

// `a` is of a live row. If it was decided, it keeps the day that it had before a change of zone.
bool ShowTheSame(const Finding& a, const Finding& b, const MatchRules& rules) {
  const auto ours = [](const Finding& f) { return f.internal ? ClaimOf(View(*f.internal)) : 0; };
  const auto others = [](const Finding& f) {
    return Distinct(Pluck(f.others, [](const Record& r) { return ClaimOf(View(r)); }));
  };
  return a.channel && b.channel && others(a) == others(b) && a.type == b.type && a.record_count == b.record_count &&
         ours(a) == ours(b) && TellOfOnePayment(*a.channel, *b.channel) &&
         IsNear(InZone(*a.channel, rules), *b.channel, rules);
}

}  // namespace

bool TellOfOnePayment(const Record& a, const Record& b) {
  const auto differ = [](const std::string& x, const std::string& y) { return !x.empty() && !y.empty() && x != y; };
  return ShareAReference(a, b) && a.settled() && b.settled() && a.amount_minor == b.amount_minor &&
         !differ(a.merchant_ref, b.merchant_ref) && !differ(a.channel_ref, b.channel_ref);
}

void LiveRows::Add(const std::vector<Record>& payments, const std::vector<Record>& refunds) {
  for (const Record& row : payments) told_[ClaimOf(View(row))].reports.push_back(row);
  for (const Record& row : refunds) {
    if (!row.merchant_ref.empty()) refunded_orders_.insert(row.merchant_ref);
  }
}

void LiveRows::Follow(const Model& model, const MatchRules& rules, bool takes_due_rows) {
  using enum Told::State;
  for (auto& [claim, told] : told_) {
    if (told.state == kFree) continue;
    const Surroundings around(told.reports.front(), model, rules);
    if (told.state == kWaits && !(takes_due_rows && around.GraceHasPassed())) continue;
    told.state = around.IsPlainlyLost() ? kLost : kFree;
  }
}

void LiveRows::CheckIsLost(const Finding& finding, const Model& model, const MatchRules& rules) const {
  const Record& row = *finding.channel;
  if (!told_.contains(ClaimOf(View(row)))) Fail("the channel never told of it", finding);
  const Surroundings around(row, model, rules);
  if (!around.GraceHasPassed()) Fail("a live row was judged within its grace", finding);
  if (around.StatementsHaveCome() || around.IsPaidUnderItsKey(Side::kChannel) || around.IsBorneOut(true))
    Fail("a live row has outlasted its statement", finding);
  if (around.IsPaidUnderItsKey(Side::kInternal) || (finding.internal && finding.internal->settled()))
    Fail("a live row differs from a paid record", finding);
}

void LiveRows::CheckDifferences(std::span<const Difference* const> latest, const Model& model,
                                const MatchRules& rules) const {
  for (const Difference* d : latest) {
    if (!IsOpen(d->status) || !IsLive(d->finding)) continue;
    CheckIsLost(d->finding, model, rules);
    if (d->finding.date != DateOf(d->finding.channel->occurred_at, rules.zone))
      Fail("a live difference is on another day than its row", d->finding);
  }
  for (const auto& [claim, told] : told_) {
    if (told.state != Told::State::kLost) continue;
    const Record& row = told.reports.front();
    // Another report of its order may be the one that counts, and that one's days may have their statements.
    const auto is_rival = [&](const auto& other) {
      return other.second.state == Told::State::kFree && ShareAReference(other.second.reports.front(), row);
    };
    const auto shows_it = [&](const Difference* d) {
      const auto is_its_order = [&](const Record& r) { return r.side == Side::kChannel && ShareAReference(r, row); };
      const Finding& f = d->finding;
      return (IsOpen(d->status) || d->closed_by_person) && f.channel &&
             (is_its_order(*f.channel) || std::ranges::any_of(f.others, is_its_order));
    };
    if (std::ranges::none_of(latest, shows_it) && std::ranges::none_of(told_, is_rival))
      Fail("a lost order is missed", {.date = row.date, .channel = row});
  }
}

void LiveRows::CheckRequest(const Difference& difference, const Model& model, const MatchRules& rules) {
  const Finding& finding = difference.finding;
  const Record& row = *finding.channel;
  if (difference.status != DiffStatus::kManualRepairing && row.kind == Kind::kPayment &&
      refunded_orders_.contains(row.merchant_ref))
    Fail("an order was repaired after its live refund", finding);
  if (!row.is_live) return;
  CheckIsLost(finding, model, rules);
  asked_to_repair_[{difference.group_id, ClaimOf(View(row))}] = row;
}

Evidence LiveRows::EvidenceOf(const engine::Repair& repair, const Model& model, const MatchRules& rules) const {
  const auto told = told_.find(repair.claim);
  if (told == told_.end()) return Evidence::kGone;
  if (const auto asked = asked_to_repair_.find({repair.group_id, repair.claim}); asked != asked_to_repair_.end()) {
    const Surroundings around(asked->second, model, rules);
    const bool still_awaited = !around.IsBilledAtAll() && !around.StatementsHaveCome();
    if (around.IsBorneOut(true) || around.IsBilledInParts() || still_awaited) return Evidence::kThere;
  }
  const auto is_refuted = [&](const Record& report) {
    const Surroundings around(report, model, rules);
    const auto is_borne_out = [&](const auto& other) {
      const Record& row = other.second.reports.front();
      const bool may_speak_for_it =
          other.first == repair.claim || (!row.merchant_ref.empty() && !row.channel_ref.empty());
      return may_speak_for_it && TellOfOnePayment(row, report) && Surroundings(row, model, rules).IsBorneOut(false);
    };
    return std::ranges::none_of(told_, is_borne_out) && !around.IsBilledInParts() &&
           (around.StatementsHaveCome() || around.IsPaidUnderItsKey(Side::kChannel));
  };
  return std::ranges::all_of(told->second.reports, is_refuted) ? Evidence::kGone : Evidence::kInDoubt;
}

int64_t CheckTakeovers(const std::vector<Difference>& before, const Observed& after, const Model& model,
                       const MatchRules& rules) {
  int64_t takeovers = 0;
  for (const Difference& was : before) {
    const bool has_successor = std::ranges::count(before, std::optional(was.id), &Difference::predecessor_id) > 0;
    if (!IsLive(was.finding) || !(IsOpen(was.status) || was.closed_by_person) || has_successor) continue;
    const Difference& now = *std::ranges::find(after.differences, was.id, &Difference::id);
    if (!now.finding.lead().is_live && ShowTheSame(was.finding, now.finding, rules)) {
      ++takeovers;
      continue;
    }
    // Its group may have gone on with another row of the order, or have lost its match by hand.
    if (IsOpen(now.status) || was.status == DiffStatus::kFixed) continue;
    const auto has_its_payment = [&](const auto& statement) {
      return std::ranges::any_of(statement.second,
                                 [&](const Record& r) { return TellOfOnePayment(*was.finding.channel, r); });
    };
    // Only one of several statements can take it over.
    if (std::ranges::count_if(model.statements(), has_its_payment) > 1) continue;
    for (const Difference& d : after.differences) {
      if (std::ranges::count(before, d.id, &Difference::id) == 0 && ShowTheSame(was.finding, d.finding, rules))
        Fail("a live difference was not taken over", was.finding);
    }
  }
  return takeovers;
}

}  // namespace reckon::simulation
