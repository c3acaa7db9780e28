pkg_check_modules(RDKAFKA REQUIRED IMPORTED_TARGET rdkafka)
reckon_adapter(PRIVATE PkgConfig::RDKAFKA fmt::fmt)
