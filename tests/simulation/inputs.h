#pragma once

#include <variant>
#include <vector>

#include "engine/delivery.h"
#include "tests/simulation/history.h"

namespace reckon::simulation {

struct StatementInput {
  ReconDate date;
  std::vector<Record> rows;
  KindSet covered_kinds;
};

struct RecordsInput {
  engine::Delivery delivery;
  // As they were written, before any mapping. Of a live feed, only those that were news.
  std::vector<Incoming> entries;

  bool is_file() const { return delivery.source() != RecordSource::kLiveFeed; }
};

// What came as one import.
struct Input {
  uint32_t import_id = 0;
  std::variant<StatementInput, RecordsInput> content;
};

}  // namespace reckon::simulation
