#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/connection.h"

// Tables in the merchant's own database, which Reckon only reads.
namespace reckon::store {

struct SourceColumn {
  // Local times are readings of a clock in some zone. Instants are read in UTC.
  enum class Times : uint8_t { kNone, kDates, kLocal, kInstants };

  std::string name;
  // As its server names it.
  std::string type;
  Times times = Times::kNone;
  bool in_primary_key = false;

  bool holds_instants() const { return times == Times::kInstants; }
  bool holds_dates_or_times() const { return times != Times::kNone; }
};

class SourceTable {
 public:
  // Asks a MySQL server for the table's columns. `name` is "table" or "database.table".
  SourceTable(Connection& db, std::string name);
  SourceTable(std::string name, std::vector<SourceColumn> columns)
      : name_(std::move(name)), columns_(std::move(columns)) {}

  const std::string& name() const { return name_; }
  const std::vector<SourceColumn>& columns() const { return columns_; }
  // Case counts only between names that differ in nothing else. Throws UsageError if there is none.
  const SourceColumn& Column(const std::string& name) const;

 private:
  std::string name_;
  std::vector<SourceColumn> columns_;
};

}  // namespace reckon::store
