#include <fmt/core.h>

#include "config/close_settings.h"
#include "proof/month/bundle.h"
#include "proof/month/ledger_part.h"
#include "proof/month/payouts.h"
#include "resources/books.h"
#include "resources/ledger.h"
#include "resources/shared_banks.h"
#include "store/closes.h"
#include "store/month_closes.h"

namespace reckon::proof {
namespace {

// A statement's rows may be some days older than it is.
constexpr int kDaysOfEarlierReports = 7;

bool TraceAlike(const PayoutEvidence& a, const PayoutEvidence& b, Month month) {
  const auto outcome = [&](const PayoutEvidence& evidence) {
    return Pluck(TracePayouts(evidence, month, "the settlement"), [&](const auto& channel) {
      return std::pair(AsFarAsProved(channel.second.payouts, month),
                       Distinct(Pluck(channel.second.findings, FingerprintOf)));
    });
  };
  return outcome(a) == outcome(b);
}

// The bank's older statements stay out of the bundle, unless the month's payouts depend on them.
PayoutEvidence WithoutOldStatements(const PayoutEvidence& all, Month month) {
  PayoutEvidence recent = all;
  const auto is_old = [&](const BookedStatement& booked) { return Month(booked.statement.last_day) < month - 1; };
  return std::erase_if(recent.bank->statements, is_old) == 0 || TraceAlike(all, recent, month) ? recent : all;
}

class MonthCollector {
 public:
  MonthCollector(Resources& resources, MonthManifest& manifest, Parts& parts)
      : resources_(resources), manifest_(manifest), month_(manifest.month), parts_(parts) {}

  void Run() {
    for (ChannelOfManifest& listed : manifest_.channels) {
      const store::Channel& channel = resources_.Channel(listed.name);
      if (resources_.config().Channel(channel.name).settlement) listed.settlement = AddSettlement(channel);
      parts_.Add(ChannelPart(channel.name, kSettingsPart),
                 resources_.config().close->matching_settings.at(channel.name));
      parts_.Add(ChannelPart(channel.name, kBooksPart),
                 MonthJson(ReadBooks(resources_, channel, FollowedRows::kAll, keep_going_)));
      AddLedger(channel);
      AddDecisions(channel);
      AddDays(channel);
    }
  }

 private:
  RawFile AddFile(const std::string& folder, const SourceFile& file) {
    RawFile raw{file.id, file.name, PartName(folder, file)};
    parts_.Add(raw.part, *resources_.files().Open(file.sha256));
    return raw;
  }

  std::vector<RawFile> AddFiles(const std::string& folder, std::vector<uint32_t> ids) {
    return Pluck(store::FilesWithIds(*db_, Distinct(std::move(ids))),
                 [&](const SourceFile& file) { return AddFile(folder, file); });
  }

  // Returns its part, which the channels of one bank share.
  std::string AddSettlement(const store::Channel& channel) {
    const store::Settling settling = SettlingOf(resources_, channel);
    std::string part = fmt::format("settlement/{}.json", settling.channels.front().channel->name);
    if (parts_.all().contains(part)) return part;
    auto read = store::SettleForEvidence(resources_.pool(), settling, parts_.scratch(), keep_going_);
    PayoutEvidence evidence;
    for (size_t c = 0; c < settling.channels.size(); ++c) {
      const auto [paying, rules] = settling.channels[c];
      evidence.channels.push_back({paying->name, paying->rules.zone.name(), paying->rules.start_date, *rules,
                                   std::move(read.statements[c]), std::move(read.choices[c])});
      if (std::ranges::count(manifest_.channels, paying->name, &ChannelOfManifest::name) > 0)
        AddReports(evidence.channels.back());
    }
    if (settling.bank) {
      const BankConfig& bank = BankNamed(resources_.config(), settling.bank->name);
      evidence.bank = {bank.name, bank.read.settings, bank.format->parser_version, std::move(read.bank)};
      evidence = WithoutOldStatements(evidence, month_);
      evidence.bank->files = AddFiles(
          "banks/" + bank.name,
          Pluck(evidence.bank->statements, [](const BookedStatement& booked) { return booked.statement.file_id; }));
    }
    parts_.Add(part, MonthJson(evidence));
    return part;
  }

  void AddReports(PayingChannel& channel) {
    std::vector<uint32_t> ids;
    for (const ReportedShare& share : channel.statements.reported) {
      if (share.date >= ReconDate(month_) - kDaysOfEarlierReports && share.date <= LastDayOf(month_) + 1)
        ids.push_back(share.file_id);
    }
    channel.reports = AddFiles(ChannelPart(channel.name, "payout-reports"), ids);
  }

  void AddLedger(const store::Channel& channel) {
    auto ledger = ReadLedger(resources_, channel, LastDayOf(month_));
    if (!ledger || Month(ledger->facts.rules.from) > month_) return;
    LedgerEvidence evidence{std::move(ledger->facts)};
    for (const LedgerImport& counting : ledger->imports) {
      const auto is_of_month = [&](const auto& day) {
        return Month(day.first) == month_ && day.second == counting.import.id;
      };
      if (std::ranges::none_of(evidence.facts.covered, is_of_month)) continue;
      evidence.files.push_back(AddFile(ChannelPart(channel.name, "ledger"), counting.import.file));
      evidence.files.back().settings = counting.settings;
    }
    AddLedgerPart(parts_, ChannelPart(channel.name, kLedgerPart), std::move(evidence));
  }

  void AddDecisions(const store::Channel& channel) {
    parts_.Produce(ChannelPart(channel.name, kDecisionsPart), [&](const Parts::Write& write) {
      InSlices(store::IdsOfStandingSubjectDifferences(*db_, channel, ReconDate(month_ - 1)), [&](auto ids) {
        for (const Difference& d : store::DifferencesWithIds(*db_, ids))
          write(DecisionLine(d, store::HistoryOf(*db_, d.id), {}));
      });
    });
  }

  void AddDays(const store::Channel& channel) {
    for (const store::Close& close : store::FindCloses(*db_, channel, ReconDate(month_), LastDayOf(month_))) {
      if (!close.reopened_at)
        parts_.Add(DayPart(channel.name, close.date), *resources_.files().Open(close.bundle_sha256));
    }
  }

  Resources& resources_;
  MonthManifest& manifest_;
  const Month month_;
  Parts& parts_;
  const store::Pool::Lease db_ = resources_.pool().Get();
  const std::function<void()> keep_going_ = [this] { parts_.KeepGoing(); };
};

}  // namespace

void CollectMonth(Resources& resources, MonthManifest& manifest, Parts& parts) {
  MonthCollector(resources, manifest, parts).Run();
}

}  // namespace reckon::proof
