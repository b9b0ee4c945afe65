// The progress bar, on standard error. Any thread may call these.
#pragma once

namespace yoke::cli {

/// Whether standard error is a terminal. It starts the second for which the bar stays away.
bool start_progress();

void show_progress(double fraction);

/// Erases the bar, until the next `show_progress`.
void hide_progress();

}  // namespace yoke::cli
