#include "adapters/transfer/checksums.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <absl/strings/strip.h>
#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "adapters/transfer/transfer.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr std::pair<DigestKind, std::string_view> kSuffixes[] = {{DigestKind::kSha256, ".sha256"},
                                                                 {DigestKind::kMd5, ".md5"}};

struct ChecksumLine {
  absl::string_view digest;
  absl::string_view path;
};

std::optional<ChecksumLine> ParseLine(absl::string_view line, size_t digits) {
  const auto is_digest = [&](absl::string_view word) {
    return word.size() == digits && std::all_of(word.begin(), word.end(), absl::ascii_isxdigit);
  };
  // md5sum starts the line with a backslash when it has escaped the name.
  line = absl::StripPrefix(absl::StripAsciiWhitespace(line), "\\");
  if (const auto word = line.substr(0, line.find_first_of(" \t")); is_digest(word)) {
    return ChecksumLine{word, absl::StripPrefix(absl::StripAsciiWhitespace(line.substr(digits)), "*")};
  }
  // MD5 (name) = digest
  const size_t open = line.find('(');
  const size_t close = line.rfind(')');
  const size_t equals = line.rfind('=');
  if (open >= close || close >= equals || equals == absl::string_view::npos) return std::nullopt;
  const auto word = absl::StripAsciiWhitespace(line.substr(equals + 1));
  if (!is_digest(word)) return std::nullopt;
  return ChecksumLine{word, line.substr(open + 1, close - open - 1)};
}

// A web server that ignores the path answers with the statement itself.
bool IsTheStatementAgain(const std::string& content, const Address& address, const FileState& state) {
  return address.parts.scheme.starts_with("http") &&
         (content.size() > RemoteFile::kMaxBesideBytes || state.size == static_cast<int64_t>(content.size()));
}

}  // namespace

std::optional<std::string> ParseChecksumFile(std::string_view content, DigestKind kind, const std::string& file_name) {
  const size_t digits = HexDigest(kind, "").size();
  std::set<std::string> all;
  std::set<std::string> ours;
  for (const auto text : absl::StrSplit(absl::StripPrefix({content.data(), content.size()}, "\xEF\xBB\xBF"), '\n')) {
    const auto line = ParseLine(text, digits);
    if (!line) continue;
    const std::string digest = absl::AsciiStrToLower(line->digest);
    all.insert(digest);
    if (line->path.substr(line->path.find_last_of("/\\") + 1) == file_name) ours.insert(digest);
  }
  const std::set<std::string>& candidates = ours.empty() ? all : ours;
  return candidates.size() == 1 ? std::optional(*candidates.begin()) : std::nullopt;
}

std::vector<Checksum> ReadChecksums(RemoteFile& remote, const RemoteContext& context, const FileState& state) {
  const Address& address = context.address;
  std::vector<Checksum> checksums;
  for (const auto& [kind, suffix] : kSuffixes) {
    const auto content = remote.ReadBeside(suffix);
    if (!content) continue;
    if (const auto hex = ParseChecksumFile(*content, kind, address.file_name)) {
      checksums.push_back({kind, *hex});
    } else if (content->empty()) {
      throw SourceNotReady(fmt::format("the checksum file {}{} is still empty", address.location, suffix));
    } else if (!IsTheStatementAgain(*content, address, state)) {
      throw InputRefused(fmt::format("the checksum file {}{} does not hold one {} for {}, as {} hex digits in ASCII",
                                     address.location, suffix, DigestName(kind), address.file_name,
                                     HexDigest(kind, "").size()));
    }
  }
  if (checksums.empty() && context.settings.checksum_required) {
    throw SourceNotReady(
        fmt::format("{} has no .sha256 or .md5 file beside it yet, and one is required", address.location));
  }
  return checksums;
}

}  // namespace reckon
