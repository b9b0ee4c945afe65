"""From a Python function to a running recurrence: trace, give types, write C++, compile, load."""
