find_package(LibArchive REQUIRED)
reckon_test_program(QUICK USES statements LibArchive::LibArchive)

option(RECKON_FUZZ "Build a libFuzzer program for each parser (needs Clang)" OFF)
if(RECKON_FUZZ)
  add_subdirectory(fuzz)
endif()
