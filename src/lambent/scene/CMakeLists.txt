lambent_layer(scene
  SOURCES animation.cpp camera.cpp defaults.cpp deformation.cpp extent.cpp fingerprint.cpp
          framing.cpp ground.cpp islands.cpp mesh_editing.cpp normals.cpp parts.cpp properties.cpp
          scene.cpp shapes.cpp subject.cpp tangents.cpp triangulation.cpp validate.cpp
  PUBLIC lambent_image)
