#include "adapters/files/archive_reader.h"

#include <absl/strings/ascii.h>
#include <archive.h>
#include <archive_entry.h>
#include <fmt/core.h>

#include <clocale>

#include "domain/errors.h"

namespace reckon {
namespace {

constexpr size_t kInputBytes = size_t{256} << 10;
constexpr int64_t kTarBlockBytes = 512;

// A ZIP ends with this record, then a comment of up to 64 KiB.
constexpr std::string_view kZipEndSignature = "PK\5\6";
constexpr size_t kZipEndBytes = 22;
constexpr size_t kZipEndCountOffset = 10;
constexpr size_t kZipTailBytes = kZipEndBytes + 0xFFFF;
constexpr size_t kZipCountIsElsewhere = 0xFFFF;

// libarchive converts entry names to the encoding of the calling thread's locale.
class Utf8Locale {
 public:
  Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
  }
  Utf8Locale(const Utf8Locale&) = delete;
  Utf8Locale& operator=(const Utf8Locale&) = delete;
  ~Utf8Locale() { uselocale(previous_); }

 private:
  locale_t previous_;
};

}  // namespace

ArchiveReader::ArchiveReader(ByteSource& file, ArchiveFormat format, std::string name, const std::string& name_encoding)
    : file_(file),
      format_(format),
      name_(std::move(name)),
      input_(kInputBytes),
      archive_(archive_read_new(), archive_read_free) {
  const Utf8Locale locale;
  if (format == ArchiveFormat::kZip) {
    archive_read_support_format_zip_streamable(archive_.get());
  } else {
    archive_read_support_format_tar(archive_.get());
  }
  if (archive_read_set_format_option(archive_.get(), nullptr, "hdrcharset", name_encoding.c_str()) != ARCHIVE_OK) {
    throw UsageError(fmt::format("unknown encoding \"{}\" for the names in {}", name_encoding, name_));
  }
  const auto read = [](archive*, void* self, const void** bytes) -> la_ssize_t {
    auto& reader = *static_cast<ArchiveReader*>(self);
    try {
      *bytes = reader.input_.data();
      return static_cast<la_ssize_t>(reader.FillInput());
    } catch (...) {
      reader.input_failure_ = std::current_exception();
      return ARCHIVE_FATAL;
    }
  };
  if (archive_read_open(archive_.get(), this, nullptr, read, nullptr) != ARCHIVE_OK) RefuseDamage();
}

std::optional<ArchiveEntry> ArchiveReader::Next() {
  const Utf8Locale locale;
  archive_entry* entry = nullptr;
  const int result = archive_read_next_header(archive_.get(), &entry);
  if (result == ARCHIVE_EOF) {
    CheckEnd();
    return std::nullopt;
  }
  // A warning here is about the name or attributes. The content has checks of its own.
  if (result != ARCHIVE_OK && result != ARCHIVE_WARN) RefuseDamage();
  ++entries_;

  // A name in another encoding than the declared one does not make the content less sound.
  const char* decoded = archive_entry_pathname_utf8(entry);
  std::string name = decoded != nullptr && *decoded != '\0' ? decoded : fmt::format("entry {}", entries_);
  const auto type = archive_entry_filetype(entry);
  if (archive_entry_is_encrypted(entry) != 0) Refuse(fmt::format("has an encrypted member, {}", name));
  if (type != AE_IFREG && type != AE_IFDIR) Refuse(fmt::format("has a member that is not a file, {}", name));
  return ArchiveEntry{.name = std::move(name), .is_folder = type == AE_IFDIR};
}

size_t ArchiveReader::Read(std::span<char> buffer) {
  const la_ssize_t size = archive_read_data(archive_.get(), buffer.data(), buffer.size());
  if (size < 0) RefuseDamage();
  return static_cast<size_t>(size);
}

size_t ArchiveReader::FillInput() {
  const size_t size = file_.Read(input_);
  input_ended_ = size == 0;
  const size_t kept = std::min(size, kZipTailBytes);
  last_input_.append(input_.data() + size - kept, kept);
  if (last_input_.size() > kZipTailBytes) last_input_.erase(0, last_input_.size() - kZipTailBytes);
  return size;
}

// libarchive takes a cut between two members for the end, and passes over a ZIP member whose header is damaged.
void ArchiveReader::CheckEnd() {
  while (!input_ended_) FillInput();
  if (format_ == ArchiveFormat::kTar) {
    const int64_t end_mark = archive_filter_bytes(archive_.get(), 0) - archive_read_header_position(archive_.get());
    if (end_mark < kTarBlockBytes) Refuse("is cut short");
    return;
  }
  const size_t end = last_input_.rfind(kZipEndSignature);
  if (end == std::string::npos || last_input_.size() - end < kZipEndBytes) Refuse("is cut short");
  const auto* count = reinterpret_cast<const unsigned char*>(&last_input_[end + kZipEndCountOffset]);
  const size_t listed = count[0] | size_t{count[1]} << 8;
  if (listed != entries_ && listed != kZipCountIsElsewhere) {
    Refuse(fmt::format("is corrupt (it lists {} entries and holds {})", listed, entries_));
  }
}

void ArchiveReader::RefuseDamage() {
  if (input_failure_) std::rethrow_exception(input_failure_);
  if (input_ended_) Refuse("is cut short");
  const char* cause = archive_error_string(archive_.get());
  Refuse(fmt::format("is corrupt ({})", std::string(absl::StripAsciiWhitespace(cause ? cause : "bad data"))));
}

void ArchiveReader::Refuse(std::string_view cause) const {
  throw InputRefused(fmt::format("{}: the {} {}", name_, format_ == ArchiveFormat::kZip ? "ZIP" : "tar", cause));
}

}  // namespace reckon
