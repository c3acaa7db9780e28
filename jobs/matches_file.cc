#include "jobs/matches_file.h"

#include <fmt/format.h>

#include <cerrno>
#include <system_error>

#include "adapters/files/csv_cell.h"
#include "domain/errors.h"

namespace reckon::jobs {

void MatchesFile::RequireGood() const {
  if (file_.good()) return;
  throw UsageError(fmt::format("cannot write {}: {}", path_.string(), std::generic_category().message(errno)));
}

void MatchesFile::Write(std::string_view text) {
  if (!file_.is_open()) {
    file_.open(path_, std::ios::binary);
    RequireGood();
    file_ << "match_id,state,rule,type,side,payment_id,merchant_ref,channel_ref,kind,status,date,amount_minor,currency,"
             "party,text,line,evidence\n";
  }
  file_ << text;
  RequireGood();
}

void MatchesFile::Add(const engine::ShownGroup& group) {
  const std::string start = fmt::format("{},{},{},{}", ++groups_, group.outcome ? Name(*group.outcome) : "SUGGESTED",
                                        CsvTextCell(group.rule), group.type ? Name(*group.type) : "");
  const std::string evidence = CsvTextCell(group.evidence);
  fmt::memory_buffer rows;
  for (const RecordView* r : group.members) {
    const ReconDate day = DateOf(r->occurred_at, zone_);
    fmt::format_to(fmt::appender(rows), "{},{},{},{},{},{},{},{:04}-{:02}-{:02},{},{},{},{},{},{}\n", start,
                   Name(r->side), CsvTextCell(r->payment_id), CsvTextCell(r->merchant_ref), CsvTextCell(r->channel_ref),
                   Name(r->kind), Name(r->status), day.year(), day.month(), day.day(), r->amount_minor,
                   r->currency.code(), CsvTextCell(r->party), CsvTextCell(r->text), r->line, evidence);
  }
  Write({rows.data(), rows.size()});
}

void MatchesFile::Finish() {
  Write("");
  file_.close();
  RequireGood();
}

}  // namespace reckon::jobs
