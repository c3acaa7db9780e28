pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
reckon_folder(domain USES absl::time absl::strings absl::flat_hash_map absl::flat_hash_set fmt::fmt
  PRIVATE ZLIB::ZLIB PkgConfig::XXHASH)
