/** Saving and loading state, against serialisers. */
@NullMarked
package dev.weft.benchmarks.snapshots;

import org.jspecify.annotations.NullMarked;
