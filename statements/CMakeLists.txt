find_package(EXPAT REQUIRED)
find_package(LibArchive REQUIRED)
reckon_folder(statements USES domain PRIVATE EXPAT::EXPAT LibArchive::LibArchive)
