find_package(CLI11 REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS "*.cc")
add_executable(reckon ${sources})
reckon_expose_headers(reckon jobs)
target_link_libraries(reckon PRIVATE console operations activities spdlog::spdlog CLI11::CLI11 reckon_warnings)
add_dependencies(reckon reckon-parquet)
# Commands only parse arguments and print, so optimising them would only slow the build.
target_compile_options(reckon PRIVATE -O0)
# These few may print millions of rows.
set_source_files_properties(output.cc views.cc matches_file.cc commands/diff.cc PROPERTIES COMPILE_OPTIONS -O2)
reckon_link_first(reckon domain engine statements mysql_adapter messages spool store)
set_source_files_properties(main.cc PROPERTIES COMPILE_DEFINITIONS RECKON_VERSION="${PROJECT_VERSION}")

# The demo carries the example payment service, so that it runs from anywhere.
set(example "${PROJECT_SOURCE_DIR}/examples/payment_service.py")
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${example}")
file(READ "${example}" script)
file(CONFIGURE OUTPUT payment_service.inc CONTENT "R\"python(${script})python\"\n" @ONLY)
set_source_files_properties(commands/demo.cc PROPERTIES INCLUDE_DIRECTORIES "${CMAKE_CURRENT_BINARY_DIR}")
