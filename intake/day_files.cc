#include "intake/day_files.h"

#include <absl/strings/str_join.h>
#include <fmt/core.h>

#include <map>
#include <set>

#include "adapters/transfer/matching_files.h"
#include "domain/errors.h"
#include "intake/read_files.h"
#include "intake/source_file.h"

namespace reckon {
namespace {

struct Candidate {
  DownloadedFile file;
  std::string part;
  bool has_left_source = false;
  // The same for copies.
  std::string content;
  bool is_unnumbered = false;
};

DownloadedFile DownloadFrom(const SourceSettings& source, const DayAtSource& day) {
  return Download(source, day.date, day.files, [&](auto, auto) { day.keep_going(); });
}

// It may have come since the source was probed.
DownloadedFile DownloadIfReady(const NamePattern& pattern, const std::string& name, const DayAtSource& day) {
  const SourceSettings source = pattern.File(name);
  const ProbeResult probe = Probe(source, day.date);
  if (probe.readiness != Readiness::kReady) throw SourceNotReady(probe.reason);
  return DownloadFrom(source, day);
}

std::vector<Candidate> DownloadCandidates(const NamePattern& pattern, const DayAtSource& day,
                                          const std::vector<SourceFile>& taken_before) {
  std::vector<MatchedName> names = ListMatches(pattern, day.keep_going);
  if (names.empty() && !day.source.optional) throw SourceNotReady("the day's files have left their source");
  // The latest under each name.
  std::map<std::string, SourceFile> left;
  for (const SourceFile& file : taken_before) left[file.name] = file;
  for (const MatchedName& listed : names) left.erase(listed.name);
  for (const auto& [name, file] : left) {
    auto matched = pattern.Match(name);
    if (!matched) continue;
    // Nobody can rename it any more, so it gives way to any file with a number.
    matched->is_unnumbered = false;
    names.push_back(std::move(*matched));
  }

  std::vector<Candidate> candidates;
  for (const MatchedName& matched : LatestRevisions(std::move(names))) {
    const bool has_left = left.contains(matched.name);
    const auto file = has_left ? AsDownloaded(left[matched.name]) : DownloadIfReady(pattern, matched.name, day);
    candidates.push_back({file, matched.part, has_left, file.sha256, matched.is_unnumbered});
  }
  return candidates;
}

// Copies may be packed or encrypted differently.
void LookInside(std::vector<Candidate>& candidates, const DayAtSource& day) {
  const auto is_like_first = [&](const Candidate& other) { return other.content == candidates.front().content; };
  if (std::ranges::all_of(candidates, is_like_first)) return;
  for (Candidate& candidate : candidates) {
    const DownloadedFile& file = candidate.file;
    try {
      candidate.content =
          ContentDigest(*day.files.Open(file.sha256), file.file_name, day.format, day.pgp, day.keep_going);
    } catch (const InputRefused& refusal) {
      throw InputRefused(fmt::format("{}: {}", file.location, refusal.what()));
    }
  }
}

[[noreturn]] void RefuseRivals(const std::vector<Candidate>& candidates, const std::string& part) {
  std::vector<std::string> names;
  const Candidate* unnumbered = nullptr;
  for (const Candidate& candidate : candidates) {
    if (candidate.part != part) continue;
    if (candidate.is_unnumbered) unnumbered = &candidate;
    names.push_back(candidate.file.file_name + (candidate.has_left_source ? " (taken before, and now gone)" : ""));
  }
  if (unnumbered != nullptr) {
    throw InputRefused(
        fmt::format("the source matches files that differ: {}. {} has no number in place of {}, so it is not known "
                    "which is the latest; give it one, or move it away",
                    absl::StrJoin(names, ", "), unnumbered->file.file_name, NamePattern::kRevision));
  }
  throw InputRefused(fmt::format(
      "the source matches files that differ: {}. In its name, write {} in place of * if they are parts that all "
      "count, or {} if the one with the highest number or time replaces the others",
      absl::StrJoin(names, ", "), NamePattern::kPart, NamePattern::kRevision));
}

}  // namespace

std::vector<DownloadedFile> DownloadDayFiles(const DayAtSource& day, const std::vector<SourceFile>& taken_before) {
  const auto pattern = NamePattern::Of(day.source, day.date);
  if (!pattern) return {DownloadFrom(day.source, day)};
  std::vector<Candidate> candidates = DownloadCandidates(*pattern, day, taken_before);
  LookInside(candidates, day);

  std::map<std::string, std::string> content_of_part;
  std::set<std::string> counted;
  std::vector<DownloadedFile> files;
  for (const Candidate& candidate : candidates) {
    const std::string& first = content_of_part.try_emplace(candidate.part, candidate.content).first->second;
    if (first != candidate.content) RefuseRivals(candidates, candidate.part);
    if (counted.insert(candidate.content).second) files.push_back(candidate.file);
  }
  return files;
}

}  // namespace reckon
