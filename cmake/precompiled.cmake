# Precompiles common_headers.h for GCC. Include this after all targets are known.
#
# CMake's own support makes one for each target, cannot serve a target that mixes optimisation levels, and stops ccache.
# Here GCC takes from one folder whichever fits a file's flags, or else reads the header, which is all that ccache sees.
set(precompiled_root "${PROJECT_BINARY_DIR}/precompiled")
set(precompiled_folder "${precompiled_root}/common_headers.h.gch")
file(MAKE_DIRECTORY "${precompiled_folder}")

function(reckon_targets_under folder result)
  get_directory_property(targets DIRECTORY "${folder}" BUILDSYSTEM_TARGETS)
  get_directory_property(children DIRECTORY "${folder}" SUBDIRECTORIES)
  foreach(child ${children})
    reckon_targets_under("${child}" below)
    list(APPEND targets ${below})
  endforeach()
  set(${result} ${targets} PARENT_SCOPE)
endfunction()
reckon_targets_under("${PROJECT_SOURCE_DIR}" targets)

set_source_files_properties(cmake/common_headers.h PROPERTIES LANGUAGE CXX)
foreach(variant optimised unoptimised)
  # Its one object file is the precompiled header.
  add_library(${variant}_headers OBJECT cmake/common_headers.h)
  target_compile_options(${variant}_headers PRIVATE -pthread -x c++-header)
  target_link_libraries(${variant}_headers PRIVATE absl::time fmt::fmt)
  add_custom_command(OUTPUT "${precompiled_folder}/${variant}" DEPENDS ${variant}_headers $<TARGET_OBJECTS:${variant}_headers>
    COMMAND "${CMAKE_COMMAND}" -E create_hardlink $<TARGET_OBJECTS:${variant}_headers> "${precompiled_folder}/${variant}")
  list(APPEND precompiled_files "${precompiled_folder}/${variant}")
endforeach()
target_compile_options(unoptimised_headers PRIVATE -O0)
add_custom_target(precompiled_headers DEPENDS ${precompiled_files})

foreach(target ${targets})
  get_target_property(type ${target} TYPE)
  if(NOT type MATCHES "^(STATIC_LIBRARY|EXECUTABLE)$" OR target STREQUAL "reckon-parquet")
    continue()
  endif()
  add_dependencies(${target} precompiled_headers)
  target_include_directories(${target} PRIVATE "${precompiled_root}" "${PROJECT_SOURCE_DIR}/cmake")
  target_compile_options(${target} BEFORE PRIVATE -pthread "$<$<COMPILE_LANGUAGE:CXX>:SHELL:-include common_headers.h>")
  # GCC does not list the headers that it took precompiled.
  get_target_property(sources ${target} SOURCES)
  get_target_property(folder ${target} SOURCE_DIR)
  list(TRANSFORM sources PREPEND "${folder}/" REGEX "^[^/]")
  set_property(SOURCE ${sources} TARGET_DIRECTORY ${target} APPEND PROPERTY OBJECT_DEPENDS ${precompiled_files})
endforeach()

# With a precompiled <string>, GCC 12 warns falsely of an overflow in these files. They find the plain header first.
foreach(source adapters/transfer/s3_file.cc feeds/debezium_values.cc proof/month/summary_page.cc store/batch_shares.cc
               store/sql/bank_rows.cc)
  set_property(SOURCE "${PROJECT_SOURCE_DIR}/${source}" TARGET_DIRECTORY transfer_adapter feeds proof store APPEND
               PROPERTY COMPILE_OPTIONS "-iquote${PROJECT_SOURCE_DIR}/cmake")
endforeach()
