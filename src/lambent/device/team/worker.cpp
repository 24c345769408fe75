#include "lambent/device/team/worker.hpp"

#include "lambent/base/stopwatch.hpp"

namespace lambent {
namespace {

template <class... Cases>
struct OneOf : Cases... {
  using Cases::operator()...;
};
template <class... Cases>
OneOf(Cases...) -> OneOf<Cases...>;

}  // namespace

Parcel<Answer> Worker::carry_out(Parcel<Order> order) {
  const Stopwatch stopwatch;
  Parcel<Answer> answer;
  std::visit(
      OneOf{[&](const order::Upload& it) {
              std::visit([&](const auto* part) { device_->upload(*part); }, it.part);
            },
            [&](const order::MeasureMemory&) { answer.head.memory = device_->memory(); },
            [&](const order::BeginFrame& it) {
              device_->begin_frame(it.frame, limit_batches(it.batch_items));
            },
            [&](const order::Reserve& it) { device_->reserve(limit_batches(it.batch_items)); },
            [&](const order::Render& it) { answer.head.tally = render(it.batch); },
            [&](const order::Read& it) { answer.cargo = read(it); },
            [&](const order::Write& it) { write(it, order.cargo); },
            [&](const order::Survey& it) { answer.cargo = survey(it, order.cargo); }},
      order.head);
  answer.head.bytes_in_use = device_->bytes_in_use();
  answer.head.seconds = stopwatch.seconds();
  return answer;
}

uint32_t Worker::limit_batches(uint32_t items) {
  return batch_items_ = min(items, device_->batch_capacity());
}

kernel::Tally Worker::render(const kernel::Batch& batch) {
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
                                min(even_samples, batch.sample_count - sample)});
    }
  }
  return tally;
}

Cargo Worker::read(const order::Read& order) const {
  const bool is_film = order.sums == order::Sums::film;
  Cargo sums(order.pixels.count * (is_film ? sizeof(kernel::FilmPixel) : sizeof(kernel::Spread)));
  if (is_film) {
    device_->read_film(order.pixels.first, values_in<kernel::FilmPixel>(sums));
  } else {
    device_->read_spreads(order.pixels.first, values_in<kernel::Spread>(sums));
  }
  return sums;
}

void Worker::write(const order::Write& order, Cargo& sums) {
  if (order.sums == order::Sums::film) {
    device_->write_film(order.first, values_in<kernel::FilmPixel>(sums));
  } else {
    device_->write_spreads(order.first, values_in<kernel::Spread>(sums));
  }
}

Cargo Worker::survey(const order::Survey& order, Cargo& object_ids) const {
  const SurveyPlanes planes =
      device_->survey({order.kind, order.origin, values_in<uint32_t>(object_ids), order.pixels});
  const size_t count = order.pixels.count;
  Cargo found(planes.size() * count * sizeof(Vec4));
  for (size_t i = 0; i < planes.size(); ++i) {
    planes[i]->read(order.pixels.first, 1, values_in<Vec4>(found).subspan(i * count, count));
  }
  return found;
}

}  // namespace lambent
