pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
reckon_folder(domain USES absl::time absl::strings absl::flat_hash_map absl::flat_hash_set fmt::fmt
  PRIVATE PkgConfig::DEFLATE PkgConfig::XXHASH)
