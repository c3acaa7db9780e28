#include "adapters/pgp/keyring.h"

#include <fmt/core.h>
#include <unistd.h>

#include <array>
#include <fstream>

#include "domain/errors.h"

namespace reckon {
namespace {

// Clears up after a process that was killed. The agent leaves when its home is gone.
constexpr const char* kWatchdog = R"(while kill -0 "$1"; do sleep 1; done; rm -rf "$2")";

std::string Describe(gpgme_error_t error) {
  std::array<char, 256> text{};
  gpgme_strerror_r(error, text.data(), text.size());
  return text.data();
}

void Check(gpgme_error_t error) {
  if (error != 0) throw std::runtime_error("GnuPG failed: " + Describe(error));
}

gpgme_error_t GivePassphrase(void* keys, const char*, const char*, int was_wrong, int fd) {
  const std::string& passphrase = static_cast<const PgpKeys*>(keys)->passphrase;
  if (was_wrong != 0 || passphrase.empty()) return gpgme_error(GPG_ERR_BAD_PASSPHRASE);
  const std::string line = passphrase + "\n";
  return gpgme_io_writen(fd, line.data(), line.size()) == 0 ? 0 : gpgme_error_from_syserror();
}

}  // namespace

Keyring::Home::Home()
    : watchdog_({.argv = {"sh", "-c", kWatchdog, "sh", std::to_string(getpid()), folder_.path()},
                 .detach = true,
                 .clean_environment = true}) {}

Keyring::Home::~Home() {
  try {
    RunAndCapture({.argv = {"gpgconf", "--homedir", path(), "--kill", "gpg-agent"}});
    RunAndCapture({.argv = {"gpgconf", "--homedir", path(), "--remove-socketdir"}});
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): without GnuPG there is no agent to stop.
  }
}

Keyring::Keyring(const PgpKeys& keys) : keys_(keys) {
  [[maybe_unused]] static const char* const kInitialised = gpgme_check_version(nullptr);
  if (gpgme_engine_check_version(GPGME_PROTOCOL_OpenPGP) != 0) throw UsageError("PGP needs GnuPG; install gnupg");
  std::ofstream(home_.path() / "gpg.conf") << (keys.signed_by.empty() ? "skip-verify\n" : "trust-model always\n");
  gpgme_ctx_t context = nullptr;
  Check(gpgme_new(&context));
  context_.reset(context);
  Check(gpgme_ctx_set_engine_info(context, GPGME_PROTOCOL_OpenPGP, nullptr, home_.path().c_str()));
  gpgme_set_offline(context, 1);
  Check(gpgme_set_pinentry_mode(context, GPGME_PINENTRY_MODE_LOOPBACK));
  gpgme_set_passphrase_cb(context, GivePassphrase, &keys_);

  gpgme_data_t data = nullptr;
  Check(gpgme_data_new_from_mem(&data, keys_.secret_key.data(), keys_.secret_key.size(), 0));
  if (const auto* imported = Import(data); imported == nullptr || imported->secret_read == 0) {
    throw UsageError("pgp.secret_key is not set to a secret key, as `gpg --armor --export-secret-keys` writes it");
  }
  if (keys.signed_by.empty()) return;
  if (gpgme_data_new_from_file(&data, keys.signed_by.c_str(), 1) == 0) {
    const auto* imported = Import(data);
    for (auto* key = imported != nullptr ? imported->imports : nullptr; key != nullptr; key = key->next) {
      if (key->result == 0) signers_.insert(key->fpr);
    }
  }
  if (signers_.empty()) throw UsageError(fmt::format("pgp.signed_by: {} holds no key", keys.signed_by.string()));
}

gpgme_import_result_t Keyring::Import(gpgme_data_t keys) {
  const PgpData owner(keys, gpgme_data_release);
  return gpgme_op_import(context_.get(), keys) == 0 ? gpgme_op_import_result(context_.get()) : nullptr;
}

void Keyring::Decrypt(gpgme_data_t encrypted, gpgme_data_t plain) {
  const auto decrypt = signers_.empty() ? gpgme_op_decrypt : gpgme_op_decrypt_verify;
  const gpgme_error_t error = decrypt(context_.get(), encrypted, plain);
  switch (gpgme_err_code(error)) {
    case GPG_ERR_NO_ERROR: break;
    case GPG_ERR_BAD_PASSPHRASE: throw InputRefused("cannot be decrypted: pgp.passphrase is wrong or missing");
    case GPG_ERR_NO_SECKEY: throw InputRefused("is encrypted to another key than pgp.secret_key");
    default: throw InputRefused(fmt::format("cannot be decrypted, so it may be cut or altered ({})", Describe(error)));
  }
  if (!signers_.empty()) RequireSignature();
}

void Keyring::RequireSignature() {
  // The next call on the context ends the result's life.
  std::set<std::string> good;
  std::string fault = "it is not signed";
  const auto* result = gpgme_op_verify_result(context_.get());
  for (auto* signature = result != nullptr ? result->signatures : nullptr; signature != nullptr;
       signature = signature->next) {
    const std::string signer = signature->fpr != nullptr ? signature->fpr : "an unknown key";
    const bool holds = signature->status == 0 && signature->wrong_key_usage == 0;
    if (holds) good.insert(signer);
    fault = fmt::format("it is signed by {}{}", signer, holds ? "" : " (" + Describe(signature->status) + ")");
  }
  for (const std::string& signer : good) {
    // The signer may be a subkey, or our own key.
    gpgme_key_t key = nullptr;
    Check(gpgme_get_key(context_.get(), signer.c_str(), &key, 0));
    const bool expected = signers_.contains(key->fpr);
    gpgme_key_unref(key);
    if (expected) return;
  }
  throw InputRefused("has no good signature by a key of pgp.signed_by: " + fault);
}

}  // namespace reckon
