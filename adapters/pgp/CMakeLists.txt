pkg_check_modules(GPGME REQUIRED IMPORTED_TARGET GLOBAL gpgme)
reckon_adapter(PRIVATE PkgConfig::GPGME system_adapter Threads::Threads fmt::fmt)
target_compile_options(pgp_adapter PRIVATE -O0)
