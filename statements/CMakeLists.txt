find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
pkg_check_modules(RE2 REQUIRED IMPORTED_TARGET re2)
reckon_folder(statements USES domain PRIVATE system_adapter EXPAT::EXPAT LibArchive::LibArchive PkgConfig::RE2)
