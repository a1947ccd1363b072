/**
 * Coroutines for plain Java. {@link dev.weft.Generator} and {@link dev.weft.Coroutine} run when they are asked to, on
 * the caller's thread. {@link dev.weft.Suspends} marks the methods that they may be suspended in.
 */
@NullMarked
package dev.weft;

import org.jspecify.annotations.NullMarked;
