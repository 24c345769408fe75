#pragma once

#include <array>
#include <string_view>
#include <utility>

namespace lambent {

/// Where a batch's time has gone, in seconds. Each is a sum over threads that run side by side.
struct BatchTimes {
  // On the threads that prepare models.
  double loading = 0;  ///< Reading, decoding, hashing and framing.
  double building = 0;
  // On the threads that drive the devices.
  double uploading = 0;
  double tracing = 0;
  double denoising = 0;
  double developing = 0;
  double waiting = 0;  ///< For a model to load, or for pictures to be written.
  // On the threads that write pictures.
  double encoding = 0;

  static constexpr auto fields = std::to_array<std::pair<std::string_view, double BatchTimes::*>>(
      {{"loading", &BatchTimes::loading},
       {"building", &BatchTimes::building},
       {"uploading", &BatchTimes::uploading},
       {"tracing", &BatchTimes::tracing},
       {"denoising", &BatchTimes::denoising},
       {"developing", &BatchTimes::developing},
       {"waiting", &BatchTimes::waiting},
       {"encoding", &BatchTimes::encoding}});

  BatchTimes& operator+=(const BatchTimes& other) {
    for (const auto& [name, field] : fields) this->*field += other.*field;
    return *this;
  }
};

}  // namespace lambent
