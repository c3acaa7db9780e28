#include "feeds/kept_rows.h"

#include <algorithm>

#include "domain/invariant.h"

// Each row is its flags, its item, perhaps its version, perhaps its names, and its cells. A number takes seven bits a
// byte, and a list or a text begins with its length.
namespace reckon::feeds {
namespace {

constexpr uint64_t kDeleted = 1;
constexpr uint64_t kHasVersion = 2;
// Without it, the names are those of the row before.
constexpr uint64_t kHasNames = 4;

constexpr int kBitsPerByte = 7;
constexpr uint64_t kMoreFollows = 1 << kBitsPerByte;

void PutNumber(std::string& out, uint64_t number) {
  for (; number >= kMoreFollows; number >>= kBitsPerByte) out += static_cast<char>(number | kMoreFollows);
  out += static_cast<char>(number);
}

void PutTexts(std::string& out, const auto& texts) {
  PutNumber(out, texts.size());
  for (const std::string_view text : texts) {
    PutNumber(out, text.size());
    out += text;
  }
}

std::string_view TakeBytes(std::string_view& in, size_t count) {
  Invariant(count <= in.size(), "kept rows are whole");
  const std::string_view taken = in.substr(0, count);
  in.remove_prefix(count);
  return taken;
}

uint64_t TakeNumber(std::string_view& in) {
  uint64_t number = 0;
  for (int shift = 0;; shift += kBitsPerByte) {
    const uint64_t byte = static_cast<unsigned char>(TakeBytes(in, 1).front());
    number |= (byte % kMoreFollows) << shift;
    if (byte < kMoreFollows) return number;
  }
}

void TakeTexts(std::string_view& in, std::vector<std::string_view>& texts) {
  texts.resize(TakeNumber(in));
  for (std::string_view& text : texts) text = TakeBytes(in, TakeNumber(in));
}

}  // namespace

void RowCollector::Add(const TableRow& row) {
  if (headers_.empty() || !std::ranges::equal(headers_.back(), row.names))
    headers_.emplace_back(row.names.begin(), row.names.end());
  const size_t begin = cells_.size();
  PutTexts(cells_, row.cells);
  places_.push_back({headers_.size() - 1, begin, cells_.size()});
}

std::string RowCollector::Pack(std::span<const Choice> chosen) const {
  std::string out;
  std::optional<size_t> header;
  for (const auto& [row, use] : chosen) {
    const Place& place = places_[row];
    const bool has_names = header != place.header;
    header = place.header;
    PutNumber(out, (use.deleted ? kDeleted : 0) | (use.version ? kHasVersion : 0) | (has_names ? kHasNames : 0));
    PutNumber(out, use.item);
    if (use.version) PutNumber(out, *use.version);
    if (has_names) PutTexts(out, headers_[place.header]);
    out.append(cells_, place.begin, place.end - place.begin);
  }
  return out;
}

void ForEachKeptRow(std::string_view packed, const std::function<void(const TableRow&, const RowUse&)>& visit) {
  TableRow row;
  while (!packed.empty()) {
    const uint64_t flags = TakeNumber(packed);
    RowUse use{.item = static_cast<uint32_t>(TakeNumber(packed)), .deleted = (flags & kDeleted) != 0};
    if ((flags & kHasVersion) != 0) use.version = static_cast<int64_t>(TakeNumber(packed));
    if ((flags & kHasNames) != 0) TakeTexts(packed, row.names);
    TakeTexts(packed, row.cells);
    visit(row, use);
  }
}

}  // namespace reckon::feeds
