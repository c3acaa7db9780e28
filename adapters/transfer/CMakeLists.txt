pkg_check_modules(LIBSSH REQUIRED IMPORTED_TARGET GLOBAL libssh)
reckon_adapter(USES files_adapter http_adapter
  PRIVATE s3_adapter PkgConfig::CURL PkgConfig::LIBSSH Threads::Threads absl::strings fmt::fmt)
