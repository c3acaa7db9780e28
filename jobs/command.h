#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "domain/calendar.h"
#include "domain/errors.h"
#include "domain/names.h"
#include "jobs/output.h"

namespace reckon::jobs {

enum class Exit : uint8_t { kDone = 0, kDifferences = 1, kUsage = 2, kInputRefused = 3, kFailed = 4 };

// A name without dashes is positional. Without a `value`, it is a flag.
struct Option {
  enum Count : uint8_t { kOptional, kRequired, kAny, kOneOrMore };

  std::string name;
  std::string value;
  std::string help;
  Count count = kOptional;
};

struct DayRange {
  ReconDate from;
  ReconDate to;
};

// One call of a command. Each getter is empty if the option was not given, and throws UsageError for a bad value.
struct Invocation {
  std::filesystem::path config_file;
  OutputFormat output = OutputFormat::kTable;
  bool verbose = false;
  std::map<std::string, std::vector<std::string>> values;

  bool Has(const std::string& name) const { return values.contains(name); }
  std::vector<std::string> Texts(const std::string& name) const;
  std::optional<std::string> Text(const std::string& name) const;
  std::optional<ReconDate> Date(const std::string& name) const;
  // As FROM..TO, or one day.
  std::optional<DayRange> Days(const std::string& name) const;
  std::optional<DayRange> Month(const std::string& name) const;
  std::optional<Duration> Length(const std::string& name) const;
  std::optional<int64_t> Integer(const std::string& name, int64_t least, int64_t most) const;

  template <Named Enum>
  std::optional<Enum> Choice(const std::string& name) const {
    const auto word = Text(name);
    return word ? std::optional(Word<Enum>(name, *word)) : std::nullopt;
  }
  template <Named Enum>
  static Enum Word(const std::string& name, const std::string& word) {
    if (const auto value = FindByName<Enum>(word)) return *value;
    throw UsageError(name + " must be one of " + ListNames<Enum>());
  }

  // Who goes into the audit trail: --by, else the system's user.
  std::string Actor() const;
};

struct Command {
  // "diffs show" is a subcommand of "diffs", which must be listed before it.
  std::string path;
  std::string help;
  std::vector<Option> options;
  // Null for a command that only groups others.
  Exit (*run)(const Invocation&) = nullptr;
};

inline const Option kChannelOption{"--channel", "NAME", "A channel of the configuration", Option::kRequired};
inline const Option kDateOption{"--date", "DAY", "The day in the channel's time zone, as 2026-08-18",
                                Option::kRequired};
inline const Option kReasonOption{"--reason", "TEXT", "Why, for the audit trail", Option::kRequired};
inline const Option kByOption{"--by", "NAME", "Who you are, for the audit trail (default: the system's user)"};
inline const Option kNoWorkerOption{"--no-worker", "", "Leave the work to other workers, and do none in this process"};

// --date, or --from and --to, either of which may be left out.
DayRange RangeOf(const Invocation& call, DayRange otherwise);
void RequireAtMostTenYears(DayRange range);
std::vector<Option> WithRangeOptions(std::vector<Option> options);
inline constexpr DayRange kAllDays{ReconDate(1000, 1, 1), ReconDate(9999, 12, 31)};

}  // namespace reckon::jobs
