/**
 * Generators, coroutines and fibers, which run when they are asked to and need no scheduler. Start at {@code Stepper}.
 */
@NullMarked
package dev.weft.internal.generator;

import org.jspecify.annotations.NullMarked;
