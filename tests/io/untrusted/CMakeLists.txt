find_package(rapidcheck REQUIRED)
lambent_test(io_untrusted
  SOURCES asset_root_test.cpp asset_scope_test.cpp damage_test.cpp gltf_limits_test.cpp
          importer_test.cpp limits_test.cpp properties_test.cpp ../gltf/test_file.cpp
  LIBRARIES lambent_fuzz_support meshoptimizer::meshoptimizer rapidcheck)
