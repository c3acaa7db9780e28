#include "intake/flow_file.h"

#include <fmt/core.h>

#include "adapters/files/read_ahead.h"
#include "domain/errors.h"
#include "intake/read_files.h"
#include "store/imports.h"

namespace reckon {

engine::ImportResult ImportStoredFlowFile(store::Pool& pool, const FileStore& files, const store::Channel& channel,
                                          const ReadConfig& how, engine::Delivery delivery,
                                          const std::function<void()>& keep_going) {
  store::RecordImport import(channel, files.ScratchFolder());
  const SourceFile& file = delivery.file;
  delivery.file.read_with = how.fingerprint;
  delivery.on_conflict = [&](const RecordView& record, const std::string& cause) {
    throw InputRefused(fmt::format("{}: line {}: {}", file.name, record.line, cause));
  };
  ReadFlows(*ReadAhead(files.Open(file.sha256)), file.name, how.options, [&](const RecordView& record) {
    keep_going();
    import.Add(record);
  });
  const auto db = pool.Get();
  import.Prepare(*db);
  store::KeepSettings(*db, how.fingerprint, how.settings);
  return import.Commit(*db, delivery);
}

}  // namespace reckon
