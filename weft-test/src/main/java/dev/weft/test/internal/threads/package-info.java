/** Finds the plain threads that could still act on a simulation's channels and locks. */
@NullMarked
package dev.weft.test.internal.threads;

import org.jspecify.annotations.NullMarked;
