#include "store/uploads.h"

#include "adapters/mysql/connection.h"

namespace reckon::store {

int64_t InsertUpload(Connection& db, const Upload& u) {
  return db.Insert({"INSERT INTO recon_upload (channel, bank, name, size_bytes, uploaded_by) VALUES (?, ?, ?, ?, ?)",
                    u.channel, u.bank, u.name, u.size, u.uploaded_by});
}

void UpdateUpload(Connection& db, const Upload& u) {
  db.Execute({"UPDATE recon_upload SET received_bytes = ?, previewed = ?, approval_id = ?, imported = ? WHERE id = ?",
              u.received, u.previewed, u.approval_id, u.imported, u.id});
}

void DeleteUpload(Connection& db, int64_t id) { db.Execute({"DELETE FROM recon_upload WHERE id = ?", id}); }

std::optional<Upload> FindUpload(Connection& db, int64_t id) {
  std::optional<Upload> found;
  db.Query({"SELECT id, channel, bank, name, size_bytes, received_bytes, uploaded_by, previewed, approval_id, imported"
            " FROM recon_upload WHERE id = ?",
            id},
           [&](mysql::Row& row) {
             Upload& u = found.emplace();
             row.Read(u.id, u.channel, u.bank, u.name, u.size, u.received, u.uploaded_by, u.previewed, u.approval_id,
                      u.imported);
           });
  return found;
}

std::vector<int64_t> ExpiredUploads(Connection& db) {
  return db.Column<int64_t>(
      "SELECT u.id FROM recon_upload u LEFT JOIN recon_approval a ON a.id = u.approval_id AND a.state = 'PENDING'"
      " WHERE u.uploaded_at < NOW(3) - INTERVAL 1 DAY AND a.id IS NULL");
}

std::vector<int64_t> UnconfirmedUploadsOf(Connection& db, const std::string& user) {
  return db.Column<int64_t>(
      {"SELECT id FROM recon_upload WHERE uploaded_by = ? AND approval_id IS NULL AND imported IS NULL"
       " ORDER BY id DESC",
       user});
}

}  // namespace reckon::store
