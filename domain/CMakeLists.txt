pkg_check_modules(DEFLATE REQUIRED IMPORTED_TARGET libdeflate)
pkg_check_modules(XXHASH REQUIRED IMPORTED_TARGET libxxhash)
pkg_check_modules(ICU REQUIRED IMPORTED_TARGET icu-uc)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
reckon_folder(domain USES absl::time absl::strings absl::flat_hash_map absl::flat_hash_set fmt::fmt
  PRIVATE PkgConfig::DEFLATE PkgConfig::XXHASH PkgConfig::ICU PkgConfig::RE2)
