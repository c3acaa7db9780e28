#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "adapters/transfer/source_settings.h"

namespace reckon {

// A file's name, with what it has in place of a pattern's wildcards.
struct MatchedName {
  std::string name;
  // In place of {part}.
  std::string part;
  // In place of every wildcard but {revision}, so the same for all revisions of one file.
  std::vector<std::string> identity;
  // The numbers in place of {revision}, each as its count of digits and those digits, so that 9 comes before 10.
  std::vector<std::pair<size_t, std::string>> revision;
  // It has text in place of {revision}, but no number, as "final" has. No other file is known to be later.
  bool is_unnumbered = false;
};

// The file name of a source that has wildcards: *, {part} or {revision}. Each stands for any text, or for none.
class NamePattern {
 public:
  static constexpr std::string_view kPart = "{part}";
  static constexpr std::string_view kRevision = "{revision}";

  // Empty if the source has no wildcard. Throws UsageError for one that is not in the file name, or is over HTTP.
  static std::optional<NamePattern> Of(const SourceSettings& settings, ReconDate date);

  // Empty too for checksums, signatures and files that are named as unfinished. Throws InputRefused for a name that
  // is not plain text, or leaves open which part or revision it is.
  std::optional<MatchedName> Match(std::string_view name) const;

  // The source of the one file of this name.
  SourceSettings File(std::string_view name) const;

  // With its date filled in, and its wildcards left.
  const SourceSettings& source() const { return source_; }
  // What every name that matches starts with.
  const std::string& start() const { return texts_.front(); }
  bool has_parts() const;

 private:
  enum class Wildcard : uint8_t { kAny, kPart, kRevision };
  using Fillings = std::vector<std::string_view>;

  NamePattern(SourceSettings source, std::string_view name);

  bool IsNeverAStatement(std::string_view name) const;
  // `middle` is a name without the pattern's first and last text.
  std::optional<Fillings> CutFromLeft(std::string_view middle) const;
  Fillings CutFromRight(std::string_view middle) const;

  SourceSettings source_;
  // Before, between and after the wildcards.
  std::vector<std::string> texts_;
  std::vector<Wildcard> wildcards_;
};

// In order of name, without each file of which there is a later revision.
std::vector<MatchedName> LatestRevisions(std::vector<MatchedName> files);

}  // namespace reckon
