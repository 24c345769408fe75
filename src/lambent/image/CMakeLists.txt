lambent_layer(image
  SOURCES agx.cpp aov.cpp compare.cpp exposure.cpp srgb.cpp tone_map.cpp
  PUBLIC lambent_base
  PRIVATE TBB::tbb)
