#pragma once

#include <string>

namespace reckon {

// "SHA256:..." as OpenSSH prints it, for a public key in Base64.
std::string KeyFingerprint(const std::string& base64_key);

// From the host_key setting: a fingerprint, or a line of a .pub or known_hosts file. Throws UsageError for all else.
std::string PinnedFingerprint(const std::string& setting);

}  // namespace reckon
