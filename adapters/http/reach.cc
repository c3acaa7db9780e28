#include "adapters/http/reach.h"

#include "adapters/http/curl_session.h"

namespace reckon {

void Reach(const std::string& url, const std::filesystem::path& ca_file) {
  CurlSession session;
  session.Prepare(url, "http,https", ca_file);
  session.Set(CURLOPT_CONNECT_ONLY, 1L);
  session.Set(CURLOPT_CONNECTTIMEOUT, 10L);
  if (const CURLcode code = session.Perform({}); code != CURLE_OK) throw TransportError(session.Describe(code));
}

}  // namespace reckon
