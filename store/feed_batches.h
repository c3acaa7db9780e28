#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <string_view>

#include "store/imports.h"

// What is kept of a live feed's batch beside its records: its rows, and the coverage that it declared.
namespace reckon::store {

struct KeptBatch {
  std::string feed;
  // The settings that it was first read with, which chose the columns to keep.
  std::string kept_with;
};

void KeepRowsOfBatch(Connection& db, const Channel& channel, uint32_t import_id, std::string_view kept_with,
                     std::string_view rows);
// By import.
std::map<uint32_t, KeptBatch> BatchesWithKeptRows(Connection& db, const Channel& channel);
// Throws InputRefused if they are damaged or gone.
std::string KeptRowsOfBatch(Connection& db, uint32_t import_id);
// Deletes the rows of those batches whose days are all sealed.
void ForgetRowsOfSealedBatches(Connection& db, const std::function<void()>& keep_going);

// Whether one of the feed's latest batches in force came from this place.
bool IsRecentBatch(Connection& db, const Channel& channel, std::string_view feed, std::string_view place);

struct Declaration {
  std::string feed;
  SourceFile batch;
  // Of the batch, if it has stored records.
  std::optional<uint32_t> import_id;
  Span span;
  // By how much the span may have ended earlier when the same batch came before.
  Duration clock_skew{};
};

// Under the feed's lock: adds the coverage, and lists it as an import unless one in force has declared the same.
void DeclareWithBatch(Connection& db, const Channel& channel, const Declaration& declaration);

}  // namespace reckon::store
