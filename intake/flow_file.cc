#include "intake/flow_file.h"

#include <fmt/core.h>

#include "adapters/files/read_ahead.h"
#include "domain/errors.h"
#include "engine/export_ids.h"
#include "intake/read_files.h"
#include "store/imports.h"

namespace reckon {
namespace {

// A filter that has let rows pass before has no typing mistake, so a file in which none passes is of a quiet day.
bool HasFoundRecords(store::Pool& pool, const store::Channel& channel, const ReadConfig& how) {
  return std::ranges::any_of(store::FindImports(*pool.Get(), {.channel_id = channel.id}), [&](const store::Import& i) {
    return i.in_force() && i.read > 0 && i.file.read_with == how.fingerprint;
  });
}

}  // namespace

void ReadStoredFlowFile(store::Pool& pool, const FileStore& files, const store::Channel& channel, const ReadConfig& how,
                        engine::Delivery& delivery, const std::function<void(const RecordView&)>& take) {
  delivery.file.read_with = how.fingerprint;
  delivery.on_conflict = [name = delivery.file.name](const RecordView& record, const std::string& cause) {
    throw InputRefused(fmt::format("{}: line {}: {}", name, record.line, cause));
  };
  engine::ExportIds ids(delivery.export_name);
  delivery.filtered = ReadFlows(
      *ReadAhead(files.Open(delivery.file.sha256)), delivery.file.name, how.options,
      [&](const RecordView& record) { take(ids.Filed(record)); },
      [&] { return delivery.replace || HasFoundRecords(pool, channel, how); });
}

engine::ImportResult ImportStoredFlowFile(store::Pool& pool, const FileStore& files, const store::Channel& channel,
                                          const ReadConfig& how, engine::Delivery delivery,
                                          const std::function<void()>& keep_going) {
  store::RecordImport import(channel, files.ScratchFolder());
  ReadStoredFlowFile(pool, files, channel, how, delivery, [&](const RecordView& record) {
    keep_going();
    import.Add(record);
  });
  const auto db = pool.Get();
  import.Prepare(*db);
  store::KeepSettings(*db, how.fingerprint, how.settings);
  return import.CommitOnItsOwn(*db, pool, delivery);
}

}  // namespace reckon
