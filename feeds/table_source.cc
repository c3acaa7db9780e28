#include <absl/strings/escaping.h>
#include <absl/strings/str_split.h>

#include "feeds/replica.h"
#include "feeds/source.h"

namespace reckon::feeds {
namespace {

constexpr size_t kRowsPerPage = 20'000;

// Each pass reads, page by page, all rows that changed since the time that the pass before could vouch for.
struct Pass {
  // The lowest value of the changed column to read.
  std::string from;
  // Within a pass: the last row read, and the time up to which the server had all writes when the pass began.
  std::optional<store::PageOfChanges::Place> after;
  std::optional<Instant> horizon;
  // From the passes that have ended: the table's earliest change, and the time up to which all were read.
  std::optional<Instant> first_change;
  std::optional<Instant> until;

  static Pass Load(Bookmark bookmark) {
    const auto instant = [&](const char* name) {
      return bookmark.contains(name) ? std::optional(FromUnixMillis(std::stoll(bookmark[name]))) : std::nullopt;
    };
    Pass pass{bookmark["from"], std::nullopt, instant("horizon"), instant("first_change"), instant("until")};
    if (bookmark.contains("after_change")) pass.after = {.changed = bookmark["after_change"]};
    if (pass.after && bookmark.contains("after_key")) pass.after->key = bookmark["after_key"];
    return pass;
  }

  Bookmark Save() const {
    Bookmark bookmark{{"from", from}};
    if (after) {
      bookmark["after_change"] = after->changed;
      if (after->key) bookmark["after_key"] = *after->key;
    }
    if (horizon) bookmark["horizon"] = std::to_string(ToUnixMillis(*horizon));
    if (first_change) bookmark["first_change"] = std::to_string(ToUnixMillis(*first_change));
    if (until) bookmark["until"] = std::to_string(ToUnixMillis(*until));
    return bookmark;
  }
};

class TableSource : public Source {
 public:
  TableSource(const Feed& feed, const Bookmark& bookmark, KeepGoing keep_going)
      : feed_(feed), keep_going_(std::move(keep_going)), pass_(Pass::Load(bookmark)), rows_(feed.config) {}

  Reading Read(Connection&, Delivery& delivery) override {
    if (!replica_ || !replica_->server->IsAlive()) replica_.emplace(feed_.config, keep_going_);
    if (!pass_.after) BeginPass();
    const size_t count = ReadPage(delivery);
    Reading reading{.caught_up = count < kRowsPerPage};
    if (reading.caught_up) EndPass();

    reading.progress = {.bookmark = pass_.Save(), .position = pass_.after ? pass_.after->changed : pass_.from};
    reading.progress.problem = problem_;
    // Rows from before the earliest may have been moved to an archive.
    const auto begin = feed_.config.complete_from ? feed_.config.complete_from : pass_.first_change;
    if (begin && pass_.until) reading.progress.vouches = {*begin, *pass_.until};
    return reading;
  }

  Evidence EvidenceOf(uint32_t item) const override { return replica_->EvidenceOf(page_.at(item - 1)); }

  bool ReadAgain(const Evidence& evidence, uint32_t item, Delivery& delivery) override {
    std::vector<std::string> texts;
    for (const auto text : absl::StrSplit(evidence.content, absl::ByAnyChar("\t\n"))) {
      absl::CUnescape(text, &texts.emplace_back());
    }
    TableRow row;
    for (size_t i = 0; i + 1 < texts.size(); i += 2) {
      row.names.emplace_back(texts[i]);
      row.cells.emplace_back(texts[i + 1]);
    }
    DeliverPresentRow(rows_, row, item, delivery);
    return true;
  }

 private:
  void BeginPass() {
    if (pass_.from.empty()) pass_.from = replica_->FirstChangeToRead(feed_.channel.rules);
    const Replica::Horizon horizon = replica_->FindHorizon();
    pass_.horizon = horizon.at;
    problem_ = horizon.problem;
    // Without a horizon, the earliest time may be one that only stands for none.
    if (horizon.at && !pass_.first_change) pass_.first_change = replica_->changes.Earliest(*replica_->server);
  }

  void EndPass() {
    pass_.after.reset();
    if (!pass_.horizon) return;
    // A transaction that began before this may commit at any time up to the horizon, so the rest is read again.
    const Instant settled = *pass_.horizon - feed_.config.settle;
    pass_.until = std::max(pass_.until.value_or(settled), settled);
    pass_.from = std::max(pass_.from, replica_->changes.LowestFrom(*pass_.until));
  }

  size_t ReadPage(Delivery& delivery) {
    page_.clear();
    const store::PageOfChanges page{pass_.from, pass_.after, kRowsPerPage};
    replica_->ForEachRow(page, [&](const store::FeedRow& read, const TableRow& named) {
      page_.emplace_back(read);
      DeliverPresentRow(rows_, named, page_.size(), delivery);
    });
    if (!page_.empty()) pass_.after = {page_.back().changed, page_.back().key};
    return page_.size();
  }

  const Feed feed_;
  const KeepGoing keep_going_;
  Pass pass_;
  std::string problem_;
  RowReader rows_;
  std::optional<Replica> replica_;
  std::vector<Replica::KeptRow> page_;
};

}  // namespace

std::unique_ptr<Source> OpenTable(const Feed& feed, const Bookmark& bookmark, KeepGoing keep_going) {
  return std::make_unique<TableSource>(feed, bookmark, std::move(keep_going));
}

}  // namespace reckon::feeds
