add_library(lambent_fuzz_support STATIC
  bundle.cpp checkpoints.cpp format_seeds.cpp gltf_seeds.cpp json_mutation.cpp json_seeds.cpp
  mesh_seeds.cpp pictures.cpp readers.cpp scene_seeds.cpp)
lambent_unity(lambent_fuzz_support)
target_link_libraries(lambent_fuzz_support
  PUBLIC lambent_io lambent_test_support
  PRIVATE lambent_fbx lambent_io_checkpoint meshoptimizer::meshoptimizer PkgConfig::archive
          PkgConfig::deflate PkgConfig::draco PkgConfig::jpeg PkgConfig::stb)
target_include_directories(lambent_fuzz_support SYSTEM PRIVATE ${NANOVDB_INCLUDE_DIR})
target_compile_options(lambent_fuzz_support PRIVATE -O1)

if(LAMBENT_FUZZ)
  # Its own branches are of no interest to the fuzzer.
  target_compile_options(lambent_fuzz_support PRIVATE -fno-sanitize=undefined,fuzzer-no-link)
  add_executable(lambent_fuzzer fuzzer.cpp)
  target_link_libraries(lambent_fuzzer PRIVATE lambent_fuzz_support)
  target_link_options(lambent_fuzzer PRIVATE -fsanitize=fuzzer)
endif()
