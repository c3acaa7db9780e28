cmake_minimum_required(VERSION 3.25)
project(reckon VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY "${PROJECT_BINARY_DIR}")
if(NOT CMAKE_BUILD_TYPE)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "" FORCE)
endif()
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")

find_program(CCACHE ccache)
if(CCACHE)
  set(CMAKE_CXX_COMPILER_LAUNCHER "${CCACHE}")
endif()
find_program(MOLD mold)
if(MOLD)
  add_link_options(-fuse-ld=mold)
endif()

set(RECKON_SANITIZE "" CACHE STRING "Sanitizers for all code, such as address,undefined")
if(RECKON_SANITIZE)
  # -Og takes hardly longer to compile than -O0, and the simulator runs several times faster.
  add_compile_options(-fsanitize=${RECKON_SANITIZE} -fno-sanitize-recover=all -g1 -Og)
  add_link_options(-fsanitize=${RECKON_SANITIZE})
endif()

option(RECKON_WERROR "Treat compiler warnings as errors" OFF)
add_library(reckon_warnings INTERFACE)
# GCC 12 reports -Wrestrict inside std::string, and both compilers flag designated initialisers that use defaults.
target_compile_options(reckon_warnings INTERFACE -Wall -Wextra -Wno-missing-field-initializers
  $<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<BOOL:${RECKON_WERROR}>:-Werror>)

find_package(PkgConfig REQUIRED)
find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(fmt REQUIRED)
find_package(spdlog REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(Protobuf REQUIRED)
find_package(ZLIB REQUIRED)
# CMake takes most of a minute to digest gRPC's pkg-config file.
add_library(grpc INTERFACE)
foreach(part grpc++ grpc gpr)
  find_library(${part}_library ${part} REQUIRED)
  target_link_libraries(grpc INTERFACE "${${part}_library}")
endforeach()
target_link_libraries(grpc INTERFACE absl::cord absl::status absl::synchronization)

include(cmake/folders.cmake)
foreach(folder domain engine statements proto temporal adapters spool messages store merchant events config resources
    intake feeds channels metrics proof activities workflows operations console jobs)
  add_subdirectory(${folder})
endforeach()

include(cmake/package.cmake)

option(RECKON_TESTS "Build the tests" ON)
if(RECKON_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()

option(RECKON_PRECOMPILE "Precompile the common library headers, with GCC" ON)
if(RECKON_PRECOMPILE AND CMAKE_CXX_COMPILER_ID STREQUAL "GNU")
  include(cmake/precompiled.cmake)
endif()
