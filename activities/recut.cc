#include "activities/recut.h"

#include <fmt/core.h>

#include "domain/errors.h"
#include "intake/statement_cut.h"
#include "store/imported_days.h"
#include "store/stored_channels.h"

namespace reckon::activities {
namespace {

enum class Holder : uint8_t { kNoStatement, kThisFile, kAnotherStatement };

// What each day's current statement is.
class Holders {
 public:
  Holders(const Call& call, const SourceFile& file) : call_(call), file_(file) {}

  Holder Of(ReconDate date) {
    const auto known = holders_.find(date);
    return known != holders_.end() ? known->second : holders_[date] = Find(date);
  }

 private:
  Holder Find(ReconDate date) const {
    const auto db = call_.Db();
    const auto current = store::CurrentBatch(*db, call_.channel, date);
    if (!current) return Holder::kNoStatement;
    const bool is_ours =
        store::IsCut(*db, current->id) && store::FilesOfBatch(*db, current->id).at(0).sha256 == file_.sha256;
    return is_ours ? Holder::kThisFile : Holder::kAnotherStatement;
  }

  const Call& call_;
  const SourceFile& file_;
  std::map<ReconDate, Holder> holders_;
};

// For each row, in the order of the file.
std::vector<Holder> HoldersInZone(const Call& call, const SourceFile& file, absl::TimeZone zone, ReconDate issued,
                                  Holders& holders) {
  ChannelConfig config = call.config;
  config.statement.options.zone = zone;
  DayOfRow day_of(zone);
  std::vector<Holder> of_rows;
  ReadStoredStatement(call.files(), config, file, issued, [&](const RecordView& row) {
    call.activity.ThrowIfStopped();
    of_rows.push_back(holders.Of(day_of(row)));
  });
  return of_rows;
}

}  // namespace

void CutAgain(const Call& call, const SourceFile& file, const std::set<ReconDate>& days) {
  const MatchRules& rules = call.channel.rules;
  const CoveredDays range{*days.begin(), *days.rbegin()};
  const absl::TimeZone old_zone =
      store::WithLayout(rules, store::ReadStoredChannel(*call.Db(), call.channel.id).layout).zone;
  const bool moves = old_zone.name() != rules.zone.name();
  Holders holders(call, file);
  const auto before = moves ? HoldersInZone(call, file, old_zone, range.last, holders) : std::vector<Holder>();

  size_t index = 0;
  const StatementCut cut(call.files(), call.config, file, range, [&](const RecordView& row) {
    call.activity.ThrowIfStopped();
    if (!moves) return;
    const Holder was = before.at(index++);
    const Holder is = holders.Of(row.date);
    const bool is_lost = was == Holder::kThisFile && is != was;
    if (!is_lost && !(was == Holder::kAnotherStatement && is == Holder::kThisFile)) return;
    throw InputRefused(fmt::format(
        "it cannot be cut into days again: in {}, this row is of {}, and so would {}. Undo that import, rebuild, and "
        "import the file again with the days that it covers in that zone",
        rules.zone.name(), FormatDate(row.date),
        is_lost ? "leave the days that the file counts for" : "count in two statements"));
  });
  for (const ReconDate date : days) cut.KeepPiece(call.files(), date);
}

}  // namespace reckon::activities
