pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)
reckon_adapter(USES resources_adapter PRIVATE PkgConfig::PROMETHEUS)
target_compile_options(metrics_adapter PRIVATE -O0)
