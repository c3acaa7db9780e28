#include "adapters/files/unpack.h"

#include <absl/strings/match.h>
#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <limits>
#include <string_view>
#include <vector>

#include "adapters/files/archive_reader.h"
#include "adapters/files/gzip_source.h"
#include "domain/errors.h"

namespace reckon {
namespace {

using namespace std::string_view_literals;

constexpr size_t kHeadBytes = 512;
constexpr size_t kTarMagicOffset = 257;
constexpr size_t kSkipBufferBytes = size_t{64} << 10;
constexpr int64_t kDiagnosisBytes = int64_t{64} << 20;

// Lets the first bytes be looked at without using them up. The rest goes straight to the caller's buffer.
class PeekedSource final : public ByteSource {
 public:
  explicit PeekedSource(ByteSource& source) : source_(source), head_(kHeadBytes, '\0') {
    size_t size = 0;
    while (size < kHeadBytes && !ended_) {
      const size_t read = source.Read(std::span(head_).subspan(size));
      ended_ = read == 0;
      size += read;
    }
    head_.resize(size);
  }

  bool IsGzip() const { return head_.starts_with("\x1f\x8b"); }

  std::optional<ArchiveFormat> Archive() const {
    for (const std::string_view magic : {"PK\3\4", "PK\5\6", "PK\7\10"}) {
      if (head_.starts_with(magic)) return ArchiveFormat::kZip;
    }
    const auto magic = std::string_view(head_).substr(std::min(head_.size(), kTarMagicOffset));
    if (magic.starts_with("ustar\0"sv) || magic.starts_with("ustar  \0"sv)) return ArchiveFormat::kTar;
    return std::nullopt;
  }

  size_t Read(std::span<char> buffer) override {
    if (position_ == head_.size()) return ended_ ? 0 : source_.Read(buffer);
    const size_t size = head_.copy(buffer.data(), buffer.size(), position_);
    position_ += size;
    return size;
  }

 private:
  ByteSource& source_;
  std::string head_;
  size_t position_ = 0;
  bool ended_ = false;
};

// Counts against the limit, and repeats its end or its failure however often it is read.
class LimitedSource final : public ByteSource {
 public:
  LimitedSource(ByteSource& source, const std::string& name, int64_t limit, int64_t& total)
      : source_(source), name_(name), limit_(limit), total_(total) {}

  size_t Read(std::span<char> buffer) override {
    if (failure_) std::rethrow_exception(failure_);
    if (ended_ || buffer.empty()) return 0;
    try {
      const size_t size = source_.Read(buffer);
      ended_ = size == 0;
      total_ += static_cast<int64_t>(size);
      if (total_ > limit_) throw InputRefused(fmt::format("{}: unpacks to more than {} bytes", name_, limit_));
      return size;
    } catch (...) {
      failure_ = std::current_exception();
      throw;
    }
  }

  void Skip(int64_t bytes = std::numeric_limits<int64_t>::max()) {
    std::vector<char> buffer(kSkipBufferBytes);
    while (bytes > 0 && !ended_) bytes -= static_cast<int64_t>(Read(buffer));
  }

 private:
  ByteSource& source_;
  const std::string& name_;
  int64_t limit_;
  int64_t& total_;
  bool ended_ = false;
  std::exception_ptr failure_;
};

bool IsLitter(const std::filesystem::path& member) {
  const std::string file = member.filename();
  return std::find(member.begin(), member.end(), "__MACOSX") != member.end() || file.starts_with("._") ||
         file == ".DS_Store" || absl::EqualsIgnoreCase(file, "Thumbs.db") ||
         absl::EqualsIgnoreCase(file, "desktop.ini");
}

void VisitWhole(const std::string& name, LimitedSource& content, const MemberVisitor& visit) {
  try {
    visit(name, content);
  } catch (const InputRefused&) {
    // Damage shows as garbage before it shows as a wrong checksum. If the end is near, let it name the true cause.
    content.Skip(kDiagnosisBytes);
    throw;
  }
  content.Skip();
}

void VisitArchive(ArchiveReader& archive, const std::string& name, const UnpackOptions& options,
                  const MemberVisitor& visit) {
  int64_t unpacked = 0;
  int entries = 0;
  bool visited = false;
  while (const auto entry = archive.Next()) {
    if (++entries > options.max_members) {
      throw InputRefused(fmt::format("{}: has more than {} members", name, options.max_members));
    }
    LimitedSource content(archive, name, options.max_unpacked_bytes, unpacked);
    if (entry->is_folder || IsLitter(entry->name)) {
      content.Skip();
    } else {
      VisitWhole(entry->name, content, visit);
      visited = true;
    }
  }
  if (!visited) throw InputRefused(fmt::format("{}: the archive holds no file", name));
}

void VisitMembers(PeekedSource& file, const std::string& name, const std::string& name_if_plain,
                  const UnpackOptions& options, const MemberVisitor& visit) {
  int64_t size = 0;
  LimitedSource content(file, name, options.max_unpacked_bytes, size);
  if (const auto format = file.Archive()) {
    ArchiveReader archive(content, *format, name, options.name_encoding);
    VisitArchive(archive, name, options, visit);
  } else {
    VisitWhole(name_if_plain, content, visit);
  }
}

}  // namespace

void Unpack(ByteSource& file, const std::string& name, const UnpackOptions& options, const MemberVisitor& visit) {
  PeekedSource outer(file);
  if (!outer.IsGzip()) return VisitMembers(outer, name, name, options, visit);
  const auto gzip = OpenGzip(outer, name);
  PeekedSource inner(*gzip);
  VisitMembers(inner, name, absl::EndsWithIgnoreCase(name, ".gz") ? name.substr(0, name.size() - 3) : name, options,
               visit);
}

}  // namespace reckon
