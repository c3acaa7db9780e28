#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include "adapters/files/scratch_file.h"
#include "channels/channels.h"
#include "config/wallet_settings.h"
#include "statements/balances.h"
#include "store/server.h"
#include "store/sources/clock_column.h"
#include "store/sources/rows_of_day.h"

namespace reckon::channels {
namespace {

void AppendCell(std::string& csv, std::string_view text) {
  if (text.find_first_of("\",\r\n") == std::string_view::npos) {
    csv += text;
    return;
  }
  csv += '"';
  for (const char c : text) csv.append(c == '"' ? 2 : 1, c);
  csv += '"';
}

// Exports a day of the merchant's two tables as CSV files, so that what was checked is kept like any statement.
class WalletTables final : public StatementSource {
 public:
  explicit WalletTables(const SourceContext& context)
      : context_(context),
        replica_(*context.config.wallets->replica),
        zone_(context.config.channel.rules.zone),
        db_(store::Connect(replica_.server)),
        accounts_(*db_, replica_.accounts_table),
        ledger_(*db_, replica_.ledger_table),
        time_(ledger_, replica_.Column("time"), zone_) {}

  Availability Probe(ReconDate date) override {
    if (store::Now(*db_) < SpanOf(date, zone_).end) return {State::kComing, FormatDate(date) + " has not ended"};
    const std::string location = LocationOf(replica_.accounts_table);
    if (store::HasAnyRow(*db_, AccountsOf(date))) return {State::kReady, location};
    return {State::kMissing, fmt::format("{} has no balances of {}", location, FormatDate(date))};
  }

  // One snapshot: a replica that has a day's closing balances also has the entries that came before them.
  std::vector<DownloadedFile> Download(ReconDate date) override {
    std::vector<DownloadedFile> files;
    store::ReadSnapshot(*db_, [&] {
      files.push_back(Export(BalanceFile::kAccounts, date));
      files.push_back(Export(BalanceFile::kLedger, date));
    });
    return files;
  }

 private:
  std::string LocationOf(const std::string& table) const {
    return fmt::format("table {} of {}", table, replica_.server.database);
  }

  store::RowsOfDay AccountsOf(ReconDate date) const {
    return {accounts_, accounts_.Column(replica_.Column(WalletSettings::kDateColumn)), date};
  }

  store::RowsOfDay EntriesOf(ReconDate date) const { return {ledger_, time_.column(), date, zone_}; }

  DownloadedFile Export(BalanceFile file, ReconDate date) {
    const bool entries = file == BalanceFile::kLedger;
    const std::vector<std::string> names = statements::BalanceColumns(file);
    const auto columns = Pluck(
        names, [&](const std::string& name) { return (entries ? ledger_ : accounts_).Column(replica_.Column(name)); });
    // An entry's last column is its time, and a TIMESTAMP must be marked as UTC.
    const std::string_view line_end = entries && time_.column().holds_instants() ? "Z\n" : "\n";

    ScratchFile copy(ScratchFile::UniquePath(context_.files->ScratchFolder()));
    Digest digest(DigestKind::kSha256);
    std::string csv = absl::StrJoin(names, ",") + "\n";
    const auto flush = [&] {
      context_.keep_going();
      digest.Update(csv);
      copy.Append(csv);
      csv.clear();
    };
    store::ForEachRow(*db_, entries ? EntriesOf(date) : AccountsOf(date), columns, [&](auto cells) {
      for (const std::string_view cell : cells) {
        AppendCell(csv, cell);
        csv += ',';
      }
      csv.replace(csv.size() - 1, 1, line_end);
      if (csv.size() >= kFlushBytes) flush();
    });
    flush();
    DownloadedFile stored{.sha256 = digest.FinishHex(),
                          .size = copy.size(),
                          .file_name = fmt::format("{}-{}.csv", entries ? "ledger" : "accounts", FormatDate(date)),
                          .location = LocationOf(entries ? replica_.ledger_table : replica_.accounts_table)};
    context_.files->Adopt(copy.path(), stored.sha256);
    return stored;
  }

  static constexpr size_t kFlushBytes = size_t{256} << 10;

  SourceContext context_;
  const WalletReplica& replica_;
  absl::TimeZone zone_;
  store::OwnedConnection db_;
  store::SourceTable accounts_;
  store::SourceTable ledger_;
  store::ClockColumn time_;
};

}  // namespace

std::unique_ptr<StatementSource> OpenWalletReplica(const SourceContext& context) {
  return std::make_unique<WalletTables>(context);
}

}  // namespace reckon::channels
