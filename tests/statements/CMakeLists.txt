find_package(LibArchive REQUIRED)
reckon_test_program(QUICK USES statements LibArchive::LibArchive)

option(RECKON_FUZZ "Build a libFuzzer program for each parser (needs Clang)" OFF)
if(RECKON_FUZZ)
  add_subdirectory(fuzz)
else()
  # Never built: it gives the linter a command for the file.
  add_library(fuzz_reader OBJECT EXCLUDE_FROM_ALL fuzz/fuzz_reader.cc)
  target_compile_definitions(fuzz_reader PRIVATE RECKON_FUZZ_FORMAT="mapped")
  target_link_libraries(fuzz_reader PRIVATE statements reckon_warnings)
endif()
