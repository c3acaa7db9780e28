pkg_check_modules(CURL REQUIRED IMPORTED_TARGET GLOBAL libcurl>=7.87)
reckon_adapter(PRIVATE PkgConfig::CURL absl::strings fmt::fmt)
