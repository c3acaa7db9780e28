#include "intake/statement_cut.h"

#include <fmt/core.h>

#include <array>
#include <cstring>
#include <set>

#include "adapters/files/digest.h"
#include "adapters/files/read_ahead.h"
#include "domain/packed_record.h"
#include "statements/text.h"

namespace reckon {
namespace {

using statements::ReadResult;
using statements::RecordSink;

// A piece is this, and then a RowHead and a packed record for each row.
struct [[gnu::packed]] PieceHead {
  uint64_t covered_kinds;
  statements::ControlTotals control_totals;
};

struct [[gnu::packed]] RowHead {
  uint16_t size;
  bool has_payout_day;
  // In days after the piece's own.
  int32_t payout_day;
};

template <class Head>
std::string_view BytesOf(const Head& head) {
  return {reinterpret_cast<const char*>(&head), sizeof head};
}

// It changes with all that could give the day other rows.
std::string PieceName(const ChannelConfig& config, const SourceFile& file, ReconDate date) {
  const std::string reading = fmt::format("{}|{}|{}|{}|{}", kPackedLayout, config.channel.name,
                                          config.statement.fingerprint, config.channel.rules.zone.name(), file.sha256);
  return fmt::format("cut-{}-{}", FormatDate(date), HexDigest(DigestKind::kSha256, reading));
}

ReadResult ReadPiece(ByteSource& piece, ReconDate date, const RecordSink& sink, PayoutDays& stated) {
  constexpr size_t kBufferBytes = 1 << 20;
  std::string buffer;
  size_t at = 0;
  // Null at the end. The bytes last until the next call.
  const auto take = [&](size_t size) -> const char* {
    if (buffer.size() - at < size) {
      buffer.erase(0, std::exchange(at, 0));
      const size_t kept = buffer.size();
      buffer.resize(kBufferBytes);
      buffer.resize(kept + statements::ReadFully(piece, std::span(buffer).subspan(kept)));
      if (buffer.empty()) return nullptr;
      if (buffer.size() < size) throw WorkFileLost("a day's piece of a statement ends within a row");
    }
    return buffer.data() + std::exchange(at, at + size);
  };
  const auto take_needed = [&](size_t size) {
    const char* bytes = take(size);
    if (bytes == nullptr) throw WorkFileLost("a day's piece of a statement ends too soon");
    return bytes;
  };

  PieceHead head{};
  std::memcpy(&head, take_needed(sizeof head), sizeof head);
  RecordView record;
  while (const char* bytes = take(sizeof(RowHead))) {
    RowHead row{};
    std::memcpy(&row, bytes, sizeof row);
    UnpackRecord(take_needed(row.size), record);
    if (row.has_payout_day && !stated.contains(record.payout_batch))
      stated.emplace(record.payout_batch, date + row.payout_day);
    sink(record);
  }
  return {.control_totals = head.control_totals, .covers = KindSet(head.covered_kinds)};
}

}  // namespace

ReadResult ReadStoredStatement(const FileStore& files, const ChannelConfig& config, const SourceFile& file,
                               ReconDate date, const RecordSink& sink, PayoutDays* stated) {
  ReadConfig how = config.statement;
  how.options.date = date;
  auto result = ReadStatement(*ReadAhead(files.Open(file.sha256)), file.name, config.format, how, sink, stated);
  RequireControlTotals(result);
  return result;
}

StatementCut::StatementCut(const FileStore& files, const ChannelConfig& config, SourceFile file, CoveredDays days,
                           const RecordSink& visit)
    : config_(config), file_(std::move(file)), rows_(files.ScratchFolder(), days, config.channel.rules.keys) {
  DayOfRow day_of(config.channel.rules.zone);
  const auto add = [&](RecordView row) {
    row.date = day_of(row);
    visit(row);
    if (days.Contains(row.date)) rows_.Add(row);
  };
  result_ = ReadStoredStatement(files, config, file_, days.last, add, &payout_days_);
}

void StatementCut::KeepPiece(FileStore& files, ReconDate date) const {
  const auto piece = files.CreateWorkFile(PieceName(config_, file_, date));
  piece->Write(BytesOf(PieceHead{result_.covers.to_ullong(), result_.control_totals}));
  std::array<char, kMostPackedBytes> packed{};
  rows_.ReadDay(date, [&](const RecordView& row) {
    const std::string_view bytes(packed.data(), PackRecord(row, packed.data()));
    const auto stated = payout_days_.find(row.payout_batch);
    const bool is_stated = stated != payout_days_.end();
    piece->Write(BytesOf(RowHead{static_cast<uint16_t>(bytes.size()), is_stated,
                                 is_stated ? static_cast<int32_t>(stated->second - date) : 0}));
    piece->Write(bytes);
  });
  piece->Commit();
}

ReadResult ReadCutDay(const FileStore& files, const ChannelConfig& config, const SourceFile& file, ReconDate date,
                      const RecordSink& sink, PayoutDays& stated) {
  const std::string piece = PieceName(config, file, date);
  if (files.HasWorkFile(piece)) return ReadPiece(*files.OpenWorkFile(piece), date, sink, stated);

  DayOfRow day_of(config.channel.rules.zone);
  std::set<std::string, std::less<>> payouts;
  const auto pass_on = [&](const RecordView& row) {
    if (day_of(row) != date) return;
    if (!payouts.contains(row.payout_batch)) payouts.emplace(row.payout_batch);
    sink(row);
  };
  auto result = ReadStoredStatement(files, config, file, date, pass_on, &stated);
  std::erase_if(stated, [&](const auto& payout) { return !payouts.contains(payout.first); });
  return result;
}

void RemovePiece(FileStore& files, const ChannelConfig& config, const SourceFile& file, ReconDate date) {
  files.RemoveWorkFiles(PieceName(config, file, date));
}

}  // namespace reckon
