#include <fmt/core.h>

#include "activities/activities.h"
#include "adapters/transfer/transfer.h"
#include "domain/errors.h"

namespace reckon::activities {
namespace {

using store::SourceFile;

std::vector<SourceFile> Fetch(const StageCall& call) {
  if (call.request.origin() == messages::ORIGIN_EMPTY_DAY) return {};
  if (call.request.origin() == messages::ORIGIN_STORE) {
    const auto db = call.Db();
    return store::FindSourceFiles(
        *db, {"batch_id = ?", store::CountingBatch(*db, call.channel, call.batch.date).value().id});
  }
  std::vector<SourceFile> files;
  for (const SourceSettings& source : call.config.sources) {
    const DownloadedFile file =
        reckon::Download(source, call.batch.date, call.files(), [&](auto, auto) { call.activity.ThrowIfStopped(); });
    files.push_back(
        {.sha256 = file.sha256,
         .size = file.size,
         .name = file.file_name,
         .location = file.location,
         .verified_checksum = file.verified_checksum ? std::string(DigestName(*file.verified_checksum)) : ""});
  }
  return files;
}

std::string Describe(const std::vector<SourceFile>& files) {
  std::string text;
  for (const SourceFile& file : files) {
    text += fmt::format("{}{} bytes, {} checked", text.empty() ? "" : "; ", file.size,
                        file.verified_checksum.empty() ? "no checksum" : file.verified_checksum);
  }
  return text.empty() ? "no file" : text;
}

}  // namespace

StageResult Download(const StageCall& call) {
  std::vector<SourceFile> files;
  try {
    files = Fetch(call);
  } catch (const PermanentFailure&) {
    throw;
  } catch (const std::runtime_error& error) {
    call.activity.ThrowIfStopped();
    // A broken transfer gets a few quick tries. After those, or if the file has changed, it is back to waiting.
    constexpr int kQuickTries = 3;
    if (dynamic_cast<const SourceNotReady*>(&error) == nullptr && call.activity.info().attempt < kQuickTries) throw;
    return call.Wait(error.what());
  }
  return call.Finish([&](mysql::Connection& db) {
    const auto known = store::FindSourceFiles(db, {"batch_id = ?", call.batch.id});
    if (!std::ranges::equal(known, files, {}, &SourceFile::sha256, &SourceFile::sha256)) {
      db.Execute({"DELETE FROM recon_source_file WHERE batch_id = ?", call.batch.id});
      for (const SourceFile& file : files) store::AddSourceFile(db, call.channel, call.batch.id, file);
      store::UpdateBatch(db, call.batch.id, "content_key = ''");
    }
    return Describe(files);
  });
}

}  // namespace reckon::activities
