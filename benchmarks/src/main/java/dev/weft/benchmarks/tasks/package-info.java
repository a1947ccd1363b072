/** Tasks, channels and locks, each on its default multi-threaded scheduler. */
@NullMarked
package dev.weft.benchmarks.tasks;

import org.jspecify.annotations.NullMarked;
