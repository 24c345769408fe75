# Instruments all code for libFuzzer. scripts/fuzz uses it.

option(LAMBENT_FUZZ "Build lambent_fuzzer, with Clang's address and undefined-behaviour sanitizers" OFF)
if(NOT LAMBENT_FUZZ)
  return()
endif()
if(NOT CMAKE_CXX_COMPILER_ID STREQUAL "Clang" OR NOT LAMBENT_TESTS)
  message(FATAL_ERROR "LAMBENT_FUZZ needs Clang and LAMBENT_TESTS.")
endif()

set(fuzz_sanitizers -fsanitize=address,undefined,float-cast-overflow,fuzzer-no-link)
add_compile_options(${fuzz_sanitizers} -fno-sanitize-recover=all -fno-omit-frame-pointer
  -O1 -gline-tables-only)
add_compile_definitions(_GLIBCXX_ASSERTIONS)
add_link_options(${fuzz_sanitizers})
