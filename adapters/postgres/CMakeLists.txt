pkg_check_modules(LIBPQ REQUIRED IMPORTED_TARGET libpq)
reckon_adapter(PRIVATE PkgConfig::LIBPQ absl::strings fmt::fmt)
