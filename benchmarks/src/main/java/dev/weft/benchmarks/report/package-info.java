/** Runs the benchmarks and prints their ratios. {@link dev.weft.benchmarks.report.Row} says how to add one. */
@NullMarked
package dev.weft.benchmarks.report;

import org.jspecify.annotations.NullMarked;
