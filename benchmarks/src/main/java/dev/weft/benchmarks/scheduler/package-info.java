/** The scheduler under strain: workers that block or spin, and more workers than cores. */
@NullMarked
package dev.weft.benchmarks.scheduler;

import org.jspecify.annotations.NullMarked;
