#include "statements/row_times.h"

#include "domain/time_versions.h"
#include "statements/zone_names.h"

namespace reckon::statements {

RowTimes::RowTimes(const RowMapping& mapping, absl::TimeZone zone, const Header& header)
    : time_(mapping, Field::kTime, header),
      date_(mapping, Field::kDate, header),
      version_(mapping, Field::kVersion, header),
      zone_(mapping, Field::kTimezone, header),
      has_zones_(zone_ || zone_.has_constant()),
      home_(mapping.timezone.value_or(zone)),
      format_(mapping.time_format),
      at_home_(home_, format_) {}

Instant RowTimes::Time(Cells cells) {
  TimeReader& reader = ReaderFor(cells);
  const auto time = time_.Text(cells);
  const auto date = UnlessPlaceholder(date_.Text(cells));
  if (date.empty()) return reader.Read(time_.name(), time);
  if (UnlessPlaceholder(time).empty()) return reader.Read(date_.name(), date);
  constexpr size_t kHourAndColon = 3;
  const bool clock_only = Contains(time.substr(0, kHourAndColon), ":") || time.size() == 6;
  if (!clock_only) return reader.Read(time_.name(), time);
  date_and_time_.assign(date).append(" ").append(time);
  return reader.Read(time_.name(), date_and_time_);
}

std::optional<int64_t> RowTimes::Version(Cells cells) {
  const auto text = version_.Text(cells);
  if (text.empty()) return std::nullopt;
  if (const auto number = ParseDecimal(text, 0); number >= 0) return number;
  if (IsNoTime(text)) return std::nullopt;
  if (text.find_first_of("-/: 年", 1) == text.npos && std::ranges::count(text, '.') < 2) {
    Refuse("{} {} is not a whole number or a time", version_.name(), Quoted(text));
  }
  return VersionAt(ReaderFor(cells).Read(version_.name(), text));
}

void RowTimes::Settle(DateOrder order) {
  settled_ = order;
  at_home_.Settle(order);
  by_zone_.clear();
}

TimeReader& RowTimes::ReaderForZone(std::string_view name) {
  if (name.empty()) return at_home_;
  if (const auto known = by_zone_.find(name); known != by_zone_.end()) return known->second;
  const auto zone = ZoneNamed(name, home_);
  if (!zone) {
    Refuse("{} {} does not name one zone; write Asia/Shanghai or +08:00, or set timezone to a zone that uses this name",
           zone_.name(), Quoted(name));
  }
  constexpr size_t kMostZonesKept = 1000;
  if (by_zone_.size() == kMostZonesKept) by_zone_.clear();
  TimeReader& reader = by_zone_.try_emplace(std::string(name), *zone, format_).first->second;
  reader.Settle(settled_);
  return reader;
}

}  // namespace reckon::statements
