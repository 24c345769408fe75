#include "lambent/device/cuda/kernels.hpp"
#include "lambent/device/cuda/launch.cuh"
#include "lambent/kernel/surveyor.hpp"

namespace lambent::cuda {

template <bool MakesGuides>
__global__ void survey_pixels(const __grid_constant__ Job job, SurveySetup setup, uint32_t first,
                              uint32_t count, DeviceSpan<Vec4> plane_0, DeviceSpan<Vec4> plane_1) {
  const uint32_t index = blockIdx.x * blockDim.x + threadIdx.x;
  if (index >= count) return;
  const kernel::SurveySetup plain{setup.kind, setup.origin, setup.object_ids, setup.film,
                                  setup.spreads};
  const kernel::SurveyPixel found =
      kernel::Surveyor<CurandStreams, MakesGuides>(job, plain).survey(first + index);
  plane_0[first + index] = found[0];
  plane_1[first + index] = found[1];
}

void launch_survey(const Job& job, const SurveySetup& setup, uint32_t first, uint32_t count,
                   DeviceSpan<Vec4> plane_0, DeviceSpan<Vec4> plane_1) {
  const bool makes_guides = setup.kind == kernel::Survey::guides;
  launch("starting survey_pixels", makes_guides ? survey_pixels<true> : survey_pixels<false>,
         Grid::covering(count, 64), job, setup, first, count, plane_0, plane_1);
}

}  // namespace lambent::cuda
