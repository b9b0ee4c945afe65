#include "call.hpp"

#include "gil.hpp"
#include "runtime/runtime.hpp"
#include "runtime/stopwatch.hpp"
#include "table/batch/members.hpp"

namespace yoke::python {
namespace {

constexpr double most_cells_with_gil = 1 << 14;  // taking it back from a busy thread takes milliseconds
constexpr double most_uninterrupted_cells = 1 << 24;
constexpr double most_brief_seconds = 0.05;
constexpr double pair_cells = 200;

Context context_of(nb::handle context, nb::handle device) {
  const Context& held = nb::cast<HeldContext&>(context).get();
  return device.is_none() ? held : held.on(device_named(device));
}

}  // namespace

Call::Call(nb::handle context, nb::handle device) : context_(context_of(context, device)) {}

Stream Call::stream_on(Location gpu) {
  std::shared_ptr<detail::Queue>& queue = queues_[gpu.gpu_index()];
  Stream stream = nullptr;
  without_gil([&] {
    if (!queue) queue = context_.runtime().owner(gpu).borrow_queue();
    queue->invoke([&](Stream own) { stream = own; });
  });
  return stream;
}

// The array's owner makes the stream that it is given wait for its own.
Array Call::array(nb::handle object, std::size_t axes) {
  Array array;
  nb::object source = nb::borrow(object);
  if (nb::hasattr(object, "gpu")) {
    if (context_.runtime().uses_test_devices()) throw DeviceError("a test device cannot take a GPU's array");
    array.location = Location::gpu(nb::cast<int>(object.attr("gpu")));
    source = object.attr("export")(reinterpret_cast<std::uintptr_t>(stream_on(array.location)));
  }
  const auto& given = borrowed_.emplace_back(nb::cast<nb::ndarray<nb::ro>>(source, false));
  if (given.ndim() < axes || (array.location.is_host() && given.device_type() != nb::device::cpu::value))
    throw Error("an array has too few axes, or lies on an unknown device");

  const auto side = [&](std::size_t axis) { return static_cast<Index>(given.shape(axis)); };
  Index numbers = 1;  // in an element, and then in a row
  Index element = 1;
  for (std::size_t axis = given.ndim(); axis-- > axes - 1; numbers *= side(axis)) {
    element = numbers;
    if (given.size() > 0 && side(axis) > 1 && given.stride(axis) != numbers)
      throw Error("an array has gaps in a row");
  }
  array.data = const_cast<void*>(given.data());
  array.rows = axes == 1 ? 1 : side(0);
  array.columns = side(axes - 1);
  array.stride = array.rows > 1 && given.size() > 0 ? given.stride(0) / element : array.columns;
  array.element_bytes = element * static_cast<Index>(given.itemsize());
  array.type = given.dtype();
  return array;
}

Letters Call::letters(nb::handle object) {
  Letters letters;
  if (PyObject* string = object.ptr(); PyUnicode_Check(string)) {
    letters.size = PyUnicode_GetLength(string);
    letters.data = PyUnicode_DATA(string);
    letters.letter_bytes = PyUnicode_KIND(string);
  } else if (PyBytes_Check(string)) {
    letters.size = PyBytes_GET_SIZE(string);
    letters.data = PyBytes_AS_STRING(string);
  } else {
    const Array numbers = array(object, 1);
    letters.size = numbers.columns;
    letters.data = numbers.data;
    letters.letter_bytes = numbers.element_bytes;
    letters.location = numbers.location;
  }
  return letters;
}

detail::RawList Call::list(nb::handle object) {
  const nb::object starts = object[1];
  const Array values = array(nb::object(object[0]), starts.is_none() ? 2 : 1);
  if (starts.is_none()) {
    const Index size =
        values.rows > 0 && values.columns > 0 ? (values.rows - 1) * values.stride + values.columns : 0;
    return {values.data, size, values.element_bytes, values.location,
            values.rows, {},   values.columns,       values.stride};
  }
  const View<const Index> places = array(starts, 1).view<Index>();
  return {values.data,     values.columns,  values.element_bytes,
          values.location, places.size - 1, std::span(places.data, static_cast<std::size_t>(places.size))};
}

detail::PairLists Call::pairs(nb::handle a, nb::handle b, bool is_zipped) {
  using Kind = detail::PairOrder::Kind;
  if (is_zipped && b.is_none()) throw Error("zipped needs two lists");
  const detail::RawList first = list(a);
  if (b.is_none()) return {Kind::within, first, first};
  return {is_zipped ? Kind::zipped : Kind::across, first, list(b)};
}

void Call::run(double cells, const std::function<void(const Context&)>& job) {
  const bool forces_gpu = context_.device() == Device::gpu || context_.device() == Device::hybrid;
  if (cells <= most_cells_with_gil && queues_.empty() && !forces_gpu) return job(context_);
  const auto in_order = [&](const Context& on) {
    for (const auto& [gpu, queue] : queues_) queue->record()->wait();
    job(on);
  };
  if (cells <= most_uninterrupted_cells) return without_gil([&] { in_order(context_); });
  interruptibly([&](const std::stop_token& stop) { in_order(context_.with_stop(stop)); });
}

void Call::run(double cells, std::optional<Index> band, LastCall& last,
               const std::function<void(const Context&)>& job) {
  const decltype(last.size_and_devices) own{cells, band, context_.device(), &context_.runtime()};
  const bool is_brief = last.was_brief && last.size_and_devices == own;
  const detail::Stopwatch stopwatch;
  run(is_brief ? std::min(cells, most_uninterrupted_cells) : cells, job);
  last = {own, stopwatch.seconds() < most_brief_seconds};
}

double cells_of(const detail::PairLists& lists) {
  const auto count = static_cast<double>(detail::PairOrder{lists.kind, lists.a.count, lists.b.count}.count());
  const double cells = cells_of(lists.a.value_count, lists.b.value_count);
  if (lists.kind != detail::PairOrder::Kind::zipped || cells <= most_cells_with_gil ||
      count * pair_cells > most_uninterrupted_cells)
    return cells + count * pair_cells;
  const detail::Members members(lists.kind, lists.a, lists.b, std::nullopt);
  return static_cast<double>(members.cells_before(members.order().count())) + count * pair_cells;
}

}  // namespace yoke::python
