#pragma once

#include <filesystem>
#include <fstream>

#include "engine/file_results.h"

namespace reckon::jobs {

// The CSV of `diff --matches`. The file is made with its first row, so refused input leaves an earlier one as it is.
class MatchesFile {
 public:
  MatchesFile(std::filesystem::path path, absl::TimeZone zone) : path_(std::move(path)), zone_(zone) {}

  void Add(const engine::ShownGroup& group);
  void Finish();

 private:
  void Write(std::string_view text);
  void RequireGood() const;

  std::filesystem::path path_;
  absl::TimeZone zone_;
  std::ofstream file_;
  int64_t groups_ = 0;
};

}  // namespace reckon::jobs
