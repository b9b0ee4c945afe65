// Running C++ while other Python threads go on.
#pragma once

#include <functional>
#include <stop_token>

namespace yoke::python {

void without_gil(const std::function<void()>& work);

/// The same, but a signal's handler runs meanwhile. If it raises, as that of Ctrl-C does, `work` is asked to
/// stop, and the exception is thrown when it has.
void interruptibly(const std::function<void(const std::stop_token&)>& work);

}  // namespace yoke::python
