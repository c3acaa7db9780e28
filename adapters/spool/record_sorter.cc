#include "adapters/spool/record_sorter.h"

#include <cstring>
#include <stdexcept>
#include <type_traits>

namespace reckon {
namespace {

// The packed form never outlives the process, so values are copied as they lie in memory.
struct Packer {
  std::string& bytes;

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void operator()(const T& value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  template <class T>
  void operator()(const std::optional<T>& value) {
    bytes += static_cast<char>(value.has_value());
    if (value) (*this)(*value);
  }
  void operator()(const std::string_view& text) {
    if (text.size() > kMaxReferenceBytes) throw std::logic_error("a reader let an overlong reference through");
    bytes += static_cast<char>(text.size());
    bytes += text;
  }
};

struct Unpacker {
  const char* at;

  template <class T>
    requires std::is_trivially_copyable_v<T>
  void operator()(T& value) {
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
  }
  template <class T>
  void operator()(std::optional<T>& value) {
    if (*at++ != 0) (*this)(value.emplace());
  }
  void operator()(std::string_view& text) {
    text = {at + 1, static_cast<uint8_t>(*at)};
    at = text.end();
  }
};

template <class Codec, class R>
void ForEachField(Codec& codec, R& r) {
  const auto each = [&](auto&... fields) { (codec(fields), ...); };
  each(r.side, r.kind, r.status, r.settlement_only, r.currency, r.amount_minor, r.fee_minor, r.tax_minor, r.net_minor,
       r.settlement_currency, r.exchange_rate, r.occurred_at, r.version, r.date, r.file_id, r.line);
  ForEachText(each, r);
}

}  // namespace

void RecordSorter::Add(std::string_view key, const RecordView& record, uint64_t tag) {
  packed_.clear();
  Packer pack{packed_};
  pack(tag);
  ForEachField(pack, record);
  sorter_.Add(key, packed_);
}

void RecordSorter::ForEach(const Visitor& visit) {
  sorter_.ForEach([&](std::string_view key, std::string_view payload) {
    Unpacker unpack{payload.data()};
    uint64_t tag = 0;
    RecordView record;
    unpack(tag);
    ForEachField(unpack, record);
    visit(key, record, tag);
  });
}

}  // namespace reckon
