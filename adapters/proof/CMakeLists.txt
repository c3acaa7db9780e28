reckon_adapter(USES resources_adapter PRIVATE intake_adapter json_adapter PkgConfig::LIBARCHIVE)
# These only wait for libraries and I/O.
set_source_files_properties(parts.cc signing.cc PROPERTIES COMPILE_OPTIONS -O0)
