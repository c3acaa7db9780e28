#pragma once

#include <future>

#include "adapters/mysql/bulk_load.h"

namespace reckon::store {

// A mysql::BulkInserter that has the server store one load while the caller makes the next. From the first Add until
// Flush has returned, nothing else may use the connection.
class BackgroundInserter {
 public:
  BackgroundInserter(mysql::Connection& db, mysql::Sql table, mysql::Sql columns)
      : db_(db), table_(std::move(table)), columns_(std::move(columns)) {}

  template <class... Values>
  void Add(const Values&... values) {
    rows_.Add(values...);
    rows_.EndRow();
    if (rows_.text().size() < kLoadBytes) return;
    TakeRows();
    loading_ = std::async(std::launch::async, [this] { Load(); });
  }

  void Flush() {
    TakeRows();
    Load();
  }

 private:
  // Small, since the server is idle while the first is made.
  static constexpr size_t kLoadBytes = 256 << 10;

  void TakeRows() {
    if (loading_.valid()) loading_.get();
    std::swap(rows_, sent_);
    rows_.Clear();
  }
  void Load() { mysql::BulkLoad(db_, table_, columns_, sent_.text()); }

  mysql::Connection& db_;
  const mysql::Sql table_;
  const mysql::Sql columns_;
  mysql::BulkRows rows_;
  mysql::BulkRows sent_;
  // Last, so that it is waited for before what it reads is destroyed.
  std::future<void> loading_;
};

}  // namespace reckon::store
