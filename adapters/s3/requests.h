#pragma once

#include <string_view>

#include "adapters/http/http_client.h"
#include "adapters/s3/settings.h"

// What every caller of a bucket needs, to sign a request and to understand a refusal.
namespace reckon {

// A key as the path of a URL.
std::string EscapeS3Key(std::string_view key);

HttpAuth S3Signing(const S3Settings& settings, const S3Keys& keys);

std::string_view S3ErrorCode(const HttpResponse& response);
bool RefusesCredentials(const HttpResponse& response);

// UsageError for a wrong key, bucket or region, else TransportError. `to_check` is where the user can mend it.
[[noreturn]] void ThrowS3Failure(const S3Settings& settings, std::string_view to_check, std::string_view request,
                                 const HttpResponse& response);

}  // namespace reckon
