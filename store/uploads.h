#pragma once

#include <optional>
#include <string>
#include <vector>

#include "store/connection.h"

// Files that were sent to the console. The table's comments explain the members.
namespace reckon::store {

struct Upload {
  int64_t id = 0;
  std::string channel;
  std::string bank;
  std::string name;
  int64_t size = 0;
  int64_t received = 0;
  std::string uploaded_by;
  std::optional<std::string> previewed;
  std::optional<int64_t> approval_id;
  std::optional<std::string> imported;

  bool is_confirmed() const { return approval_id || imported; }
};

// Whoever changes an upload holds the named lock of this name.
inline std::string UploadLockName(int64_t id) { return "upload/" + std::to_string(id); }

// Returns its id.
int64_t InsertUpload(Connection& db, const Upload& upload);
// Stores `received` and the three last members.
void UpdateUpload(Connection& db, const Upload& upload);
void DeleteUpload(Connection& db, int64_t id);
std::optional<Upload> FindUpload(Connection& db, int64_t id);

// Those that are older than a day, unless a request for their approval is pending.
std::vector<int64_t> ExpiredUploads(Connection& db);
// Newest first.
std::vector<int64_t> UnconfirmedUploadsOf(Connection& db, const std::string& user);

}  // namespace reckon::store
