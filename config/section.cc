#include "config/section.h"

#include <absl/strings/ascii.h>
#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <sstream>

#include "config/toml_file.h"
#include "domain/errors.h"

namespace reckon {
namespace {

struct Document {
  std::filesystem::path file;
  toml::table root;
  std::set<const toml::node*> read;
  std::vector<std::string> missing_secrets;
};

std::string Join(std::string_view path, std::string_view key) {
  return fmt::format("{}{}{}", path, path.empty() || key.empty() ? "" : ".", key);
}

[[noreturn]] void RefuseAt(const Document& document, const toml::node& node, std::string_view path,
                           std::string_view problem) {
  throw SettingRefused(fmt::format("{}:{}: {} {}", document.file.string(), node.source().begin.line, path, problem),
                       std::string(path));
}

void RefuseUnread(const Document& document, const toml::node& node, const std::string& path) {
  if (const auto* array = node.as_array()) {
    for (const toml::node& element : *array) RefuseUnread(document, element, path);
  } else if (const auto* table = node.as_table()) {
    for (const auto& [key, value] : *table) {
      if (!document.read.contains(&value)) RefuseAt(document, value, Join(path, key.str()), "is not a known setting");
      RefuseUnread(document, value, Join(path, key.str()));
    }
  }
}

}  // namespace

struct Section::State {
  std::shared_ptr<Document> document;
  const toml::table* table;
  std::string path;

  const toml::node* Find(std::string_view key) const {
    const toml::node* node = table->get(key);
    document->read.insert(node);
    if (node != nullptr && node->value_exact<std::string_view>() == "?") {
      RefuseAt(*document, *node, Join(path, key), R"(is "?", a question that is still to be answered)");
    }
    return node;
  }

  template <class T>
  std::optional<T> Exact(const Section& section, std::string_view key, const char* form) const {
    const toml::node* node = Find(key);
    if (node == nullptr) return std::nullopt;
    auto value = node->value_exact<T>();
    if (!value) section.Refuse(key, fmt::format("must be {}", form));
    return value;
  }

