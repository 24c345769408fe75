lambent_test(image_file
  SOURCES headers_test.cpp jpeg_test.cpp memory_test.cpp output_file_test.cpp png_test.cpp
          read_test.cpp texture_test.cpp webp_test.cpp write_test.cpp
  LIBRARIES lambent_io_environment_map lambent_io_file lambent_io_image OpenEXR::OpenEXR
            PkgConfig::jpeg PkgConfig::stb PkgConfig::webp TBB::tbb)
