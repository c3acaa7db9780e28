#pragma once

#include <filesystem>
#include <string>

namespace reckon {

// Connects to the server of an http(s) URL, verifies its certificate, and hangs up without a request.
// Throws TransportError.
void Reach(const std::string& url, const std::filesystem::path& ca_file);

}  // namespace reckon
