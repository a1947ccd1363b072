/** Tests for concurrent code. Start at {@link dev.weft.test.Simulation}. */
@NullMarked
package dev.weft.test;

import org.jspecify.annotations.NullMarked;
