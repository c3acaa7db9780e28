#include "adapters/files/gzip_source.h"

#include <fmt/core.h>
#include <zlib.h>

#include <algorithm>
#include <limits>
#include <new>
#include <vector>

#include "domain/errors.h"

namespace reckon {
namespace {

constexpr int kGzipWindowBits = 16 + MAX_WBITS;
constexpr size_t kInputBytes = size_t{256} << 10;

class GzipSource final : public ByteSource {
 public:
  GzipSource(ByteSource& packed, std::string name) : packed_(packed), name_(std::move(name)), input_(kInputBytes) {
    if (inflateInit2(&stream_, kGzipWindowBits) != Z_OK) throw std::bad_alloc();
  }
  GzipSource(const GzipSource&) = delete;
  GzipSource& operator=(const GzipSource&) = delete;
  ~GzipSource() override { inflateEnd(&stream_); }

  size_t Read(std::span<char> buffer) override {
    const auto room = static_cast<uInt>(std::min<size_t>(buffer.size(), std::numeric_limits<uInt>::max()));
    stream_.next_out = reinterpret_cast<Bytef*>(buffer.data());
    stream_.avail_out = room;
    while (room > 0 && stream_.avail_out == room) {
      if (between_streams_ && !StartNextStream()) break;
      const bool has_input = FillInput();
      const int result = inflate(&stream_, Z_NO_FLUSH);
      if (result == Z_STREAM_END) {
        between_streams_ = true;
      } else if (result == Z_BUF_ERROR && !has_input) {
        throw InputRefused(fmt::format("{}: the gzip is cut short", name_));
      } else if (result == Z_MEM_ERROR) {
        throw std::bad_alloc();
      } else if (result != Z_OK) {
        throw InputRefused(fmt::format("{}: the gzip is corrupt ({})", name_, stream_.msg ? stream_.msg : "bad data"));
      }
    }
    return room - stream_.avail_out;
  }

 private:
  bool FillInput() {
    if (stream_.avail_in == 0) {
      stream_.avail_in = static_cast<uInt>(packed_.Read(input_));
      stream_.next_in = reinterpret_cast<Bytef*>(input_.data());
    }
    return stream_.avail_in > 0;
  }

  // A gzip may be several streams in a row, and may be padded with zeros to a block.
  bool StartNextStream() {
    for (; FillInput(); ++stream_.next_in, --stream_.avail_in) {
      if (*stream_.next_in == 0) continue;
      inflateReset(&stream_);
      between_streams_ = false;
      return true;
    }
    return false;
  }

  ByteSource& packed_;
  std::string name_;
  std::vector<char> input_;
  z_stream stream_{};
  bool between_streams_ = false;
};

}  // namespace

std::unique_ptr<ByteSource> OpenGzip(ByteSource& packed, std::string name) {
  return std::make_unique<GzipSource>(packed, std::move(name));
}

}  // namespace reckon
