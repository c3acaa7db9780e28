#include "adapters/transfer/curl_transfer.h"

#include "domain/errors.h"

namespace reckon {
namespace {

constexpr long kBufferBytes = 256L << 10;

}  // namespace

void PrepareTransfer(CurlSession& session, const std::string& url, const char* protocols,
                     const SourceSettings& settings) {
  const long stall_seconds = std::chrono::ceil<std::chrono::seconds>(settings.stall_timeout).count();
  session.Prepare(url, protocols, settings.ca_file);
  session.Set(CURLOPT_BUFFERSIZE, kBufferBytes);
  session.Set(CURLOPT_CONNECTTIMEOUT_MS, long{settings.connect_timeout.count()});
  session.Set(CURLOPT_LOW_SPEED_LIMIT, 1L);
  session.Set(CURLOPT_LOW_SPEED_TIME, stall_seconds);
  session.Set(CURLOPT_SERVER_RESPONSE_TIMEOUT, stall_seconds);
}

void ThrowTransferFailure(const CurlSession& session, CURLcode code) {
  if (code == CURLE_PEER_FAILED_VERIFICATION) {
    throw PermanentFailure(session.Describe(code) + " (if the server has a private authority, set ca_file)");
  }
  if (code == CURLE_SSL_CACERT_BADFILE || code == CURLE_URL_MALFORMAT) throw PermanentFailure(session.Describe(code));
  throw TransportError(session.Describe(code));
}

}  // namespace reckon
