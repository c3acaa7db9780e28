#include "adapters/files/read_ahead.h"

#include <future>
#include <string>
#include <string_view>

namespace reckon {
namespace {

constexpr size_t kBlockBytes = size_t{2} << 20;

class SourceReadAhead final : public ByteSource {
 public:
  explicit SourceReadAhead(std::unique_ptr<ByteSource> source) : source_(std::move(source)) { FetchNext(); }

  size_t Read(std::span<char> buffer) override {
    // The last block, or its failure, stays the answer to every later call.
    if (unread_.empty() && next_size_.get() > 0) {
      current_.swap(next_);
      unread_ = {current_.data(), next_size_.get()};
      FetchNext();
    }
    const size_t size = unread_.copy(buffer.data(), buffer.size());
    unread_.remove_prefix(size);
    return size;
  }

 private:
  void FetchNext() {
    next_size_ = std::async(std::launch::async, [this] {
      next_.resize(kBlockBytes);
      size_t filled = 0;
      for (size_t size = 1; size > 0 && filled < kBlockBytes; filled += size) {
        size = source_->Read(std::span(next_).subspan(filled));
      }
      return filled;
    });
  }

  std::unique_ptr<ByteSource> source_;
  std::string current_;
  std::string next_;
  std::string_view unread_;
  // Last, so that it waits for its thread before the others end.
  std::shared_future<size_t> next_size_;
};

}  // namespace

std::unique_ptr<ByteSource> ReadAhead(std::unique_ptr<ByteSource> source) {
  return std::make_unique<SourceReadAhead>(std::move(source));
}

}  // namespace reckon
