#include "config/readers.h"

namespace reckon {
namespace {

using statements::FixedColumn;

constexpr int64_t kWidest = 1 << 20;

std::optional<char> ReadCharacter(const Section& section, std::string_view key) {
  const auto text = section.Text(key);
  if (text && text->size() != 1) section.Refuse(key, "must be one character");
  return text ? std::optional(text->front()) : std::nullopt;
}

std::map<statements::Field, std::string> ReadByField(const Section& section, std::string_view key) {
  std::map<statements::Field, std::string> texts;
  if (const auto table = section.Table(key)) {
    for (const std::string& field : table->Keys())
      texts[table->Word<statements::Field>(field, field)] = *table->Text(field);
  }
  return texts;
}

template <class Enum>
std::map<std::string, Enum> ReadWords(const Section& section, std::string_view key) {
  std::map<std::string, Enum> words;
  if (const auto table = section.Table(key)) {
    for (const std::string& word : table->Keys()) words[word] = *table->template Choice<Enum>(word);
  }
  return words;
}

std::optional<std::vector<Kind>> ReadKinds(const Section& section, std::string_view key) {
  const auto words = section.Texts(key);
  if (!words) return std::nullopt;
  std::vector<Kind> kinds;
  for (const std::string& word : *words) kinds.push_back(section.Word<Kind>(key, word));
  return kinds;
}

std::vector<FixedColumn> ReadFixedColumns(const Section& section) {
  std::vector<FixedColumn> columns;
  for (const Section& column : section.Tables("fixed_columns")) {
    columns.push_back({column.Required("name", column.Text("name")),
                       static_cast<size_t>(column.Required("offset", column.Integer("offset", 0, kWidest))),
                       static_cast<size_t>(column.Required("width", column.Integer("width", 1, kWidest)))});
  }
  return columns;
}

statements::FooterMapping ReadFooter(const Section& section) {
  statements::FooterMapping footer{.starts_with = section.Required("starts_with", section.Text("starts_with"))};
  Set(footer.count_cell, section.Integer("count_cell", 1, kWidest));
  Set(footer.amount_cell, section.Integer("amount_cell", 1, kWidest));
  Set(footer.fee_cell, section.Integer("fee_cell", 1, kWidest));
  footer.fixed_columns = ReadFixedColumns(section);
  return footer;
}

}  // namespace

statements::RowMapping ReadRowMapping(const Section& section) {
  statements::RowMapping row{.constants = ReadByField(section, "constants"),
                             .kinds = ReadWords<Kind>(section, "kinds"),
                             .statuses = ReadWords<Status>(section, "statuses")};
  for (const auto& [field, column] : ReadByField(section, "columns")) row.columns[field] = column;
  Set(row.units, section.Choice<statements::Units>("units"));
  row.decimal_mark = ReadCharacter(section, "decimal_mark");
  Set(row.time_format, section.Text("time_format"));
  Set(row.signed_amounts, section.Flag("signed_amounts"));
  Set(row.negative_fees, section.Flag("negative_fees"));
  Set(row.settlement_only, ReadKinds(section, "settlement_only"));
  return row;
}

std::string MappingOf(const Section& section) {
  // Every key that the two functions beside this one read, and those that a feed applies to its rows.
  static constexpr auto kKeys =
      Names("columns", "constants", "kinds", "statuses", "units", "decimal_mark", "time_format", "signed_amounts",
            "negative_fees", "settlement_only", "delimiter", "sheet", "fixed_columns", "skip_lines", "footer", "covers",
            "encoding", "timezone", "filter", "deleted_column");
  return section.Excerpt(kKeys);
}

statements::FileMapping ReadFileMapping(const Section& section) {
  statements::FileMapping file{.row = ReadRowMapping(section), .delimiter = ReadCharacter(section, "delimiter")};
  Set(file.sheet, section.Text("sheet"));
  file.fixed_columns = ReadFixedColumns(section);
  Set(file.skip_lines, section.Integer("skip_lines", 0, kWidest));
  if (const auto footer = section.Table("footer")) file.footer = ReadFooter(*footer);
  if (const auto kinds = ReadKinds(section, "covers")) {
    file.covers.reset();
    for (const Kind kind : *kinds) file.covers.set(static_cast<size_t>(kind));
  }
  return file;
}

}  // namespace reckon
