lambent_layer(io_image
  SOURCES byte_reader.cpp exr.cpp image_file.cpp limits.cpp pfm.cpp png.cpp ppm.cpp radiance.cpp
          stb_bitmap.cpp webp.cpp
  PUBLIC lambent_image
  PRIVATE lambent_io_file OpenEXR::OpenEXR PkgConfig::stb PkgConfig::webp TBB::tbb)
