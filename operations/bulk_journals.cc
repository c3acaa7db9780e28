#include "operations/bulk_journals.h"

#include <fmt/core.h>

#include "domain/sums.h"
#include "operations/bulk_requests.h"
#include "store/differences.h"
#include "store/journals.h"

namespace reckon::operations {

using store::BulkDecision;
using store::BulkMember;

std::optional<BulkDecision> AskToPublishJournals(Resources& resources, store::Connection& db, const Caller& caller,
                                                 const BulkDecision& accepted, const std::string& reason) {
  if (!resources.config().Channel(accepted.channel->name).journal) return std::nullopt;
  const auto decided = store::MembersOf(db, accepted.id, 0, INT64_MAX, {.outcomes = {store::MemberOutcome::kDecided}});
  std::vector<BulkMember> members;
  std::vector<JournalLine> sum;
  Amounts debits_minor;
  InSlices(Pluck(decided, &BulkMember::diff_id), [&](auto ids) {
    const auto group_ids = Pluck(store::DifferencesWithIds(db, ids), &Difference::group_id);
    for (const engine::Journal& journal : store::LockJournals(db, group_ids)) {
      if (journal.state != engine::JournalState::kProposed || journal.reverses || journal.approval_id ||
          !std::ranges::binary_search(ids, journal.diff_id)) {
        continue;
      }
      members.push_back({journal.diff_id, static_cast<uint64_t>(journal.id)});
      sum.insert(sum.end(), journal.lines.begin(), journal.lines.end());
      for (const JournalLine& line : journal.lines)
        AddTo(debits_minor[line.currency], std::max<int64_t>(line.amount_minor, 0));
    }
    sum = LinesToReach(sum, {});
  });
  if (members.empty()) return std::nullopt;
  std::ranges::sort(members, {}, &BulkMember::diff_id);
  const std::string selection =
      fmt::format("{} journal{} of bulk decision {}", members.size(), members.size() == 1 ? "" : "s", accepted.id);
  BulkDecision bulk = StoreBulkDecision(db, caller,
                                        {.channel = accepted.channel,
                                         .action = std::string(kPublishJournals),
                                         .reason = reason,
                                         .selection = selection,
                                         .total_minor = debits_minor},
                                        members, sum);
  store::LinkBulkToJournals(db, accepted.id, bulk);
  return bulk;
}

BulkDecision SubmitJournals(Resources& resources, const Caller& caller, const BulkDecision& accepted,
                            const std::string& reason) {
  if (!caller.SeesWholeChannels()) throw Forbidden("journals span a channel's tenants");
  RequireText("a reason", reason);
  const auto db = resources.pool().Get();
  std::optional<BulkDecision> bulk;
  store::Transact(*db, [&] { bulk = AskToPublishJournals(resources, *db, caller, accepted, reason); });
  if (!bulk) throw DiffConflict(fmt::format("bulk decision {} has no journal that waits to be submitted", accepted.id));
  return *std::move(bulk);
}

}  // namespace reckon::operations
