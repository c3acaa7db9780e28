#pragma once

#include <future>
#include <list>

#include "engine/group_source.h"
#include "store/channels.h"
#include "store/pool.h"

namespace reckon::store {

// Reads the rows of a judging's next slice on a second connection, while the transaction writes the results of this
// one. That connection sees only what is committed, so the transaction must not have stored any rows or records itself.
class ReadAhead {
 public:
  ReadAhead(Pool& pool, const Channel& channel) : pool_(pool), channel_(channel) {}

  // Begins to read under these hashes, on the days and sides that were asked for since the last call.
  void Begin(engine::Hashes hashes);
  // Adds what GroupSource::ReadUnder would. Returns false if that was not read ahead.
  bool Take(const engine::DaySide& side, engine::Hashes hashes, RecordSet& into);

 private:
  struct Rows {
    engine::DaySide side;
    RecordSet records;
  };

  void Await();

  Pool& pool_;
  const Channel& channel_;
  std::vector<engine::DaySide> asked_for_;
  std::vector<RefHash> hashes_;
  std::list<Rows> read_;
  // Last, so that it is waited for before what it fills is destroyed.
  std::future<void> reading_;
};

}  // namespace reckon::store
