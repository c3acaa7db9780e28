#include "tests/simulation/merchant.h"

#include <fmt/core.h>

#include "domain/lists.h"
#include "tests/simulation/promises.h"

namespace reckon::simulation {

using engine::RepairState;

void Merchant::BeginPass(std::optional<uint64_t> seed, Hooks hooks) {
  dice_.reset();
  if (seed) dice_.emplace(*seed);
  hooks_ = std::move(hooks);
}

std::vector<std::string> Merchant::Applied() const {
  return Pluck(applied_, [](const auto& entry) { return entry.first; });
}

std::vector<Incoming> Merchant::RepairedRecords() const {
  std::vector<Incoming> records;
  for (const auto& [repair_no, request] : applied_) {
    const Finding& finding = request.finding;
    // A record that came in a file changes only with the next one.
    if (request.action == RepairAction::kRefund || (finding.internal && !finding.internal->version)) continue;
    Record r = finding.internal.value_or(*finding.channel);
    if (!finding.internal) r.payment_id = fmt::format("R{}-{}", r.merchant_ref, r.channel_ref);
    r.side = Side::kInternal;
    r.is_live = false;
    r.status = finding.channel->status;
    r.fee_minor.reset();
    r.version = r.version.value_or(0) + 1;
    records.push_back({r});
  }
  return records;
}

ChannelAnswer Merchant::AskChannel(const Finding& finding) {
  crashes_.Tick();
  if (hooks_.while_channel_is_asked) std::exchange(hooks_.while_channel_is_asked, {})();
  if (Fails(30)) return {.problem = "it timed out"};
  if (Fails(5)) return {.kind = ChannelAnswer::Kind::kNoSuchTrade};
  const Record& billed = *finding.channel;
  return {.kind = ChannelAnswer::Kind::kFound,
          .status = std::string(Name(billed.status)),
          .amount_minor = billed.amount_minor,
          .currency = std::string(billed.currency.code()),
          .merchant_ref = std::string(finding.Either(&Record::merchant_ref)),
          .channel_ref = std::string(finding.Either(&Record::channel_ref))};
}

engine::ServiceAnswer Merchant::CallService(const engine::Repair& repair) {
  crashes_.Tick();
  if (Fails(25)) return {RepairState::kPending, "the request was lost"};
  if (heard_.try_emplace(repair.repair_no, repair.request).first->second != repair.request) {
    throw BrokenPromise("a repair_no came again with other content");
  }
  const bool refused = !applied_.contains(repair.repair_no) && Fails(15);
  if (!refused && !applied_.contains(repair.repair_no)) Apply(repair);
  crashes_.Tick();
  if (Fails(45)) return {RepairState::kPending, "the reply was lost"};
  return {refused ? RepairState::kRefused : RepairState::kApplied, "answered"};
}

// The statement's row that has taken the repaired difference over, if one has.
std::optional<Record> Merchant::StatementRowOf(const Request& earlier) const {
  for (const Difference& d : deployment_.Differences()) {
    if (d.id != earlier.diff_id) continue;
    const Record& now = d.finding.lead();
    if (now.side == Side::kChannel && !now.is_live && TellOfOnePayment(*earlier.finding.channel, now)) return now;
  }
  return std::nullopt;
}

// References may be used again after the lookback, counted from a live row's own day or from its statement's.
// Two rows of statements may each fit a live row, and yet be two payments by their references.
bool Merchant::IsOnePayment(const Request& earlier, const Record& billed) const {
  const MatchRules& rules = deployment_.rules();
  const Record& other = *earlier.finding.channel;
  const std::optional<Record> stated = other.is_live || billed.is_live ? StatementRowOf(earlier) : std::nullopt;
  const auto is_far = [&](ReconDate day) { return std::abs(day - billed.date) > rules.lookback_days; };
  if (is_far(other.is_live ? DateOf(other.occurred_at, rules.zone) : other.date) || (stated && is_far(stated->date)))
    return false;
  if (other.kind == billed.kind && other.merchant_ref == billed.merchant_ref && other.channel_ref == billed.channel_ref)
    return true;
  return BooksMoney(earlier.action) && (other.is_live || billed.is_live) && TellOfOnePayment(other, billed) &&
         (!stated || TellOfOnePayment(*stated, billed));
}

void Merchant::Apply(const engine::Repair& repair) {
  const Request& request = requests_.at(repair.request);
  const Record& billed = *request.finding.channel;
  for (const auto& [repair_no, earlier] : applied_) {
    if (earlier.action == request.action && IsOnePayment(earlier, billed)) {
      throw BrokenPromise(fmt::format("{} was applied twice to {}", Name(request.action), Describe(billed)));
    }
  }
  applied_[repair.repair_no] = request;
}

std::string Merchant::NumberFor(std::string_view text) {
  return fmt::format("R{:08X}{:08X}", HashReference(text), HashReference(std::string(text.rbegin(), text.rend())));
}

// In the fields that the real request has, with its number first. The store reads it as JSON to make the event.
std::string Merchant::RequestFor(const std::string& repair_no, RepairAction action, const Difference& difference) {
  hooks_.before_request(difference, action);
  const Finding& f = difference.finding;
  std::string text =
      fmt::format(R"({{"repair_no":"{}","asks":"{} {} {} {} {} {}"}})", repair_no, Name(action),
                  f.Either(&Record::merchant_ref), f.Either(&Record::channel_ref), f.channel->amount_minor,
                  f.internal ? Name(f.internal->status) : "none", ToUnixMillis(f.channel->occurred_at));
  requests_.try_emplace(text, Request{action, f, difference.id});
  return text;
}

bool Merchant::AskTheSame(const std::string& request, const std::string& other) {
  return request.substr(request.find(',')) == other.substr(other.find(','));
}

void Merchant::RepairInParallel(size_t count, const std::function<void(size_t)>& work) {
  for (size_t i = 0; i < count; ++i) work(i);
}

}  // namespace reckon::simulation
