#include "adapters/pgp/decrypt.h"

#include <sys/socket.h>

#include <array>
#include <cerrno>
#include <future>

#include "adapters/pgp/keyring.h"
#include "adapters/system/file_descriptor.h"

namespace reckon {
namespace {

// GPGME pushes the plain text and readers pull it, so it runs on a thread of its own, behind a socket.
class PlainText final : public ByteSource {
 public:
  PlainText(ByteSource& encrypted, const PgpKeys& keys) : encrypted_(encrypted), keyring_(keys) {
    std::array<int, 2> ends{};
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) ThrowSystemError("cannot make a socket");
    reader_ = FileDescriptor(ends[0]);
    writer_ = FileDescriptor(ends[1]);
    decrypted_ = std::async(std::launch::async, [this] { Decrypt(); }).share();
  }

  ~PlainText() override {
    shutdown(reader_.get(), SHUT_RDWR);
    decrypted_.wait();
  }

  size_t Read(std::span<char> buffer) override {
    if (buffer.empty()) return 0;
    const ssize_t size = TEMP_FAILURE_RETRY(recv(reader_.get(), buffer.data(), buffer.size(), 0));
    if (size < 0) ThrowSystemError("cannot read from GnuPG");
    if (size == 0) decrypted_.get();
    return static_cast<size_t>(size);
  }

 private:
  void Decrypt() {
    gpgme_data_cbs callbacks{.read = Pull, .write = Push};
    try {
      keyring_.Decrypt(Wrap(callbacks).get(), Wrap(callbacks).get());
    } catch (...) {
      if (!failure_) failure_ = std::current_exception();
    }
    shutdown(writer_.get(), SHUT_RDWR);
    if (failure_) std::rethrow_exception(failure_);
  }

  PgpData Wrap(gpgme_data_cbs& callbacks) {
    gpgme_data_t data = nullptr;
    if (gpgme_data_new_from_cbs(&data, &callbacks, this) != 0) throw std::bad_alloc();
    return {data, gpgme_data_release};
  }

  static ssize_t Pull(void* handle, void* buffer, size_t size) {
    auto& self = *static_cast<PlainText*>(handle);
    try {
      return static_cast<ssize_t>(self.encrypted_.Read({static_cast<char*>(buffer), size}));
    } catch (...) {
      self.failure_ = std::current_exception();
      errno = EIO;
      return -1;
    }
  }

  static ssize_t Push(void* handle, const void* bytes, size_t size) {
    return send(static_cast<PlainText*>(handle)->writer_.get(), bytes, size, MSG_NOSIGNAL);
  }

  ByteSource& encrypted_;
  Keyring keyring_;
  FileDescriptor reader_;
  FileDescriptor writer_;
  std::exception_ptr failure_;
  std::shared_future<void> decrypted_;
};

}  // namespace

bool IsPgpMessage(std::string_view head) {
  if (head.starts_with("\xEF\xBB\xBF")) head.remove_prefix(3);
  const size_t start = head.find_first_not_of(" \t\r\n");
  if (start == std::string_view::npos) return false;
  if (head.substr(start).starts_with("-----BEGIN PGP MESSAGE-----")) return true;
  // The tag of a session key or a marker. GBK text can open with the same byte, but holds no version number after it.
  constexpr std::string_view kTags = "\x84\x85\x86\xC1\x8C\xC3\xA8\xCA";
  return kTags.find(head.front()) != std::string_view::npos &&
         head.substr(1, 6).find_first_of("\3\4\5\6") != std::string_view::npos;
}

std::unique_ptr<ByteSource> OpenPgpMessage(ByteSource& encrypted, const PgpKeys& keys) {
  return std::make_unique<PlainText>(encrypted, keys);
}

}  // namespace reckon
