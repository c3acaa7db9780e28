#include "adapters/transfer/name_pattern.h"

#include <absl/strings/ascii.h>
#include <absl/strings/escaping.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <locale>
#include <map>

#include "adapters/http/url.h"
#include "domain/errors.h"

namespace reckon {
namespace {

constexpr size_t kNowhere = std::string_view::npos;

// Checksums, signatures, markers, and the names under which programs upload.
constexpr std::array kOtherEndings = {
    ".md5", ".md5sum", ".sha",  ".sha1",    ".sha256",   ".sha256sum", ".sha384", ".sha512",     ".sig",  ".sign",
    ".p7s", ".ok",     ".done", ".partial", ".filepart", ".part",      ".tmp",    ".crdownload", ".temp", "~"};
// Hidden files, and the lock that Excel puts beside an open workbook.
constexpr std::array kOtherStarts = {".", "~$"};

// Any brace that is left once {date} is filled in belongs to a wildcard.
bool HasWildcard(std::string_view text) { return text.find_first_of("*{") != kNowhere; }

std::vector<std::pair<size_t, std::string>> NumbersIn(std::string_view text) {
  std::vector<std::pair<size_t, std::string>> numbers;
  constexpr std::string_view kDigits = "0123456789";
  for (size_t start = text.find_first_of(kDigits); start != kNowhere; start = text.find_first_of(kDigits)) {
    std::string_view digits = text.substr(start, text.find_first_not_of(kDigits, start) - start);
    text.remove_prefix(start + digits.size());
    while (digits.starts_with('0')) digits.remove_prefix(1);
    numbers.emplace_back(digits.size(), digits);
  }
  return numbers;
}

bool IsUtf8(std::string_view text) {
  const std::u8string bytes(text.begin(), text.end());
  const auto& decoder = std::use_facet<std::codecvt<char32_t, char8_t, std::mbstate_t>>(std::locale::classic());
  std::mbstate_t state{};
  return decoder.length(state, bytes.data(), bytes.data() + bytes.size(), bytes.size()) == std::ssize(bytes);
}

// A line break could end a command to the server, and to some servers a backslash starts another folder.
void RequirePlainName(std::string_view name) {
  const auto refuse = [&](std::string_view fault) {
    throw InputRefused(
        fmt::format("the source matches {}, which {}; rename the file", absl::CHexEscape(std::string(name)), fault));
  };
  if (!IsUtf8(name)) refuse("is not in UTF-8");
  if (std::ranges::any_of(name, [](char c) { return absl::ascii_iscntrl(c) || c == '\\'; })) {
    refuse("has a control character or a backslash");
  }
}

// Letters beyond ASCII stay as they are, so that people can read the location.
std::string EscapeName(std::string_view name) {
  std::string escaped;
  for (const char& c : name) escaped += absl::ascii_isascii(c) ? UrlEscape({&c, 1}) : std::string(1, c);
  return escaped;
}

}  // namespace

std::optional<NamePattern> NamePattern::Of(const SourceSettings& settings, ReconDate date) {
  const std::string url = settings.UrlFor(date);
  const size_t path_start = std::min(url.find('/', url.find("://") + 3), url.size());
  const size_t query_start = url.starts_with("file://") ? kNowhere : url.find_first_of("?#");
  // A star in a password or a query is only a character.
  const std::string path = query_start < path_start ? "" : url.substr(path_start, query_start - path_start);
  if (!HasWildcard(path) && url.find('{') == kNowhere) return std::nullopt;

  if (absl::AsciiStrToLower(url).starts_with("http")) {
    throw UsageError(
        "*, {part} and {revision} cannot be used over HTTP, which cannot list a folder; write a star that is part of "
        "the name as %2A");
  }
  const size_t name_start = path.rfind('/') + 1;
  if (HasWildcard(path.substr(0, name_start)) || url.find('{') < path_start || query_start != kNowhere) {
    throw UsageError(
        "*, {part} and {revision} can be only in the source's file name, not in a folder or before a query; write a "
        "star that is part of a name as %2A");
  }
  SourceSettings dated = settings;
  dated.url = url;
  return NamePattern(std::move(dated), std::string_view(path).substr(name_start));
}

NamePattern::NamePattern(SourceSettings source, std::string_view name) : source_(std::move(source)) {
  for (size_t at = name.find_first_of("*{"); at != kNowhere; at = name.find_first_of("*{")) {
    if (at == 0 && !wildcards_.empty()) throw UsageError("the source has two wildcards with no text between them");
    texts_.push_back(UrlUnescape(name.substr(0, at)));
    name.remove_prefix(at);
    if (name.starts_with('*')) {
      wildcards_.push_back(Wildcard::kAny);
      name.remove_prefix(1);
    } else {
      wildcards_.push_back(name.starts_with(kPart) ? Wildcard::kPart : Wildcard::kRevision);
      name.remove_prefix(name.find('}') + 1);
    }
  }
  texts_.push_back(UrlUnescape(name));
}

bool NamePattern::has_parts() const { return std::ranges::count(wildcards_, Wildcard::kPart) > 0; }

std::optional<MatchedName> NamePattern::Match(std::string_view name) const {
  const size_t fixed = texts_.front().size() + texts_.back().size();
  if (name.size() < fixed || !name.starts_with(texts_.front()) || !name.ends_with(texts_.back())) return std::nullopt;
  if (name.empty() || name.find('/') != kNowhere || IsNeverAStatement(name)) return std::nullopt;
  const std::string_view middle = name.substr(texts_.front().size(), name.size() - fixed);
  const auto fillings = CutFromLeft(middle);
  if (!fillings) return std::nullopt;
  RequirePlainName(name);
  const bool only_stars = std::ranges::count(wildcards_, Wildcard::kAny) == std::ssize(wildcards_);
  if (!only_stars && *fillings != CutFromRight(middle)) {
    throw InputRefused(
        fmt::format("the name {} fits the source in more than one way, so its part or revision is unknown; give the "
                    "source a wildcard for each piece of the name, as in {{part}}_{{revision}}_{{revision}}",
                    name));
  }

  MatchedName matched{.name = std::string(name)};
  for (size_t index = 0; index < wildcards_.size(); ++index) {
    const std::string filling((*fillings)[index]);
    if (wildcards_[index] == Wildcard::kRevision) {
      std::ranges::move(NumbersIn(filling), std::back_inserter(matched.revision));
      matched.is_unnumbered |= !filling.empty();
      continue;
    }
    matched.identity.push_back(filling);
    if (wildcards_[index] == Wildcard::kPart) matched.part += filling + '/';
  }
  matched.is_unnumbered &= matched.revision.empty();
  return matched;
}

// A pattern that spells out such a start or ending asks for it.
bool NamePattern::IsNeverAStatement(std::string_view name) const {
  if (name == "." || name == "..") return true;
  const std::string lower = absl::AsciiStrToLower(std::string(name));
  const std::string last_text = absl::AsciiStrToLower(texts_.back());
  const auto has_start = [&](const char* text) { return name.starts_with(text) && !start().starts_with(text); };
  const auto has_ending = [&](const char* text) { return lower.ends_with(text) && !last_text.ends_with(text); };
  return std::ranges::any_of(kOtherStarts, has_start) || std::ranges::any_of(kOtherEndings, has_ending);
}

std::optional<NamePattern::Fillings> NamePattern::CutFromLeft(std::string_view middle) const {
  Fillings fillings;
  for (size_t index = 1; index < wildcards_.size(); ++index) {
    const size_t at = middle.find(texts_[index]);
    if (at == kNowhere) return std::nullopt;
    fillings.push_back(middle.substr(0, at));
    middle.remove_prefix(at + texts_[index].size());
  }
  fillings.push_back(middle);
  return fillings;
}

NamePattern::Fillings NamePattern::CutFromRight(std::string_view middle) const {
  Fillings fillings(wildcards_.size());
  for (size_t index = wildcards_.size() - 1; index > 0; --index) {
    const size_t at = middle.rfind(texts_[index]);
    fillings[index] = middle.substr(at + texts_[index].size());
    middle = middle.substr(0, at);
  }
  fillings.front() = middle;
  return fillings;
}

SourceSettings NamePattern::File(std::string_view name) const {
  SourceSettings file = source_;
  file.url.replace(file.url.rfind('/') + 1, kNowhere, EscapeName(name));
  return file;
}

std::vector<MatchedName> LatestRevisions(std::vector<MatchedName> files) {
  std::map<std::vector<std::string>, decltype(MatchedName::revision)> latest;
  for (const MatchedName& file : files) latest[file.identity] = std::max(latest[file.identity], file.revision);
  std::erase_if(files,
                [&](const MatchedName& file) { return !file.is_unnumbered && file.revision < latest[file.identity]; });
  std::ranges::sort(files, {}, &MatchedName::name);
  return files;
}

}  // namespace reckon
