#pragma once

#include <libssh/libssh.h>

#include <atomic>
#include <functional>
#include <memory>
#include <string>

#include "adapters/system/file_descriptor.h"
#include "adapters/transfer/remote_file.h"

namespace reckon {

// An SSH session whose server has proved who it is, and only then been given our credentials.
class SshConnection {
 public:
  explicit SshConnection(const RemoteContext& context);

  // libssh can wait on a silent server for ever, so `calls` runs on a thread of its own. Meanwhile this one calls
  // on_wait, and hangs up if that throws or the stall timeout passes without a NoteProgress.
  void Supervise(const std::function<void()>& calls);
  void NoteProgress() { progressed_ = true; }
  // Makes every call on the session fail at once.
  void HangUp();

  [[noreturn]] void ThrowTransportError() const;
  ssh_session session() const { return session_.get(); }

 private:
  // False if the server has no host key of these types. Null means any type.
  bool Connect(const char* host_key_types);
  std::string ServerFingerprint() const;
  void VerifyByKnownHosts();
  void VerifyByPin();
  void LogIn();
  int LogInWithKey();
  int LogInWithPassword();

  const RemoteContext& context_;
  std::unique_ptr<ssh_session_struct, void (*)(ssh_session)> session_;
  // A copy, which stays valid when libssh closes its own.
  FileDescriptor socket_;
  std::atomic<bool> progressed_ = false;
};

}  // namespace reckon
