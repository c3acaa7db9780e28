#include "operations/uploaded_file.h"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "adapters/files/digest.h"
#include "resources/four_eyes.h"
#include "store/open_differences.h"

namespace reckon::operations {
namespace {

// A request cannot be interrupted.
void KeepGoing() {}

void RequireFitting(const Upload& upload, const UploadOptions& options) {
  using enum UploadKind;
  if ((options.kind == kBank) == upload.bank.empty())
    throw UsageError(upload.bank.empty() ? "this upload is for a channel" : "this upload is for a bank");
  if (options.repair && options.kind != kStatement) throw UsageError("only a statement takes `repair`");
  if (!options.export_name.empty() && options.kind != kRecords) throw UsageError("only records take `export`");
  if (options.kind == kBank && options.replace) throw UsageError("a bank's file takes no `replace`");
}

int64_t CountRows(const RowsByDay& rows) {
  int64_t count = 0;
  for (const auto& [key, sums] : rows) count += sums.settled.count + sums.other.count;
  return count;
}

ImportCounts CountsOf(const engine::ImportResult& r) {
  return {.read = r.read,
          .added = r.added,
          .changed = r.updated,
          .unchanged = r.read - r.added - r.updated - r.outdated - r.sealed,
          .outdated = r.outdated,
          .withdrawn = r.withdrawn,
          .kept = r.kept,
          .sealed = r.sealed,
          .filtered = r.filtered,
          .repeated = r.repeated};
}

ImportCounts CountsOf(const StatementImport& s) {
  const auto days = [&](DayChange change) { return std::ranges::count(s.days, change, &StatementDay::change); };
  return {.read = CountRows(s.rows) + CountRows(s.left_out),
          .added = days(DayChange::kNew),
          .changed = days(DayChange::kChanged),
          .unchanged = days(DayChange::kSame),
          .outside_its_days = CountRows(s.left_out),
          .repeated = s.repeated};
}

ImportCounts CountsOf(const store::BankImportResult& r) {
  return {.read = r.entries,
          .added = r.added - r.replaced,
          .changed = r.replaced,
          .unchanged = r.unchanged,
          .repeated = r.repeated};
}

template <class Preview>
UploadEffects EffectsOfJudged(const Preview& preview) {
  return {preview, CountsOf(preview.result), preview.judged.effects.cleared, preview.judged.effects.cleared_digest};
}

void AddOpenDifferences(store::Connection& db, const store::Channel& channel,
                        const std::function<bool(const Finding&)>& is_wanted, UploadEffects& effects) {
  std::set<ReconDate> days;
  for (const auto& total : store::ReadDifferenceTotals(db, channel, engine::kFirstRecordDay, engine::kLastRecordDay)) {
    if (IsOpen(total.status)) days.insert(total.date);
  }
  for (const ReconDate day : days) {
    store::ForEachOpenDifference(db, channel, day, [&](Difference&& open) {
      if (!is_wanted(open.finding)) return;
      effects.cleared += OpenMoney::Of(open.finding);
      effects.cleared_digest += open.finding.fingerprint;
    });
  }
}

// A day's rows bear on matches within the lookback, and on the payouts of any day.
UploadEffects EffectsOfStatement(Resources& resources, const std::string& name, const StatementImport& preview) {
  UploadEffects effects{preview, CountsOf(preview)};
  std::set<ReconDate> changed;
  for (const StatementDay& day : preview.days) {
    if (day.change != DayChange::kSame) changed.insert(day.date);
  }
  if (changed.empty()) return effects;
  const store::Channel& channel = resources.Channel(name);
  const auto is_of_payouts = [](const Finding& finding) { return finding.run_type != RunType::kMatching; };
  const auto is_within_reach = [&](const Finding& finding) {
    const int lookback = channel.rules.lookback_days;
    return is_of_payouts(finding) ||
           changed.lower_bound(finding.date - lookback) != changed.upper_bound(finding.date + lookback);
  };
  const auto db = resources.pool().Get();
  AddOpenDifferences(*db, channel, is_within_reach, effects);
  const auto& settlement = resources.config().Channel(name).settlement;
  if (!settlement || !settlement->bank) return effects;
  for (const std::string& other : settlement->bank->channels) {
    if (other != name) AddOpenDifferences(*db, resources.ChannelAsStored(other), is_of_payouts, effects);
  }
  return effects;
}

}  // namespace

bool RepairsByItself(const ChannelConfig& channel) {
  const RepairGuards* guards = channel.guards();
  const auto has_actions = [](const auto& biz_type) { return !biz_type.second.empty(); };
  return guards != nullptr &&
         (!guards->actions.empty() || std::ranges::any_of(guards->actions_by_biz_type, has_actions));
}

UploadedFile::UploadedFile(Resources& resources, const Upload& upload)
    : resources_(resources), upload_(upload), copy_(ScratchFile::UniquePath(resources.files().ScratchFolder())) {
  Digest digest(DigestKind::kSha256);
  ReadUpload(resources.files(), upload, [&](std::string_view bytes) {
    digest.Update(bytes);
    copy_.Append(bytes);
  });
  sha256_ = digest.FinishHex();
}

FileLabel UploadedFile::Label() const { return {upload_.name, "uploaded by " + upload_.uploaded_by}; }

FlowFile UploadedFile::AsRecords(const UploadOptions& options) const {
  return {upload_.channel, copy_.path(), options.covers, options.replace, options.export_name, Label()};
}

StatementFile UploadedFile::AsStatement(const UploadOptions& options) const {
  return {.channel = upload_.channel,
          .path = copy_.path(),
          .covers = options.covers,
          .replace = options.replace,
          .repair = options.repair,
          .label = Label()};
}

UploadEffects UploadedFile::Try(const UploadOptions& options) const {
  RequireFitting(upload_, options);
  const Config& config = resources_.config();
  const std::string& actor = upload_.uploaded_by;
  UploadEffects effects;
  if (options.kind == UploadKind::kRecords) {
    effects = EffectsOfJudged(PreviewFlowFile(resources_, AsRecords(options), actor, KeepGoing));
  } else if (options.kind == UploadKind::kStatement) {
    const StatementImport preview = PreviewStatementFile(resources_, AsStatement(options), KeepGoing);
    effects = EffectsOfStatement(resources_, upload_.channel, preview);
  } else {
    effects = EffectsOfJudged(
        PreviewBankFile(resources_, upload_.bank, copy_.path(), actor, KeepGoing, options.covers, Label()));
  }
  effects.takes_two_people =
      TakesTwoPeople(config, *resources_.pool().Get(), effects.cleared, options.kind != UploadKind::kRecords);
  effects.may_lead_to_repairs =
      RepairsByItself(config.Channel(upload_.channel)) && (options.kind == UploadKind::kRecords || options.repair);
  return effects;
}

ImportedUpload UploadedFile::Import(const Runs& runs, const UploadOptions& options) const {
  const std::string& actor = upload_.uploaded_by;
  if (options.kind == UploadKind::kRecords) {
    const auto result = ImportFlowFile(resources_, AsRecords(options), actor, KeepGoing);
    return {result.import_id.value_or(0), CountsOf(result)};
  }
  if (options.kind == UploadKind::kStatement) {
    const auto result = ImportStatementFile(resources_, runs, AsStatement(options), actor, KeepGoing);
    return {result.import_id.value_or(0), CountsOf(result)};
  }
  const auto result = ImportBankFile(resources_, upload_.bank, copy_.path(), actor, KeepGoing, options.covers, Label());
  return {result.import_id, CountsOf(result)};
}

}  // namespace reckon::operations
