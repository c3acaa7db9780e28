#pragma once

#include <gpgme.h>

#include <memory>
#include <set>
#include <string>

#include "adapters/pgp/keys.h"
#include "adapters/system/process.h"
#include "adapters/system/temp_directory.h"

namespace reckon {

// A GnuPG home that holds only the configured keys, and ends, with its agent, when this object or the process does.
class Keyring {
 public:
  // Throws UsageError if a key cannot be used.
  explicit Keyring(const PgpKeys& keys);

  // Throws InputRefused, possibly after all of the plain text has been written.
  void Decrypt(gpgme_data_t encrypted, gpgme_data_t plain);

 private:
  class Home {
   public:
    Home();
    ~Home();
    const std::filesystem::path& path() const { return folder_.path(); }

   private:
    TempDirectory folder_;
    Process watchdog_;
  };

  gpgme_import_result_t Import(gpgme_data_t keys);
  void RequireSignature();

  PgpKeys keys_;
  Home home_;
  std::unique_ptr<gpgme_context, decltype(&gpgme_release)> context_{nullptr, gpgme_release};
  std::set<std::string> signers_;
};

using PgpData = std::unique_ptr<gpgme_data, decltype(&gpgme_data_release)>;

}  // namespace reckon
