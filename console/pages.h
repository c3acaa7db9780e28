#pragma once

#include "adapters/http_server/http_server.h"

// The built pages and the API's description, which are inside the program.
namespace reckon::console {

// Every address that a browser may show gets index.html, whose script finds the page.
HttpServer::Response ServePage(const HttpServer::Request& request);
HttpServer::Response OpenApiDocument();

}  // namespace reckon::console
