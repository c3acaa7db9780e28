#include "activities/settlement.h"

#include <fmt/core.h>

#include <map>

#include "adapters/transfer/transfer.h"
#include "intake/bank_file.h"
#include "intake/source_file.h"
#include "resources/shared_banks.h"
#include "store/fetched_files.h"
#include "store/settlement_run.h"

namespace reckon::activities {
namespace {

// Banks have no file for most weekends, so a missing day is asked for only until it is this far behind.
constexpr int kDaysAskedAgain = 14;

std::vector<ReconDate> DaysToFetch(const Call& call, const BankConfig& bank) {
  const auto db = call.Db();
  const auto fetched = store::FetchedBankDays(*db, bank.name);
  ReconDate first = ReconDate::max();
  for (const std::string& name : bank.channels) {
    first = std::min(first, call.environment.resources.config().Channel(name).channel.rules.start_date);
  }
  if (!fetched.empty()) first = std::max(first, fetched.back() - kDaysAskedAgain);
  std::vector<ReconDate> days;
  for (const ReconDate today = DateOf(store::Now(*db), bank.zone()); first <= today; ++first) {
    if (!std::ranges::binary_search(fetched, first)) days.push_back(first);
  }
  return days;
}

bool FetchDay(const Call& call, const BankConfig& bank, ReconDate day) {
  if (Probe(*bank.source, day).readiness != Readiness::kReady) return false;
  const DownloadedFile file =
      Download(*bank.source, day, call.files(), [&](auto, auto) { call.activity.ThrowIfStopped(); });
  ImportStoredBankFile(call.environment.resources.pool(), call.files(), bank, AsSourceFile(file), kSystemActor,
                       call.KeepGoing());
  store::NoteBankDayFetched(*call.Db(), bank.name, day);
  return true;
}

}  // namespace

StageResult FetchBankStatements(const Call& call, const messages::ChannelRequest&) {
  const BankConfig* bank = SettlementOf(call.config).bank.get();
  if (bank == nullptr || !bank->source) return {};
  int64_t files = 0;
  std::exception_ptr first_refusal;
  for (const ReconDate day : DaysToFetch(call, *bank)) {
    call.activity.ThrowIfStopped();
    try {
      files += FetchDay(call, *bank, day) ? 1 : 0;
    } catch (const InputRefused&) {
      // One bad file must not keep the later ones out.
      if (!first_refusal) first_refusal = std::current_exception();
    }
  }
  if (first_refusal) std::rethrow_exception(first_refusal);
  StageResult result;
  result.set_detail(fmt::format("{} new files", files));
  return result;
}

StageResult SettlePayouts(const Call& call, const messages::ChannelRequest&) {
  Resources& resources = call.environment.resources;
  const BankConfig* bank = SettlementOf(call.config).bank.get();
  StageResult result;
  if (const auto problem = ProblemWithBank(resources, bank)) {
    result.set_detail("payouts are not checked, because " + *problem);
    return result;
  }
  if (bank != nullptr) ReadBankFilesAgain(*resources.pool().Get(), call.files(), *bank, call.KeepGoing());
  const auto counts = store::RunSettlement(resources.pool(), SettlingOf(resources, call.channel),
                                           call.files().ScratchFolder(), call.KeepGoing());
  result.set_detail(fmt::format("{} payouts judged; differences: {} opened, {} closed, {} changed", counts.groups,
                                counts.opened, counts.closed, counts.changed));
  return result;
}

}  // namespace reckon::activities
