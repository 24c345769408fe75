#include "lambent/device/multi/worker.hpp"

#include "lambent/base/stopwatch.hpp"

namespace lambent {
namespace {

template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
Overloaded(Cases...) -> Overloaded<Cases...>;

}  // namespace

WithPayload<Reply> RequestHandler::handle(WithPayload<Request> request) {
  const Stopwatch stopwatch;
  WithPayload<Reply> reply;
  std::visit(
      Overloaded{
          [&](const request::Upload& it) {
            std::visit([&](const auto* part) { device_->upload(*part); }, it.part);
          },
          [&](const request::MeasureMemory&) { reply.head.memory = device_->memory(); },
          [&](const request::Train& it) { reply.head.is_trained = device_->train(it.step); },
          [&](const request::BeginFrame& it) {
            const auto views = values_in<kernel::ViewSetup>(request.payload);
            device_->begin_frame({it.frame, {views.begin(), views.end()}},
                                 limit_batches(it.batch_items));
          },
          [&](const request::Reserve& it) { device_->reserve(limit_batches(it.batch_items)); },
          [&](const request::Render& it) { reply.head.tally = render(it.batch); },
          [&](const request::Read& it) {
            reply.payload.resize(it.pixels.count * sizeof(kernel::FilmPixel));
            device_->read_film(it.plane, it.pixels.first,
                               values_in<kernel::FilmPixel>(reply.payload));
          },
          [&](const request::Write& it) {
            device_->write_film(it.plane, it.first, values_in<kernel::FilmPixel>(request.payload));
          },
          [&](const request::Develop& it) {
            reply.payload.resize(size_t{it.pixels.count} * it.output.encoding.bytes_per_pixel());
            device_->develop(it.output, it.pixels, reply.payload);
          }},
      request.head);
  reply.head.bytes_in_use = device_->bytes_in_use();
  reply.head.seconds = stopwatch.seconds();
  return reply;
}

uint32_t RequestHandler::limit_batches(uint32_t items) {
  return batch_items_ = min(items, device_->batch_capacity());
}

kernel::Tally RequestHandler::render(const kernel::Batch& batch) {
  // By samples before pixels, so that each part is as even a mix as the whole.
  const uint32_t samples = max(batch_items_ / batch.pixel_count, 1U);
  const uint32_t pixels = min(batch.pixel_count, batch_items_);
  const uint32_t parts = (batch.sample_count - 1) / samples + 1;
  const uint32_t even_samples = (batch.sample_count - 1) / parts + 1;
  kernel::Tally tally;
  for (uint32_t sample = 0; sample < batch.sample_count; sample += even_samples) {
    for (uint32_t pixel = 0; pixel < batch.pixel_count; pixel += pixels) {
      tally += device_->render({batch.first_pixel + pixel, min(pixels, batch.pixel_count - pixel),
                                batch.first_sample + sample,
                                min(even_samples, batch.sample_count - sample), batch.planes});
    }
  }
  return tally;
}

}  // namespace lambent
