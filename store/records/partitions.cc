#include "store/records/partitions.h"

#include <array>
#include <thread>

#include "adapters/mysql/connection.h"
#include "store/pool.h"
#include "store/sql/row_tables.h"

namespace reckon::store {
namespace {

using mysql::Sql;

constexpr std::array kSides = {Side::kChannel, Side::kInternal};

// 202608 for any day of August 2026.
constexpr int PartitionNumberOf(ReconDate date) { return static_cast<int>(date.year()) * 100 + date.month(); }

std::set<int> PartitionNumbers(Connection& db, Side side) {
  const auto months =
      db.Column<int>({"SELECT SUBSTRING(partition_name, 2) FROM information_schema.partitions"
                      " WHERE table_schema = DATABASE() AND table_name = '?' AND partition_name <> 'p0'",
                      RowTableOf(side)});
  return {months.begin(), months.end()};
}

// Waits for the table's readers in short turns, since a waiting ALTER holds up everybody behind it.
void AlterRowTable(Connection& db, Side side, const Sql& change) {
  constexpr int kMostTries = 300;
  db.Execute("SET lock_wait_timeout = 1");
  for (int tries = 1;; ++tries) {
    try {
      db.Execute({"ALTER TABLE ? ?", RowTableOf(side), change});
      break;
    } catch (const mysql::Error& error) {
      if (error.code() != mysql::Error::kLockWaitTimeout || tries == kMostTries) throw;
      std::this_thread::sleep_for(std::chrono::seconds(1));
    }
  }
  db.Execute("SET lock_wait_timeout = DEFAULT");
}

}  // namespace

Sql RowTableOf(Side side) { return side == Side::kChannel ? Sql("channel_bill_detail") : Sql("payment_flow_recon"); }

void EnsurePartitions(Connection& db, Side side, const std::set<ReconDate>& dates) {
  const auto missing = [&] {
    auto known = PartitionNumbers(db, side);
    Sql partitions;
    for (const ReconDate date : dates) {
      const int month = PartitionNumberOf(date);
      if (!known.insert(month).second) continue;
      if (!partitions.empty()) partitions.Add(", ");
      partitions.Add("PARTITION p? VALUES IN (?)", month, month);
    }
    return partitions;
  };
  if (dates.empty() || missing().empty()) return;
  const NamedLock lock(db, RowTableOf(side).text());
  if (const Sql partitions = missing(); !partitions.empty()) AlterRowTable(db, side, {"ADD PARTITION (?)", partitions});
}

std::set<ReconDate> DaysWithoutPartition(Connection& db, Side side, std::set<ReconDate> dates) {
  const auto known = PartitionNumbers(db, side);
  std::erase_if(dates, [&](ReconDate date) { return known.contains(PartitionNumberOf(date)); });
  return dates;
}

std::set<absl::CivilMonth> MonthsWithPartitions(Connection& db) {
  std::set<absl::CivilMonth> months;
  for (const Side side : kSides) {
    for (const int number : PartitionNumbers(db, side)) months.emplace(number / 100, number % 100);
  }
  return months;
}

void DropPartitions(Connection& db, absl::CivilMonth month) {
  const int number = PartitionNumberOf(ReconDate(month));
  for (const Side side : kSides) {
    const NamedLock lock(db, RowTableOf(side).text());
    if (PartitionNumbers(db, side).contains(number)) AlterRowTable(db, side, {"DROP PARTITION p?", number});
  }
}

}  // namespace reckon::store
