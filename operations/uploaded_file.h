#pragma once

#include <variant>

#include "adapters/files/scratch_file.h"
#include "domain/open_money.h"
#include "operations/bank_preview.h"
#include "operations/flow_preview.h"
#include "operations/statement_files.h"
#include "operations/uploads.h"

// One face for the three kinds of file that can be uploaded: trying one, and importing it.
namespace reckon::operations {

enum class UploadKind : uint8_t { kRecords, kStatement, kBank };
constexpr auto NamesOf(UploadKind) { return Names("RECORDS", "STATEMENT", "BANK"); }

// As the options of `flows import` and `statements import`. Records without `covers` are a partial file.
struct UploadOptions {
  UploadKind kind = UploadKind::kRecords;
  std::optional<CoveredDays> covers;
  std::string export_name;
  bool replace = false;
  bool repair = false;
};

// Of records, they count records. Of a statement, the three after `read` count days; of a bank's file, statements.
struct ImportCounts {
  int64_t read = 0;
  int64_t added = 0;
  int64_t changed = 0;
  int64_t unchanged = 0;
  int64_t outdated = 0;
  int64_t withdrawn = 0;
  int64_t kept = 0;
  int64_t sealed = 0;
  int64_t filtered = 0;
  int64_t outside_its_days = 0;
  // The file only repeats an import that is in force.
  bool repeated = false;
};

struct UploadEffects {
  std::variant<FlowPreview, StatementImport, BankPreview> details;
  ImportCounts counts;
  // The open differences that it would close or make smaller, and a hash of them. A statement is not judged before it
  // is run, so these are all that it could reach.
  OpenMoney cleared;
  uint64_t cleared_digest = 0;
  bool takes_two_people = false;
  bool may_lead_to_repairs = false;
};

struct ImportedUpload {
  // Zero if nothing was listed.
  uint32_t import_id = 0;
  ImportCounts counts;
};

// Whether automation repairs any of the channel's differences.
bool RepairsByItself(const ChannelConfig& channel);

// An upload, put together on this machine.
class UploadedFile {
 public:
  UploadedFile(Resources& resources, const Upload& upload);

  const std::string& sha256() const { return sha256_; }
  // Stores nothing, and throws what Import would.
  UploadEffects Try(const UploadOptions& options) const;
  // Under the name of who uploaded it. A statement's days are run; the other kinds still have to be judged.
  ImportedUpload Import(const Runs& runs, const UploadOptions& options) const;

 private:
  FileLabel Label() const;
  FlowFile AsRecords(const UploadOptions& options) const;
  StatementFile AsStatement(const UploadOptions& options) const;

  Resources& resources_;
  const Upload& upload_;
  ScratchFile copy_;
  std::string sha256_;
};

}  // namespace reckon::operations
