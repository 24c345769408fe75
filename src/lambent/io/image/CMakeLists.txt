lambent_layer(io_image
  SOURCES exr.cpp exr_writer.cpp image_file.cpp limits.cpp npy.cpp pfm.cpp png.cpp ppm.cpp
          radiance.cpp samples.cpp stored_image.cpp tiff.cpp webp.cpp
          ktx2/etc1s.cpp ktx2/ktx2.cpp ktx2/uastc.cpp
  APART jpeg.cpp writers.cpp stb_bitmap.cpp
  PUBLIC lambent_image
  PRIVATE lambent_io_file OpenEXR::OpenEXR PkgConfig::deflate PkgConfig::jpeg PkgConfig::spng
          PkgConfig::stb PkgConfig::tiff PkgConfig::webp PkgConfig::zstd TBB::tbb)
# This file holds stb's decoders, whose arithmetic overflows on damaged pixels.
set_source_files_properties(stb_bitmap.cpp PROPERTIES
  COMPILE_OPTIONS "-fwrapv;-fno-sanitize=undefined,float-cast-overflow")
