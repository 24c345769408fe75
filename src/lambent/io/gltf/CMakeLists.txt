lambent_layer(io_gltf
  SOURCES accessors.cpp buffers.cpp cameras.cpp components.cpp container.cpp document.cpp
          extensions.cpp gltf.cpp images.cpp materials.cpp nodes.cpp primitives.cpp properties.cpp
          textures.cpp topology.cpp uri.cpp
  PUBLIC lambent_scene
  PRIVATE lambent_io_asset_path lambent_io_file lambent_io_image lambent_io_json TBB::tbb)
