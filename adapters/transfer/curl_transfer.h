#pragma once

#include <string>

#include "adapters/http/curl_session.h"
#include "adapters/transfer/source_settings.h"

// What HTTP and FTP sources share.
namespace reckon {

void PrepareTransfer(CurlSession& session, const std::string& url, const char* protocols,
                     const SourceSettings& settings);

// PermanentFailure for a certificate that is not trusted, else TransportError.
[[noreturn]] void ThrowTransferFailure(const CurlSession& session, CURLcode code);

}  // namespace reckon
