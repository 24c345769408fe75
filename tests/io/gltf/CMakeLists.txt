lambent_test(io_gltf
  SOURCES files_test.cpp geometry_test.cpp materials_test.cpp test_file.cpp
  LIBRARIES lambent_io_asset_path lambent_io_file lambent_io_gltf lambent_io_image)
