#pragma once

#include <optional>
#include <string>
#include <vector>

#include "adapters/store/channels.h"
#include "domain/journal.h"

namespace reckon::store {

enum class JournalState : uint8_t { kProposed, kPublished, kReplaced };
constexpr auto NamesOf(JournalState) { return Names("PROPOSED", "PUBLISHED", "REPLACED"); }

struct Journal {
  int64_t id = 0;
  int channel_id = 0;
  int64_t diff_id = 0;
  int64_t group_id = 0;
  // That of its difference.
  ReconDate date;
  JournalState state = JournalState::kProposed;
  bool reverses = false;
  std::string memo;
  std::string proposed_by;
  std::vector<JournalLine> lines;

  // The request for approval, while it is pending.
  std::optional<int64_t> approval_id;
  // A channel's published journals are numbered from 1, without gaps.
  std::optional<int64_t> number;
  std::optional<std::string> approved_by;
  std::optional<Instant> published_at;
};

// In order of id. The condition is on the journal `j`.
std::vector<Journal> FindJournals(Connection& db, const mysql::Sql& condition);

// Inside a transaction. Replaces any proposal for the journal's group with one that brings what is published for the
// group to `journal.lines`, and returns it. Empty if that is published already.
std::optional<Journal> ProposeJournal(Connection& db, Journal journal);

// Inside a transaction. Empty unless it was still proposed.
std::optional<Journal> PublishJournal(Connection& db, const Channel& channel, int64_t id, std::string_view approved_by);

}  // namespace reckon::store
