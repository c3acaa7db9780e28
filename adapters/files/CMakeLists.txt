pkg_check_modules(LIBARCHIVE REQUIRED IMPORTED_TARGET GLOBAL libarchive)
reckon_adapter(USES system_adapter OpenSSL::Crypto PRIVATE PkgConfig::LIBARCHIVE ZLIB::ZLIB absl::strings fmt::fmt)
