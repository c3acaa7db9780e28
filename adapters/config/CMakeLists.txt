pkg_check_modules(TOML REQUIRED IMPORTED_TARGET tomlplusplus)
reckon_adapter(USES statements store_adapter transfer_adapter payments_adapter events_adapter pgp_adapter
  PRIVATE PkgConfig::TOML s3_adapter files_adapter)
target_compile_options(config_adapter PRIVATE -O0)
