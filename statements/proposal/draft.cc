#include "statements/proposal/draft.h"

#include <absl/strings/ascii.h>
#include <fmt/format.h>

#include <algorithm>

#include "domain/lists.h"
#include "statements/text.h"

namespace reckon::statements::proposal {
namespace {

Texts NamesOf(std::span<const Profile> columns) { return Pluck(columns, &ColumnProfile::name); }

}  // namespace

bool AnyValues(const ColumnProfile& /*column*/) { return true; }
bool IsFilled(const ColumnProfile& column) { return column.filled() > 0; }
bool HoldsWords(const ColumnProfile& column) { return !column.words().empty(); }

bool HoldsAmounts(const ColumnProfile& column) {
  return column.amounts().others == 0 || column.amounts().others < column.amounts().count;
}

bool HoldsTimes(const ColumnProfile& column) { return column.times().others < column.times().count; }

std::string Listed(const Texts& texts) {
  return fmt::format("{}", fmt::join(Pluck(texts, [](const auto& text) { return Quoted(text); }), ", "));
}

std::string TomlList(const Texts& texts) { return fmt::format("[{}]", fmt::join(Pluck(texts, TomlText), ", ")); }

Texts WordsOf(const ColumnProfile& column) { return {column.words().begin(), column.words().end()}; }

void Draft::Set(std::string key, std::string value) {
  proposal_.settings.push_back({std::move(key), std::move(value)});
}

void Draft::Ask(std::string key, std::string question, std::string for_preview) {
  proposal_.settings.push_back({std::move(key), R"("?")", std::move(question), std::move(for_preview)});
}

void Draft::Note(std::string note) { proposal_.notes.push_back(std::move(note)); }

Profile Draft::Map(std::string_view field, Profile column) {
  if (column != nullptr) MapFirstOf(field, {column});
  return column;
}

void Draft::MapFirstOf(std::string_view field, const std::vector<Profile>& columns) {
  if (columns.empty()) return;
  Set(fmt::format("columns.{}", field),
      columns.size() == 1 ? TomlText(columns[0]->name()) : TomlList(NamesOf(columns)));
}

template <class Enum>
void Draft::MapWords(std::string_view table, const ColumnProfile& column,
                     const std::function<std::optional<Enum>(std::string_view)>& meant_by, Enum for_preview) {
  std::set<std::string> seen;
  for (const std::string& word : column.words()) {
    if (!seen.insert(absl::AsciiStrToLower(word)).second) continue;
    const std::string key = fmt::format("{}.{}", table, TomlText(word));
    const auto meaning = meant_by(word);
    if (!meaning) {
      Ask(key, fmt::format("What does {} mean? One of {}", Quoted(word), ListNames<Enum>()),
          TomlText(Name(for_preview)));
    } else if (!SameIgnoringCase(word, Name(*meaning))) {
      Set(key, TomlText(Name(*meaning)));
    }
  }
}
template void Draft::MapWords(std::string_view, const ColumnProfile&,
                              const std::function<std::optional<Kind>(std::string_view)>&, Kind);
template void Draft::MapWords(std::string_view, const ColumnProfile&,
                              const std::function<std::optional<Status>(std::string_view)>&, Status);

std::vector<Profile> Draft::Free(const Fits& fits) const {
  std::vector<Profile> free;
  for (const ColumnProfile& column : table_.columns) {
    if (!column.name().empty() && !taken_.contains(&column) && fits(column)) free.push_back(&column);
  }
  return free;
}

Profile Draft::Take(ColumnRole role, const Fits& fits) {
  using enum ColumnRole;
  auto named = Free([&](const ColumnProfile& column) { return RankOf(column.name(), role) && fits(column); });
  if (named.empty()) return nullptr;
  std::ranges::stable_sort(named, {}, [&](Profile c) { return std::pair(c->filled() == 0, RankOf(c->name(), role)); });
  const bool matters = role == kAmount || role == kOrder || role == kTransaction || role == kStatus || role == kPaidAt;
  if (matters && named.size() > 1) {
    Note(fmt::format("{} was chosen over {}", Quoted(named[0]->name()), Listed(NamesOf(std::span(named).subspan(1)))));
  }
  return *taken_.insert(named.front()).first;
}

Profile Draft::TakeOnly(const Fits& fits) {
  const auto fitting = Free(fits);
  if (fitting.size() != 1) return nullptr;
  Note(fmt::format("{} was chosen by its values alone", Quoted(fitting.front()->name())));
  return *taken_.insert(fitting.front()).first;
}

std::string Draft::Among(const Fits& fits) const {
  const auto fitting = Free([&](const ColumnProfile& column) { return IsFilled(column) && fits(column); });
  return fitting.empty() ? "" : " It could be " + Listed(NamesOf(fitting));
}

MappingProposal Draft::Finish() && {
  std::ranges::stable_sort(proposal_.settings, {}, [](const auto& s) { return s.key.substr(0, s.key.find('.')); });
  return std::move(proposal_);
}

}  // namespace reckon::statements::proposal
