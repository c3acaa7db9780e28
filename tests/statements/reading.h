#pragma once

#include <gtest/gtest.h>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "statements/reader.h"

namespace reckon::statements {

struct Outcome {
  std::vector<Record> records;
  ReadResult result;
  // The refusal or the mismatch.
  std::string fault;
  bool refused = false;

  // A line for each record, as in the fixtures' .records files, then the fault or the totals.
  std::string Text() const;
};

struct Member {
  std::string name;
  std::string bytes;
};

// An empty format is recognised. With a seed, the bytes come in pieces of random size.
Outcome ReadMembers(std::string_view format, const std::vector<Member>& members, ReadOptions options = {},
                    unsigned seed = 0);
Outcome ReadStatement(std::string_view format, const std::string& bytes, ReadOptions options = {});
Outcome ReadFlows(const std::string& bytes, const ReadOptions& options = {}, unsigned seed = 0);

std::string Fixture(std::string_view format, std::string_view extension = "in");
std::string Recoded(const std::string& text, const char* from, const char* to);
// Replaces every `from`, and fails the test if there is none.
std::string Replaced(std::string text, std::string_view from, std::string_view to);
absl::TimeZone Zone(const std::string& name);

testing::AssertionResult Refused(const Outcome& outcome, std::string_view message);
testing::AssertionResult Mismatched(const Outcome& outcome, std::string_view message);

}  // namespace reckon::statements
