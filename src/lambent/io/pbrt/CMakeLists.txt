lambent_reader(pbrt
  SOURCES description.cpp lights.cpp materials.cpp media.cpp pbrt.cpp shapes.cpp tokens.cpp view.cpp
  PRIVATE lambent_io_conversion lambent_io_volume)
