#pragma once

/// Finds the processor time that a user's code spends on threads and processes of its own.
namespace c4 {

/// Keeps the calling thread's time off the outside clock, for as long as it lives.
void count_thread_as_the_labs();
bool is_thread_the_labs();

/// Processor seconds of this process and of its ended children, less those of the lab's threads.
double outside_clock();

/// Those of another process, or 0 if it has ended.
double process_clock(int process);

}  // namespace c4
