#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "domain/calendar.h"
#include "domain/errors.h"
#include "domain/names.h"

namespace reckon {

class SettingRefused : public UsageError {
 public:
  SettingRefused(const std::string& message, std::string path) : UsageError(message), path_(std::move(path)) {}
  // As "channels.wechat.timezone".
  const std::string& path() const { return path_; }

 private:
  std::string path_;
};

// One table of the configuration file. Each getter is empty for a missing key, and throws UsageError, with the file,
// line and key, for a value of the wrong form.
class Section {
 public:
  static Section Load(const std::filesystem::path& file);
  // What Excerpt has written.
  static Section OfExcerpt(std::string_view text);

  bool Has(std::string_view key) const;
  std::vector<std::string> Keys() const;
  std::optional<Section> Table(std::string_view key) const;
  // An array of tables.
  std::vector<Section> Tables(std::string_view key) const;
  bool IsTable(std::string_view key) const;

  std::optional<std::string> Text(std::string_view key) const;
  // An array of strings, or one string.
  std::optional<std::vector<std::string>> Texts(std::string_view key) const;
  // The same, but whole numbers may stand without quotes.
  std::optional<std::vector<std::string>> TextsOrNumbers(std::string_view key) const;
  std::optional<bool> Flag(std::string_view key) const;
  std::optional<int64_t> Integer(std::string_view key, int64_t least, int64_t most) const;
  // From 0 to 1.
  std::optional<double> Share(std::string_view key) const;
  std::optional<Duration> Length(std::string_view key) const;
  std::optional<ReconDate> Date(std::string_view key) const;
  // Made absolute from the file's folder.
  std::optional<std::filesystem::path> Path(std::string_view key) const;
  // From the environment variable named by <key>_env, or the file named by <key>_file. One that cannot be had reads as
  // a placeholder, and is listed in MissingSecrets: most commands need few of them.
  std::optional<std::string> Secret(std::string_view key) const;

  template <Named Enum>
  Enum Word(std::string_view key, std::string_view word) const {
    if (const auto value = FindByName<Enum>(word)) return *value;
    Refuse(key, "\"" + std::string(word) + "\" is none of " + ListNames<Enum>());
  }
  template <Named Enum>
  std::optional<Enum> Choice(std::string_view key) const {
    const auto word = Text(key);
    return word ? std::optional(Word<Enum>(key, *word)) : std::nullopt;
  }

  template <class T>
  T Required(std::string_view key, std::optional<T> value) const {
    if (!value) Refuse(key, "is required");
    return *std::move(value);
  }

  // As if the file did not have it.
  void Remove(std::string_view key) const;

  // `key` may be empty, for the table as a whole.
  [[noreturn]] void Refuse(std::string_view key, const std::string& problem) const;

  // The table's content, whatever its order and layout in the file.
  std::string Canonical() const;
  // As TOML, with only these keys.
  std::string Excerpt(std::span<const std::string_view> keys) const;
  std::filesystem::path Folder() const;
  // These two concern the whole file. Call them once all of it has been read.
  void RefuseUnknownKeys() const;
  std::vector<std::string> MissingSecrets() const;

 private:
  struct State;
  explicit Section(std::shared_ptr<const State> state) : state_(std::move(state)) {}

  std::shared_ptr<const State> state_;
};

// Overwrites a default if the setting is there.
template <class Target, class Value>
void Set(Target& target, const std::optional<Value>& value) {
  if (value) target = static_cast<Target>(*value);
}

}  // namespace reckon
