/** Generators and calls: no scheduler is involved. */
@NullMarked
package dev.weft.benchmarks.generators;

import org.jspecify.annotations.NullMarked;
