#include "domain/packed_record.h"

#include <endian.h>

#include <bit>
#include <cstring>
#include <limits>
#include <stdexcept>

#include "domain/invariant.h"

namespace reckon {
namespace {

// One bit for each field that may be absent or empty.
using Presence = uint32_t;
using TextSize = uint16_t;
constexpr ReconDate kNoDate;

// Most references are of a length that two copies of a fixed size can cover, without a call.
void CopyReference(std::string_view text, char* out) {
  const auto copy_ends = [&](size_t bytes) {
    std::memcpy(out, text.data(), bytes);
    std::memcpy(out + text.size() - bytes, text.data() + text.size() - bytes, bytes);
  };
  if (text.size() > 32 || text.size() < 4) {
    std::memcpy(out, text.data(), text.size());
  } else if (text.size() >= 16) {
    copy_ends(16);
  } else if (text.size() >= 8) {
    copy_ends(8);
  } else {
    copy_ends(4);
  }
}

struct Packer {
  char* at;
  Presence present = 0;
  int next_bit = 0;

  bool Note(bool is_present) {
    const Presence bit = Presence{1} << next_bit++;
    if (!is_present) return false;
    present |= bit;
    return true;
  }
  template <class T>
  void operator()(const T& value) {
    std::memcpy(at, &value, sizeof value);
    at += sizeof value;
  }
  // A count of bytes, and that many of the lowest. The sign goes into the lowest bit.
  void operator()(const int64_t& number) {
    const uint64_t bits = static_cast<uint64_t>(number) << 1 ^ static_cast<uint64_t>(number >> 63);
    const auto size = static_cast<uint8_t>((std::bit_width(bits | 1) + 7) / 8);
    (*this)(size);
    (*this)(htole64(bits));
    at -= sizeof bits - size;
  }
  void operator()(const uint32_t& number) { (*this)(int64_t{number}); }
  void operator()(const Instant& instant) { (*this)(ToUnixMillis(instant)); }
  template <class T>
  void operator()(const std::optional<T>& value) {
    if (Note(value.has_value())) (*this)(*value);
  }
  void operator()(const ReconDate& date) {
    if (Note(date != kNoDate)) operator()<ReconDate>(date);
  }
  void operator()(const std::string_view& field) {
    // A copy, which the compiler need not read again after each byte that is written.
    const std::string_view text = field;
    if (!Note(!text.empty())) return;
    Invariant(text.size() <= kMaxReferenceBytes, "readers refuse an overlong reference");
    *at++ = static_cast<char>(text.size());
    CopyReference(text, at);
    at += text.size();
  }
  void LongText(std::string_view text) {
    if (!Note(!text.empty())) return;
    Invariant(text.size() <= kMaxTextBytes, "readers cut an overlong text");
    (*this)(static_cast<TextSize>(text.size()));
    at += text.copy(at, text.size());
  }
};

struct Unpacker {
  const char* at;
  Presence present = 0;
  int next_bit = 0;

  bool IsPresent() { return (present & Presence{1} << next_bit++) != 0; }
  template <class T>
  void operator()(T& value) {
    std::memcpy(&value, at, sizeof value);
    at += sizeof value;
  }
  // It loads the eight bytes that end with the number's, since enough fields come before and none may follow.
  int64_t TakeNumber() {
    const auto size = static_cast<uint8_t>(*at);
    at += 1 + size;
    uint64_t bits = 0;
    std::memcpy(&bits, at - sizeof bits, sizeof bits);
    bits = le64toh(bits) >> 8 * (sizeof bits - size);
    return static_cast<int64_t>(bits >> 1 ^ -(bits & 1));
  }
  void operator()(int64_t& number) { number = TakeNumber(); }
  void operator()(uint32_t& number) { number = static_cast<uint32_t>(TakeNumber()); }
  void operator()(Instant& instant) { instant = FromUnixMillis(TakeNumber()); }
  template <class T>
  void operator()(std::optional<T>& value) {
    if (IsPresent()) return (*this)(value.emplace());
    value.reset();
  }
  void operator()(ReconDate& date) {
    if (IsPresent()) return operator()<ReconDate>(date);
    date = kNoDate;
  }
  void operator()(std::string_view& text) {
    if (!IsPresent()) {
      text = {};
      return;
    }
    const size_t size = static_cast<uint8_t>(*at);
    text = {at + 1, size};
    at += 1 + size;
  }
  void LongText(std::string_view& text) {
    text = {};
    if (!IsPresent()) return;
    TextSize size = 0;
    (*this)(size);
    text = {at, size};
    at += size;
  }
};

template <class Codec, class R>
void ForEachField(Codec& codec, R& r) {
  const auto each = [&](auto&... fields) { (codec(fields), ...); };
  each(r.side, r.kind, r.status, r.settlement_only, r.currency, r.amount_minor, r.fee_minor, r.tax_minor, r.net_minor,
       r.settlement_currency, r.purpose, r.exchange_rate, r.occurred_at, r.version, r.date, r.file_id, r.line);
  ForEachId(each, r);
  codec(r.party);
  codec.LongText(r.text);
}

}  // namespace

[[gnu::flatten]] char* PackRecord(const RecordView& record, char* out) {
  Packer pack{out + sizeof(Presence)};
  ForEachField(pack, record);
  Invariant(pack.next_bit <= std::numeric_limits<Presence>::digits, "a record's optional fields fit their bits");
  std::memcpy(out, &pack.present, sizeof(Presence));
  return pack.at;
}

[[gnu::flatten]] void UnpackRecord(const char* bytes, RecordView& record) {
  Unpacker unpack{bytes + sizeof(Presence)};
  std::memcpy(&unpack.present, bytes, sizeof(Presence));
  ForEachField(unpack, record);
}

}  // namespace reckon
