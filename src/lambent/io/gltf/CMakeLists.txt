lambent_reader(gltf
  SOURCES accessors.cpp animations.cpp buffers.cpp document.cpp draco.cpp gltf.cpp json_repairs.cpp
          materials.cpp meshopt.cpp nodes.cpp primitives.cpp properties.cpp textures.cpp topology.cpp
  PRIVATE lambent_io_image lambent_io_json meshoptimizer::meshoptimizer PkgConfig::draco TBB::tbb)
