lambent_layer(scene
  SOURCES animation.cpp defaults.cpp edits.cpp extent.cpp fingerprint.cpp framing.cpp islands.cpp
          orientation.cpp parts.cpp placement.cpp scene.cpp subject.cpp validate.cpp volume.cpp
  PUBLIC lambent_image)
