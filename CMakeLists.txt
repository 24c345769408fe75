cmake_minimum_required(VERSION 3.22)
project(lambent VERSION 0.1.0 DESCRIPTION "A physically based CUDA path tracer" LANGUAGES CXX)

option(LAMBENT_TESTS "Build the tests" ON)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(cmake/Cuda.cmake)
include(cmake/Dependencies.cmake)
include(cmake/Targets.cmake)
include(cmake/Viewer.cmake)

add_subdirectory(src)
if(LAMBENT_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
