/** Waits that keep their thread, and the state that follows a task from one thread to the next. */
@NullMarked
package dev.weft.benchmarks.threads;

import org.jspecify.annotations.NullMarked;
