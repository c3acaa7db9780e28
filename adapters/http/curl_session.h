#pragma once

#include <curl/curl.h>

#include <array>
#include <exception>
#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <string_view>

#include "adapters/http/http_client.h"

namespace reckon {

// Throws UsageError if the credentials contradict each other or could not be sent as they are.
void ValidateAuth(const HttpAuth& auth);

// One libcurl handle with the rules that API calls and downloads share: TLS is verified, no redirect is followed, and
// loopback bypasses proxies. Connections outlive a request. For one thread at a time.
class CurlSession {
 public:
  // Callbacks may throw; Perform then throws the same.
  struct Callbacks {
    // Returns whether to go on. Stopping is not a failure.
    std::function<bool(std::string_view bytes)> on_body;
    // At least once a second.
    std::function<void()> on_wait;
  };

  CurlSession();
  CurlSession(const CurlSession&) = delete;
  CurlSession& operator=(const CurlSession&) = delete;

  // Forgets the previous request. `protocols` is a list such as "http,https".
  void Prepare(const std::string& url, const char* protocols, const std::filesystem::path& ca_file);
  void AddHeader(const std::string& name, const std::string& value);
  void Authenticate(const HttpAuth& auth);
  template <typename Value>
  void Set(CURLoption option, Value value) {
    CheckOption(curl_easy_setopt(handle_.get(), option, value));
  }

  CURLcode Perform(const Callbacks& callbacks);

  // These are also valid inside on_body.
  int Status() const;
  const HttpHeaders& ResponseHeaders() const { return response_headers_; }
  // Negative if the server did not tell.
  int64_t Number(CURLINFO info) const;
  // Absolute, or empty.
  std::string RedirectUrl() const;

  // Why Perform gave `code`, with the printable URL.
  std::string Describe(CURLcode code) const;

 private:
  static void CheckOption(CURLcode code);
  static size_t OnHeader(char* bytes, size_t, size_t size, void* self);
  static size_t OnBody(char* bytes, size_t, size_t size, void* self);
  static int OnWait(void* self, curl_off_t, curl_off_t, curl_off_t, curl_off_t);

  std::string url_;
  std::array<char, CURL_ERROR_SIZE> error_{};
  std::unique_ptr<curl_slist, decltype(&curl_slist_free_all)> request_headers_{nullptr, curl_slist_free_all};
  HttpHeaders response_headers_;
  const Callbacks* callbacks_ = nullptr;
  std::exception_ptr callback_failure_;
  bool stopped_ = false;
  // Last, because closing a connection can still call back.
  std::unique_ptr<CURL, decltype(&curl_easy_cleanup)> handle_{nullptr, curl_easy_cleanup};
};

}  // namespace reckon
