#pragma once

#include "lab/config/config.hpp"

namespace c4 {

/// The bytes that this machine or container has.
double memory_available();

/// An estimate of its peak, in bytes. So many of its jobs are open at once, the largest first.
double memory_needed(const Plan& plan, int jobs = 1);

/// Throws InputError if the run would not fit in this machine or container.
void require_memory(const Plan& plan);

/// Saving takes several times the memory of training. This hands that back to the system.
void release_memory();

/// Lets release_memory() reach what any thread has freed, by giving all threads one heap. That
/// would slow LibTorch, which allocates all the time, so a plan that uses it is left alone. Call it
/// before threads start.
void use_one_heap_for(const Plan& plan);

}  // namespace c4
