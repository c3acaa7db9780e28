#include "operations/rule_matches.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "domain/lists.h"
#include "engine/rule_pass.h"
#include "store/batches.h"
#include "store/closes.h"
#include "store/feed.h"
#include "store/rule_store.h"
#include "store/sealed_days.h"
#include "store/second_level.h"

namespace reckon::operations {
namespace {

NotFound Unknown(int64_t id) {
  return NotFound{fmt::format("there is no rule match {}; one whose records have changed has another id", id)};
}

const store::Channel& ChannelOfMatch(Resources& resources, const Caller& caller, int64_t id) {
  const Channels visible = VisibleChannels(resources, caller);
  const auto channel_id = store::ChannelIdOfRuleMatch(*resources.pool().Get(), id);
  const auto found = std::ranges::find(visible, channel_id.value_or(0), &store::Channel::id);
  if (found == visible.end() || !caller.SeesWholeChannels()) throw Unknown(id);
  return **found;
}

void RequireBreakable(store::Connection& db, const store::Channel& channel, const store::ListedRuleMatch& match) {
  if (match.state == engine::RuleMatchState::kBroken)
    throw DiffConflict(fmt::format("{} has already broken rule match {}", match.broken_by, match.id));
  const engine::SealedDays sealed = store::ReadSealedDays(db);
  std::set<ReconDate> days;
  for (const store::ListedRecord& record : match.records) {
    if (sealed.Contains(record.date)) throw InputRefused(FormatDate(record.date) + " is sealed, so its results stay");
    days.insert(record.date);
  }
  store::RequireNoneClosed(db, channel, days);
}

std::string Describe(const store::ListedRuleMatch& match) {
  const auto references = Pluck(match.records, &store::ListedRecord::reference);
  constexpr size_t kMostNamed = 20;
  return fmt::format("match {} of the rule \"{}\" ({})", match.id, match.rule,
                     absl::StrJoin(std::span(references).first(std::min(kMostNamed, references.size())), ", "));
}

}  // namespace

BrokenMatch BreakRuleMatch(Resources& resources, const Caller& caller, int64_t id, const std::string& reason) {
  caller.Require(Role::kOperator);
  RequireActor(caller.name);
  RequireText("a reason", reason);
  const store::Channel& channel = ChannelOfMatch(resources, caller, id);
  const auto db = resources.pool().Get();
  const auto read = [&] {
    auto found = store::RuleMatchesWithIds(*db, channel, std::span(&id, 1));
    if (found.empty()) throw Unknown(id);
    return std::move(found.front());
  };
  BrokenMatch broken{&channel};
  store::Transact(*db, [&] {
    store::LockChannel(*db, channel);
    broken.match = read();
    RequireBreakable(*db, channel, broken.match);
    store::Audit(*db, channel.id, caller.name, "break_match", fmt::format("{}: {}", Describe(broken.match), reason));
    store::BreakRuleMatch(*db, resources.pool(), channel, id, caller.name, reason);
  });
  store::RefreshBatchStates(*db, channel);
  broken.match.state = engine::RuleMatchState::kBroken;
  broken.match.diff_id.reset();
  broken.match.broken_by = caller.name;
  broken.match.broken_because = reason;
  return broken;
}

bool IsJudgedByItsRules(store::Connection& db, const store::Channel& channel) {
  const engine::ChannelView view = store::ReadChannelView(db, channel);
  return DaysWithOtherStamp(view, RuleStampsOf(*store::OpenRuleStore(db, channel), channel.rules, view)).empty();
}

}  // namespace reckon::operations
