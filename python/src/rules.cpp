// Recurrences that were written in Python.
#include <fmt/format.h>
#include <nanobind/stl/string.h>

#include "bindings.hpp"
#include "column.hpp"
#include "gil.hpp"
#include "rule.hpp"

namespace yoke::python {
namespace {

using Any = nb::handle;

constexpr double heavy_cell = 4;  // beside a ready job's

struct HeldRule : Rule {
  LastCall last;
};

std::string string_of(Any bytes) {
  const auto given = nb::cast<nb::bytes>(bytes);
  return {given.c_str(), given.size()};
}

HeldRule load(Any path, const std::string& name, const std::string& signature) {
  return {{string_of(path), name, signature}, {}};
}

HeldRule with_gpu(const HeldRule& rule, Any modules) {
  std::vector<std::string> cubins;
  for (const Any cubin : modules) cubins.push_back(string_of(cubin));
  HeldRule copy = rule;
  without_gil([&] { copy.add_gpu_kernels(cubins); });
  return copy;
}

HeldRule without_gpu(const HeldRule& rule, const std::string& reason) {
  HeldRule copy = rule;
  copy.module.kernels.why_no_cuda = reason;
  return copy;
}

// From (numbers, tables).
struct Members {
  Members(Call& call, Any given) {
    for (const Any number : nb::list(given[0])) {
      parameters.push_back(PyFloat_Check(number.ptr()) ? Parameter{.real = nb::cast<double>(number)}
                                                       : Parameter{.whole = whole("a parameter", number)});
    }
    for (const Any table : nb::list(given[1])) {
      const Array values = call.array(table, 1);
      tables.emplace_back(static_cast<const char*>(values.data), values.columns * values.element_bytes);
    }
  }

  std::vector<Parameter> parameters;
  std::vector<View<const char>> tables;
};

// From (rows, columns, cells, table, last row), and from the shape. Any may be None.
detail::Problem problem_of(Call& call, Any operands, Any shape) {
  const auto operand = [&](int place, std::size_t axes) {
    const nb::object given = operands[place];
    return given.is_none() ? detail::Operand{} : detail::Operand{call.array(given, axes)};
  };
  detail::Problem problem;
  if (!shape.is_none()) {
    problem.rows = whole("a shape's side", shape[0]);
    problem.columns = whole("a shape's side", shape[1]);
  }
  problem.row_input = operand(0, 1);
  problem.row_input.rows = std::exchange(problem.row_input.columns, 1);
  problem.row_input.stride = 1;
  problem.column_input = operand(1, 1);
  problem.cell_input = operand(2, 2);
  problem.cell_output = operand(3, 2);
  problem.last_row = operand(4, 1);
  return problem;
}

// From (memory, last part, a function from the last row's bytes to a column or None).
detail::PathRequest path_request(const Rule& rule, Any given) {
  detail::PathRequest request{{whole("memory_bytes", given[0]), small_whole("field", given[1])}};
  if (const Any choose = given[2]; !choose.is_none()) {
    request.last_column = [choose, bytes = rule.module.kernels.line_bytes](const void* row, Index columns) {
      const nb::gil_scoped_acquire gil;
      const Index column = whole("the column that path gives",
                                 choose(nb::bytes(row, static_cast<std::size_t>(columns * bytes))));
      if (column < 0 || column >= columns)
        throw Error(fmt::format("path gives column {}, but the columns are 0 to {}", column, columns - 1));
      return column;
    };
  }
  return request;
}

// The row, the column and the part of its start, and then of each step.
nb::object array_of(const Path& path) {
  Column<Index> numbers(3 * (std::ssize(path.steps) + 1));
  const auto add = [&](const PathStep& step) {
    for (const Index number : {step.row, step.column, Index{step.part}}) numbers.add(number);
  };
  add(path.start);
  std::ranges::for_each(path.steps, add);
  return numbers.release();
}

void* room_for(Call& call, const Rule& rule, Any records, Index count) {
  const Array room = call.array(records, 1);
  if (room.columns != count || room.element_bytes != rule.module.record_bytes)
    throw Error("the records do not fit the recurrence");
  return room.data;
}

nb::tuple solve(Any context, Any device, HeldRule& rule, Any given, Any operands, Any shape, Any band,
                Any path, Any records) {
  Call call(context, device);
  const Members members(call, given);
  const std::optional<Index> radius = optional_whole("band", band);
  detail::Problem problem = problem_of(call, operands, shape);
  const auto request = path.is_none() ? std::nullopt : std::optional(path_request(rule, path));
  if (request) problem.path = &*request;
  void* record = room_for(call, rule, records, 1);
  BoundRule::Solved solved;
  const double cells =
      cells_of(std::max({problem.rows, problem.row_input.rows, problem.cell_input.rows}),
               std::max({problem.columns, problem.column_input.columns, problem.cell_input.columns}));
  call.run(heavy_cell * cells, radius, rule.last, [&](const Context& on) {
    solved = BoundRule(on, rule, members.parameters, members.tables).solve(on, problem, radius, record);
  });
  return nb::make_tuple(solved.path ? array_of(*solved.path) : nb::none(), std::move(solved.report));
}

Report solve_batch(Any context, Any device, HeldRule& rule, Any given, Any a, Any b, Any zipped, Any band,
                   Any records) {
  Call call(context, device);
  const Members members(call, given);
  const std::optional<Index> radius = optional_whole("band", band);
  const detail::PairLists lists = call.pairs(a, b, flag(zipped));
  void* room = room_for(call, rule, records, result_count(lists));
  Report report;
  call.run(heavy_cell * cells_of(lists), radius, rule.last, [&](const Context& on) {
    report = BoundRule(on, rule, members.parameters, members.tables).solve_batch(on, lists, radius, room);
  });
  return report;
}

}  // namespace

void bind_rules(nb::module_& module) {
  nb::class_<HeldRule>(module, "Rule").def("with_gpu", with_gpu).def("without_gpu", without_gpu);
  define(module, "load_rule", load);
  define(module, "solve", solve);
  define(module, "solve_batch", solve_batch);
}

}  // namespace yoke::python
