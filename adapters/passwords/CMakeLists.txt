pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)
reckon_adapter(PRIVATE PkgConfig::SODIUM)
