#pragma once

#include <functional>
#include <set>
#include <string>
#include <tuple>
#include <vector>

#include "domain/record_set.h"
#include "feeds/change_rank.h"
#include "feeds/kept_rows.h"
#include "feeds/rejects.h"
#include "store/record_import.h"

namespace reckon::feeds {

struct Tally {
  int64_t added = 0;
  int64_t updated = 0;
  int64_t outdated = 0;
  int64_t withdrawn = 0;

  void Add(const engine::ImportResult& result);
};

// How the store knows a live feed.
engine::Delivery DeliveryOf(const Feed& feed);

// What one read of a source brought. `item` numbers its messages or rows from 1.
class Delivery {
 public:
  struct Fault {
    uint32_t item = 0;
    std::string cause;
    std::string subject;
    std::optional<int64_t> version;
  };

  explicit Delivery(const Feed& feed) : feed_(feed) {}

  // One version among others, which may come in any order. `row` is the part of the row that it was read from.
  void Put(uint32_t item, const RecordView& record, const TableRow& row) { Add(Action::kPut, item, record, row); }
  // The record as it is now, whatever came before.
  void PutPresent(uint32_t item, const RecordView& record, const TableRow& row) {
    Add(Action::kPutPresent, item, record, row);
  }
  void Delete(std::string_view payment_id, std::optional<int64_t> version);
  // Deletes the record only if it is known. Without `version`, the deletion follows all known versions.
  void Withdraw(std::string_view payment_id, std::optional<int64_t> version = std::nullopt);
  // These take their numbers from the versions that are stored by then. `change.after` is filled in here.
  void Put(uint32_t item, RecordView record, const TableRow& row, const RowChange& change);
  void Delete(std::string_view payment_id, const RowChange& change, bool even_if_unknown);
  void Refuse(Fault fault) { faults_.push_back(std::move(fault)); }
  // Open events about this subject no longer matter.
  void Mend(std::string subject) { mended_.push_back(std::move(subject)); }
  // The source says that it has now given all records of this time.
  void Declare(Span complete) { declared_ = complete; }

  // Stores the records and calls `finish` in one transaction, which holds the feed's lock. `finish` gets the items
  // that could not be read or that contradict stored records, and may throw to store nothing.
  engine::ImportResult Store(Connection& db, std::string_view place,
                             const std::function<void(std::span<const Fault>)>& finish);
  // From `finish`: resolves the open events that these records have overtaken.
  void ResolveOvertaken(Connection& db) const;

 private:
  enum class Action : uint8_t { kPut, kPutPresent, kDelete, kWithdraw };

  // A record that the import has left out: its item, payment_id and content.
  using Conflict = std::tuple<uint32_t, std::string, uint64_t>;

  struct Ranked {
    ChangeRank rank;
    bool was_absent = false;
    // In `old_rows_`.
    std::optional<size_t> before;
    bool became_current = false;
  };

  using Choices = std::vector<RowCollector::Choice>;

  void Add(Action action, uint32_t item, RecordView record, const TableRow& row);
  void AddDeletion(Action action, std::string_view payment_id, std::optional<int64_t> version);
  void RankLast(const RowChange& change);
  // Returns what it has handed to the import.
  Choices Fill(Connection& db, store::RecordImport& import);
  void KeepRows(Connection& db, uint32_t import_id, Choices handed, const std::set<Conflict>& conflicts) const;

  const Feed& feed_;
  RecordSet records_;
  // One for each record.
  RowCollector rows_;
  std::vector<Action> actions_;
  std::vector<std::optional<Ranked>> ranks_;
  RecordSet old_rows_;
  std::vector<Fault> faults_;
  std::vector<std::string> mended_;
  std::optional<Span> declared_;
};

std::vector<Reject> RejectsOf(std::span<const Delivery::Fault> faults,
                              const std::function<Evidence(uint32_t item)>& evidence_of);

}  // namespace reckon::feeds