  Section Child(const toml::node& node, std::string_view key) const {
    if (!node.is_table()) RefuseAt(*document, node, Join(path, key), "must be a table");
    return Section(std::make_shared<State>(State{document, node.as_table(), Join(path, key)}));
  }
};

Section Section::Load(const std::filesystem::path& file) {
  if (!std::filesystem::is_regular_file(file)) {
    throw UsageError(fmt::format("there is no configuration at {}; `reckon init` writes one", file.string()));
  }
  auto document = std::make_shared<Document>(Document{file, ReadTomlFile(file)});
  return Section(std::make_shared<State>(State{document, &document->root, ""}));
}

Section Section::OfExcerpt(std::string_view text) {
  auto document = std::make_shared<Document>(Document{"the kept settings", toml::parse(text)});
  return Section(std::make_shared<State>(State{document, &document->root, ""}));
}

bool Section::Has(std::string_view key) const { return state_->table->contains(key); }

bool Section::IsTable(std::string_view key) const { return Has(key) && state_->table->get(key)->is_table(); }

std::vector<std::string> Section::Keys() const {
  std::vector<std::string> keys;
  for (const auto& [key, value] : *state_->table) keys.emplace_back(key.str());
  return keys;
}

std::optional<Section> Section::Table(std::string_view key) const {
  const toml::node* node = state_->Find(key);
  return node != nullptr ? std::optional(state_->Child(*node, key)) : std::nullopt;
}

std::vector<Section> Section::Tables(std::string_view key) const {
  std::vector<Section> tables;
  const toml::node* node = state_->Find(key);
  if (node == nullptr) return tables;
  if (!node->is_array()) Refuse(key, "must be an array of tables");
  for (const toml::node& element : *node->as_array()) tables.push_back(state_->Child(element, key));
  return tables;
}

std::optional<std::string> Section::Text(std::string_view key) const {
  return state_->Exact<std::string>(*this, key, "text in quotes");
}

std::optional<std::vector<std::string>> Section::Texts(std::string_view key) const {
  const toml::node* node = state_->Find(key);
  if (node == nullptr) return std::nullopt;
  if (!node->is_array()) return std::vector{*Text(key)};
  std::vector<std::string> texts;
  for (const toml::node& element : *node->as_array()) {
    if (!element.is_string()) Refuse(key, "must hold only text in quotes");
    texts.push_back(element.as_string()->get());
  }
  return texts;
}

std::optional<std::vector<std::string>> Section::TextsOrNumbers(std::string_view key) const {
  const toml::node* node = state_->Find(key);
  if (node == nullptr) return std::nullopt;
  const auto text_of = [&](const toml::node& value) {
    if (value.is_integer()) return std::to_string(value.as_integer()->get());
    if (!value.is_string()) Refuse(key, "must hold only text in quotes and whole numbers");
    return value.as_string()->get();
  };
  if (!node->is_array()) return std::vector{text_of(*node)};
  std::vector<std::string> texts;
  for (const toml::node& element : *node->as_array()) texts.push_back(text_of(element));
  return texts;
}

std::optional<bool> Section::Flag(std::string_view key) const {
  return state_->Exact<bool>(*this, key, "true or false");
}

std::optional<int64_t> Section::Integer(std::string_view key, int64_t least, int64_t most) const {
  const auto value = state_->Exact<int64_t>(*this, key, "a whole number");
  if (value && (*value < least || *value > most)) Refuse(key, fmt::format("must be from {} to {}", least, most));
  return value;
}

std::optional<double> Section::Share(std::string_view key) const {
  const toml::node* node = state_->Find(key);
  if (node == nullptr) return std::nullopt;
  const double share = node->value<double>().value_or(-1);
  if (!(share >= 0 && share <= 1)) Refuse(key, "must be a number from 0 to 1");
  return share;
}

std::optional<Duration> Section::Length(std::string_view key) const {
  constexpr const char* kForm = R"(a length of time such as "90s", "10m", "6h" or "35d")";
  const auto text = state_->Exact<std::string>(*this, key, kForm);
  const auto length = text ? ParseDuration(*text) : std::nullopt;
  if (text && !length) Refuse(key, fmt::format("must be {}", kForm));
  return length;
}

std::optional<ReconDate> Section::Date(std::string_view key) const {
  const toml::node* node = state_->Find(key);
  if (node == nullptr) return std::nullopt;
  if (const auto date = node->value_exact<toml::date>()) return ReconDate(date->year, date->month, date->day);
  const auto date = ParseDate(node->value_or(std::string()));
  if (!date) Refuse(key, "must be a date such as 2026-08-18");
  return date;
}

std::optional<std::filesystem::path> Section::Path(std::string_view key) const {
  const auto text = Text(key);
  return text ? std::optional((Folder() / *text).lexically_normal()) : std::nullopt;
}

std::optional<std::string> Section::Secret(std::string_view key) const {
  const std::string env_key = std::string(key) + "_env";
  const std::string file_key = std::string(key) + "_file";
  if (Has(key)) Refuse(key, fmt::format("is a secret, so give {} or {} instead", env_key, file_key));
  const auto variable = Text(env_key);
  const auto file = Path(file_key);
  if (variable && file) Refuse(file_key, "cannot be used beside " + env_key);
  if (!variable && !file) return std::nullopt;

  std::string secret;
  if (variable) {
    const char* value = std::getenv(variable->c_str());
    secret = value != nullptr ? value : "";
  } else {
    std::ostringstream content;
    content << std::ifstream(*file).rdbuf();
    secret = content.str();
    absl::StripTrailingAsciiWhitespace(&secret);
  }
  if (!secret.empty()) return secret;
  state_->document->missing_secrets.push_back(
      variable ? fmt::format("{}: the environment variable {} is not set", Join(state_->path, env_key), *variable)
               : fmt::format("{}: {} is empty or cannot be read", Join(state_->path, file_key), file->string()));
  return "missing";
}

void Section::Remove(std::string_view key) const {
  state_->document->root.at_path(state_->path).as_table()->erase(key);
}

void Section::Refuse(std::string_view key, const std::string& problem) const {
  const toml::node* node = state_->table->get(key);
  RefuseAt(*state_->document, node != nullptr ? *node : *state_->table, Join(state_->path, key), problem);
}

std::string Section::Canonical() const {
  std::ostringstream text;
  text << toml::json_formatter(*state_->table);
  return text.str();
}

std::string Section::Excerpt(std::span<const std::string_view> keys) const {
  toml::table excerpt;
  for (const std::string_view key : keys) {
    if (const toml::node* node = state_->table->get(key)) excerpt.insert(key, *node);
  }
  std::ostringstream text;
  text << excerpt << '\n';
  return text.str();
}

std::filesystem::path Section::Folder() const {
  return std::filesystem::absolute(state_->document->file).parent_path();
}

void Section::RefuseUnknownKeys() const { RefuseUnread(*state_->document, state_->document->root, ""); }

std::vector<std::string> Section::MissingSecrets() const { return state_->document->missing_secrets; }

}  // namespace reckon
