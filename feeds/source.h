#pragma once

#include <functional>
#include <memory>

#include "feeds/delivery.h"
#include "feeds/source_state.h"

namespace reckon::feeds {

// May throw, to stop the work.
using KeepGoing = std::function<void()>;

// A source that Reckon pulls from. After any exception, and after a read that was not stored, open a new one.
class Source {
 public:
  struct Reading {
    Progress progress;
    // Nothing more is to be had at present.
    bool caught_up = false;
    // For a source that stores whole files by itself, with the days that they complete.
    engine::ImportResult imported;
  };

  virtual ~Source() = default;

  // Puts the next stretch into `delivery`.
  virtual Reading Read(Connection& db, Delivery& delivery) = 0;
  // Of the last read.
  virtual Evidence EvidenceOf(uint32_t item) const = 0;
  // Reads a kept event by today's settings, without asking the source. False if that cannot be done.
  virtual bool ReadAgain(const Evidence& evidence, uint32_t item, Delivery& delivery) = 0;
};

// None of them connects before its first Read.
std::unique_ptr<Source> OpenKafka(const Feed& feed, const Bookmark& bookmark);
std::unique_ptr<Source> OpenTable(const Feed& feed, const Bookmark& bookmark, KeepGoing keep_going);
std::unique_ptr<Source> OpenFiles(const Feed& feed, const Bookmark& bookmark, KeepGoing keep_going);

// Imports the file of a file feed's open event as `flows import --replace` would.
engine::ImportResult ReplaceWithRefusedFile(Connection& db, const Feed& feed, const Reject& event,
                                            const std::string& actor, std::string_view reason,
                                            const KeepGoing& keep_going);

}  // namespace reckon::feeds
