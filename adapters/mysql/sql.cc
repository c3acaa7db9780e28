#include "adapters/mysql/sql.h"

#include <algorithm>
#include <stdexcept>

namespace reckon::mysql {

Sql Sql::Trusted(std::string_view text) {
  Sql sql;
  sql.text_ = text;
  return sql;
}

Sql Sql::Identifier(std::string_view name) {
  Sql sql("`");
  for (const char c : name) sql.text_.append(c == '`' ? 2 : 1, c);
  return sql.Add("`");
}

void Sql::AppendUpToMark(std::string_view& rest) {
  const size_t mark = rest.find('?');
  if (mark == std::string_view::npos) throw std::logic_error("more values than marks in: " + text_);
  text_ += rest.substr(0, mark);
  rest.remove_prefix(mark + 1);
}

// Every connection sets its own sql_mode and character set, so these escapes always mean the same.
void Sql::Append(std::string_view bytes) {
  text_ += "_binary'";
  const auto special = [](char c) { return c == '\'' || c == '\\' || c == '\0'; };
  for (size_t plain = 0; !bytes.empty(); bytes.remove_prefix(plain + 1)) {
    plain = std::ranges::find_if(bytes, special) - bytes.begin();
    text_ += bytes.substr(0, plain);
    if (plain == bytes.size()) break;
    text_ += {'\\', bytes[plain] == '\0' ? '0' : bytes[plain]};
  }
  text_ += '\'';
}

void Sql::Append(Instant instant) {
  text_ +=
      absl::FormatTime("'%E4Y-%m-%d %H:%M:%E3S'", absl::FromUnixMillis(ToUnixMillis(instant)), absl::UTCTimeZone());
}

}  // namespace reckon::mysql
