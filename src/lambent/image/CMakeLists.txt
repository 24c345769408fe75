lambent_layer(image
  SOURCES aov.cpp compare.cpp exposure.cpp texture_image.cpp tone_map.cpp
  PUBLIC lambent_base
  PRIVATE TBB::tbb)
