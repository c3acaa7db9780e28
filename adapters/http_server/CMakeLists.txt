pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
reckon_adapter(PRIVATE PkgConfig::HTTPLIB absl::strings fmt::fmt)
target_compile_options(http_server_adapter PRIVATE -O0)
