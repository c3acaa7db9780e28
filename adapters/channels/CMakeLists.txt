pkg_check_modules(CHANNELS REQUIRED IMPORTED_TARGET libcurl libarchive)
reckon_adapter(USES config_adapter files_adapter transfer_adapter
  PRIVATE feeds_adapter intake_adapter PkgConfig::CHANNELS nlohmann_json::nlohmann_json)
target_compile_options(channels_adapter PRIVATE -O0)
set_source_files_properties(wallet_replica.cc PROPERTIES COMPILE_OPTIONS -O2)
