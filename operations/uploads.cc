#include "operations/uploads.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <algorithm>

#include "config/run_kind.h"
#include "config/settlement_config.h"
#include "operations/imports.h"
#include "operations/writable.h"

namespace reckon::operations {
namespace {

constexpr size_t kLongestNameBytes = 255;
// Of one user. Beyond them, the oldest goes.
constexpr size_t kMostUnconfirmed = 10;

std::string FolderOf(int64_t id) { return fmt::format("uploads/{}", id); }
std::string PieceAt(int64_t id, int64_t offset) { return fmt::format("{}/{}", FolderOf(id), offset); }

NotFound UnknownUpload(int64_t id) {
  return NotFound{fmt::format("there is no upload {}; one that is not confirmed goes away after a day", id)};
}

// The row goes last, so that no piece is left without one.
void Remove(Resources& resources, store::Connection& db, int64_t id) {
  RemovePieces(resources.files(), id);
  store::DeleteUpload(db, id);
}

Upload WithTarget(Resources& resources, const Caller& caller, const AnnouncedUpload& announced) {
  if (announced.channel.has_value() == announced.bank.has_value()) throw UsageError("give either a channel or a bank");
  const Config& config = resources.config();
  if (announced.channel) {
    const std::string& name = VisibleChannel(resources, caller, *announced.channel).name;
    if (const RunTraits& traits = TraitsOf(config.Channel(name)); !traits.takes_records)
      throw UsageError(fmt::format("{} is {}, which takes no uploads", name, traits.noun));
    return {.channel = name};
  }
  const auto bank = config.banks.find(*announced.bank);
  if (bank == config.banks.end() || bank->second->channels.empty() || !SeesBank(caller, *bank->second))
    throw NotFound("there is no bank " + *announced.bank);
  return {.channel = bank->second->channels.front(), .bank = *announced.bank};
}

}  // namespace

bool SeesTargetOf(const Config& config, const Caller& caller, const Upload& upload) {
  if (!caller.SeesWholeChannels() || !caller.SeesChannel(upload.channel)) return false;
  const auto bank = config.banks.find(upload.bank);
  return bank == config.banks.end() || SeesBank(caller, *bank->second);
}

Upload BeginUpload(Resources& resources, const Caller& caller, const AnnouncedUpload& announced) {
  caller.Require(Role::kOperator);
  if (!caller.SeesWholeChannels()) throw Forbidden("a file spans all tenants, and " + caller.name + " sees only some");
  Upload upload = WithTarget(resources, caller, announced);
  RequireText("the file's name", announced.name, kLongestNameBytes);
  if (std::ranges::any_of(announced.name, absl::ascii_iscntrl))
    throw UsageError("the file's name cannot hold control characters");
  if (announced.size <= 0) throw UsageError(announced.name + " is empty");
  if (announced.size > kLargestUploadBytes) {
    throw UsageError(fmt::format("an upload may have at most {} MiB. Compress {}, or import it on the command line",
                                 kLargestUploadBytes >> 20, announced.name));
  }
  RequireWritable(resources);
  upload.name = announced.name;
  upload.size = announced.size;
  upload.uploaded_by = caller.name;
  const auto db = resources.pool().Get();
  upload.id = store::InsertUpload(*db, upload);
  const auto unconfirmed = store::UnconfirmedUploadsOf(*db, caller.name);
  for (size_t i = kMostUnconfirmed; i < unconfirmed.size(); ++i) {
    const store::NamedLock lock(*db, store::UploadLockName(unconfirmed[i]));
    const auto old = store::FindUpload(*db, unconfirmed[i]);
    if (old && !old->is_confirmed()) Remove(resources, *db, old->id);
  }
  return upload;
}

OwnUpload::OwnUpload(Resources& resources, const Caller& caller, int64_t id) : db_(resources.pool().Get()) {
  caller.Require(Role::kOperator);
  const auto read = [&] {
    auto found = store::FindUpload(*db_, id);
    if (!found || found->uploaded_by != caller.name || !SeesTargetOf(resources.config(), caller, *found))
      throw UnknownUpload(id);
    return *std::move(found);
  };
  // Nobody waits for the lock of another's upload.
  read();
  RequireWritable(resources);
  lock_.emplace(*db_, store::UploadLockName(id));
  upload_ = read();
}

Upload AddPiece(Resources& resources, const Caller& caller, int64_t id, int64_t offset, std::string_view bytes) {
  OwnUpload own(resources, caller, id);
  Upload& upload = own.upload();
  const int64_t expected = std::min(kUploadPieceBytes, upload.size - upload.received);
  if (expected == 0) throw InputRefused(fmt::format("all of {} is here already", upload.name));
  if (offset != upload.received || std::ssize(bytes) != expected)
    throw InputRefused(fmt::format("the next piece has {} bytes, at the offset {}", expected, upload.received));
  const auto piece = resources.files().CreateWorkFile(PieceAt(id, offset));
  piece->Write(bytes);
  piece->Commit();
  upload.received += expected;
  store::UpdateUpload(own.db(), upload);
  return upload;
}

void DiscardUpload(Resources& resources, const Caller& caller, int64_t id) {
  OwnUpload own(resources, caller, id);
  if (!own.upload().is_confirmed()) Remove(resources, own.db(), id);
}

void RemoveExpiredUploads(Resources& resources, const std::function<void()>& keep_going) {
  const auto db = resources.pool().Get();
  if (!store::IsWritable(*db)) return;
  for (const int64_t id : store::ExpiredUploads(*db)) {
    const store::NamedLock lock(*db, store::UploadLockName(id), keep_going);
    // Approval may have been asked for meanwhile.
    if (std::ranges::count(store::ExpiredUploads(*db), id) > 0) Remove(resources, *db, id);
  }
}

Upload GetRequestedUpload(Resources& resources, const Caller& caller, int64_t id) {
  auto found = store::FindUpload(*resources.pool().Get(), id);
  if (!found || !found->approval_id || found->imported || !SeesTargetOf(resources.config(), caller, *found))
    throw NotFound(fmt::format("no upload {} awaits approval", id));
  return *std::move(found);
}

void ReadUpload(const FileStore& files, const Upload& upload, const std::function<void(std::string_view)>& take) {
  if (upload.received < upload.size)
    throw InputRefused(
        fmt::format("only {} of the {} bytes of {} are here", upload.received, upload.size, upload.name));
  std::string buffer(size_t{256} << 10, '\0');
  try {
    for (int64_t offset = 0; offset < upload.size; offset += kUploadPieceBytes) {
      const auto piece = files.OpenWorkFile(PieceAt(upload.id, offset));
      while (const size_t size = piece->Read(buffer)) take(std::string_view(buffer).substr(0, size));
    }
  } catch (const WorkFileLost&) {
    throw InputRefused(fmt::format("a part of {} is lost or damaged; upload it again", upload.name));
  }
}

void RemovePieces(FileStore& files, int64_t id) { files.RemoveWorkFiles(FolderOf(id)); }

}  // namespace reckon::operations
