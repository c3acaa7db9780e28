#include "adapters/s3/requests.h"

#include <absl/strings/str_replace.h>
#include <fmt/core.h>

#include "adapters/http/url.h"
#include "adapters/s3/xml.h"
#include "domain/errors.h"

namespace reckon {

std::string EscapeS3Key(std::string_view key) { return absl::StrReplaceAll(UrlEscape(key), {{"%2F", "/"}}); }

HttpAuth S3Signing(const S3Settings& settings, const S3Keys& keys) {
  HttpAuth auth{
      .user = keys.access_key, .password = keys.secret_key, .aws_sigv4 = fmt::format("aws:amz:{}:s3", settings.region)};
  if (!keys.session_token.empty()) auth.headers = {{"x-amz-security-token", keys.session_token}};
  return auth;
}

std::string_view S3ErrorCode(const HttpResponse& response) { return ElementText(response.body, "Code"); }

// The answer to a HEAD has no body, and so no code.
bool RefusesCredentials(const HttpResponse& response) {
  if (response.status != 400) return response.status == 401 || response.status == 403;
  return response.body.empty() || S3ErrorCode(response).find("Token") != std::string_view::npos;
}

void ThrowS3Failure(const S3Settings& settings, std::string_view to_check, std::string_view request,
                    const HttpResponse& response) {
  const std::string_view code = S3ErrorCode(response);
  const std::string said = fmt::format("{} answers {} with HTTP {} {}", settings.url, request, response.status, code);
  const std::string region =
      FindHeader(response.headers, "x-amz-bucket-region").value_or(std::string(ElementText(response.body, "Region")));
  if (response.status < 500 && !region.empty() && region != settings.region) {
    throw UsageError(
        fmt::format("{}; the bucket is in {}, not in {}: check {}", said, region, settings.region, to_check));
  }
  if (RefusesCredentials(response) || response.status / 100 == 3 || code == "NoSuchBucket") {
    throw UsageError(fmt::format("{}; check {}", said, to_check));
  }
  throw TransportError(said);
}

}  // namespace reckon
