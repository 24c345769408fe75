lambent_layer(io_words SOURCES numbers.cpp base64.cpp words.cpp PUBLIC lambent_base)
# What the readers of models share.
lambent_layer(io_mesh SOURCES polygons.cpp texture_converter.cpp texture_files.cpp
  PUBLIC lambent_geometry lambent_io_asset_path lambent_io_file lambent_io_words
  PRIVATE lambent_io_image TBB::tbb)
