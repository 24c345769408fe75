#include "lambent/device/devices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "lambent/base/names.hpp"
#include "lambent/device/cpu/cpu_device.hpp"
#include "lambent/device/cuda/cuda.hpp"

namespace lambent {
namespace {

std::unique_ptr<Device> open_gpu(std::optional<int> wanted) {
  const cuda::Survey survey = cuda::survey();
  if (survey.gpus.empty()) throw SystemError("no usable GPU: " + survey.problem);
  const auto count = static_cast<int>(survey.gpus.size());
  const auto usable = std::ranges::find(survey.gpus, "", &cuda::GpuInfo::problem);
  const int index = wanted.value_or(static_cast<int>(usable - survey.gpus.begin()) % count);
  if (index >= count) {
    throw SystemError(
        fmt::format("there is no cuda:{}: the last GPU is cuda:{}", index, count - 1));
  }
  const cuda::GpuInfo& gpu = survey.gpus[index];
  if (!gpu.problem.empty()) {
    throw SystemError(fmt::format("cuda:{} ({}) is not usable: {}", index, gpu.name, gpu.problem));
  }
  return cuda::open_device(index);
}

}  // namespace

DeviceChoice DeviceChoice::parse(std::string_view name) {
  if (name == "auto") return {Kind::automatic};
  if (name == "cpu") return {Kind::cpu};
  if (name == "cuda") return {Kind::cuda};
  constexpr std::string_view prefix = "cuda:";
  if (name.starts_with(prefix)) {
    int index = 0;
    const auto [end, error] = std::from_chars(name.begin() + prefix.size(), name.end(), index);
    if (error == std::errc{} && end == name.end() && index >= 0) return {Kind::cuda, index};
  }
  throw InputError(fmt::format("expected auto, cpu, cuda or cuda:N, found {}", in_quotes(name)));
}

std::unique_ptr<Device> open_device(const DeviceChoice& choice, const WarningSink& warn) {
  if (choice.kind == DeviceChoice::Kind::cuda) return open_gpu(choice.gpu);
  if (choice.kind == DeviceChoice::Kind::automatic) {
    try {
      return open_gpu(std::nullopt);
    } catch (const SystemError& error) {
      if (warn) warn(fmt::format("rendering on the CPU; {}", error.what()));
    }
  }
  return cpu::open_device(choice.threads.value_or(cpu::available_threads()));
}

}  // namespace lambent
