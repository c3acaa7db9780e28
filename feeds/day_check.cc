#include "feeds/day_check.h"

#include <fmt/core.h>

#include <set>

#include "feeds/replica.h"
#include "store/records/day_lookups.h"
#include "store/records/histories.h"

namespace reckon::feeds {
namespace {

using statements::Field;

enum Place : uint8_t { kInTable, kUnreadableInTable, kInReckon };

// Narrows the table down to about one day, where its column for the time allows that.
store::FeedRowFilter RowsAround(const Replica& replica, const Feed& feed, Span day) {
  constexpr auto kWidestZone = std::chrono::hours(15);
  const Instant from = day.begin - kWidestZone;
  const Instant until = day.end + kWidestZone;
  for (const Field field : {Field::kTime, Field::kDate}) {
    const store::SourceColumn* column = replica.ColumnOf(field);
    if (column == nullptr) continue;
    if (column->holds_dates_or_times()) return store::TimeBetweenOrNull{*column, from, until};
    const std::map<std::string, int64_t> per_second = {
        {"epoch_seconds", 1}, {"epoch_millis", 1'000}, {"epoch_micros", 1'000'000}};
    if (const auto unit = per_second.find(feed.config.mapping.time_format); unit != per_second.end()) {
      const auto count = [&](Instant at) { return ToUnixMillis(at) / 1'000 * unit->second; };
      return store::NumberBetweenOrNull{*column, count(from), count(until)};
    }
  }
  return store::ChangedSince{replica.FirstChangeToRead(feed.channel.rules)};
}

// The causes for which rows cannot be read, by payment_id.
using Unreadable = std::map<std::string, std::string, std::less<>>;

Unreadable AddTableRows(const Feed& feed, ReconDate day, const KeepGoing& keep_going, RecordSorter& by_id) {
  const Replica replica(feed.config, keep_going);
  RowReader reader(feed.config);
  Unreadable unreadable;
  const Span span = SpanOf(day, feed.channel.rules.zone);
  replica.ForEachRow(RowsAround(replica, feed, span), [&](const store::FeedRow&, const TableRow& row) {
    keep_going();
    reader.Look(row);
    if (!reader.IsOurs() || reader.IsSoftDeleted() || !reader.HasPaymentId()) return;
    try {
      const RecordView record = reader.Record();
      if (span.Contains(record.occurred_at)) by_id.Add(record.payment_id, record, kInTable);
    } catch (const InputRefused& error) {
      unreadable.emplace(reader.PaymentId(), error.what());
      by_id.Add(reader.PaymentId(), {}, kUnreadableInTable);
    }
  });
  return unreadable;
}

// An export may know a reference that the table lacks.
bool SayTheSame(const Record& in_table, const Record& stored) {
  const auto same = [&](std::string Record::* text) {
    return (in_table.*text).empty() || in_table.*text == stored.*text;
  };
  return in_table.kind == stored.kind && in_table.status == stored.status && in_table.currency == stored.currency &&
         in_table.amount_minor == stored.amount_minor && same(&Record::merchant_ref) && same(&Record::channel_ref);
}

void Count(const std::optional<Record>& record, DayTotals& totals) {
  if (!record) return;
  ++totals.count;
  int64_t& sum = totals.sum_minor[record->currency];
  if (record->settled()) sum = CheckedAdd(sum, record->signed_amount_minor());
}

// Takes the records of both sides in order of payment_id.
class Comparison {
 public:
  Comparison(Connection& db, const Feed& feed, Unreadable unreadable)
      : db_(db), feed_(feed), unreadable_(std::move(unreadable)) {}

  void Add(std::string_view id, const RecordView& record, Place place) {
    if (id != pair_.payment_id) EndRecord();
    pair_.payment_id = id;
    if (place == kUnreadableInTable) {
      pair_.unreadable = unreadable_.find(id)->second;
    } else {
      (place == kInTable ? pair_.in_table : pair_.in_reckon) = Own(record);
    }
  }

  DayCheck Finish() && {
    EndRecord();
    ReportRecordsGoneFromTable();
    std::ranges::sort(check_.mismatches, {}, &DayCheck::Mismatch::payment_id);
    return std::move(check_);
  }

 private:
  void EndRecord() {
    DayCheck::Mismatch pair = std::exchange(pair_, {});
    if (pair.in_table || !pair.unreadable.empty()) {
      Count(pair.in_table, check_.in_table);
      Count(pair.in_reckon, check_.in_reckon);
      const bool fine = pair.in_table ? pair.in_reckon && SayTheSame(*pair.in_table, *pair.in_reckon)
                                      : !pair.in_reckon && WasDismissed(pair.payment_id);
      if (!fine) check_.mismatches.push_back(std::move(pair));
    } else if (pair.in_reckon) {
      not_in_table_.push_back(*std::move(pair.in_reckon));
      if (not_in_table_.size() >= kRecordsPerLookup) ReportRecordsGoneFromTable();
    }
  }

  bool WasDismissed(const std::string& payment_id) {
    if (!dismissed_) dismissed_ = store::DismissedSubjects(db_, feed_.Key());
    return dismissed_->contains(payment_id);
  }

  // Only a record that this feed brought can be missing from its table. The others came from other feeds or from files.
  void ReportRecordsGoneFromTable() {
    const auto ids = Pluck(not_in_table_, [](const Record& r) { return std::string_view(r.payment_id); });
    const auto histories = store::ReadHistories(db_, feed_.channel, ids, DeliveryOf(feed_));
    for (Record& record : not_in_table_) {
      bool held = false;
      for (const StoredVersion& version : histories.at(record.payment_id).versions) {
        if (version.same_source) held = !version.deleted;
      }
      if (!held) continue;
      Count(record, check_.in_reckon);
      check_.mismatches.push_back({.in_reckon = record, .payment_id = record.payment_id});
    }
    not_in_table_.clear();
  }

  static constexpr size_t kRecordsPerLookup = 20'000;

  Connection& db_;
  const Feed& feed_;
  const Unreadable unreadable_;
  std::optional<std::set<std::string>> dismissed_;
  DayCheck::Mismatch pair_;
  std::vector<Record> not_in_table_;
  DayCheck check_;
};

}  // namespace

std::string_view DayCheck::Mismatch::Label() const {
  const auto& record = in_table ? in_table : in_reckon;
  return !record ? payment_id : record->merchant_ref.empty() ? record->channel_ref : record->merchant_ref;
}

std::string DayTotals::Text() const {
  std::string text = fmt::format("{} records", count);
  for (const auto& [currency, sum] : sum_minor) text += fmt::format(", {} settled", FormatMoney(sum, currency));
  return text;
}

bool CanCheckDay(const Feed& feed, ReconDate day) {
  return std::holds_alternative<TableFeed>(feed.config.from) &&
         feed.config.complete_from <= SpanOf(day, feed.channel.rules.zone).begin;
}

DayCheck CheckDay(const Feed& feed, ReconDate day, const KeepGoing& keep_going) {
  RecordSorter by_id(feed.resources.files().ScratchFolder());
  Unreadable unreadable = AddTableRows(feed, day, keep_going, by_id);
  const auto db = feed.resources.pool().Get();
  store::ForEachRecordOfDay(*db, feed.channel, day,
                            [&](const RecordView& record) { by_id.Add(record.payment_id, record, kInReckon); });
  Comparison comparison(*db, feed, std::move(unreadable));
  by_id.ForEach([&](std::string_view id, const RecordView& record, uint64_t place) {
    comparison.Add(id, record, static_cast<Place>(place));
  });
  return std::move(comparison).Finish();
}

void MendDay(const Feed& feed, ReconDate day, const DayCheck& check, const MendRequest& request,
             const KeepGoing& keep_going) {
  const Replica replica(feed.config, keep_going);
  const store::SourceColumn& id_column = *replica.ColumnOf(Field::kPaymentId);
  RowReader reader(feed.config);
  Delivery delivery(feed);
  const auto ids = Pluck(check.mismatches, &DayCheck::Mismatch::payment_id);
  std::set<std::string> gone(ids.begin(), ids.end());
  std::vector<Replica::KeptRow> rows;
  // By id, since a record that has left the day may only have moved to another.
  InSlices(ids, [&](auto slice) {
    replica.ForEachRow(store::ValueAmong{id_column, slice}, [&](const store::FeedRow& read, const TableRow& named) {
      rows.emplace_back(read);
      DeliverPresentRow(reader, named, rows.size(), delivery);
      gone.erase(std::string(reader.PaymentId()));
    });
  });
  if (std::ssize(gone) * 2 > check.in_reckon.count && !request.replace) {
    throw InputRefused(fmt::format(
        "{} of the {} records of {} are gone from the table. If they were moved to an archive, set the feed's "
        "complete_from to a later day. If they were deleted for good, give --replace",
        gone.size(), check.in_reckon.count, FormatDate(day)));
  }
  for (const std::string& id : gone) delivery.Withdraw(id);
  const auto db = feed.resources.pool().Get();
  delivery.Store(*db, "a check of " + FormatDate(day), [&](auto faults) {
    KeepRejects(*db, feed, RejectsOf(faults, [&](uint32_t item) { return replica.EvidenceOf(rows.at(item - 1)); }));
    delivery.ResolveOvertaken(*db);
    store::Audit(*db, feed.channel.id, request.actor, "mend_feed",
                 fmt::format("{} on {}: {} records read again and {} deleted: {}", feed.config.name, FormatDate(day),
                             ids.size() - gone.size(), gone.size(), request.reason));
  });
}

}  // namespace reckon::feeds
