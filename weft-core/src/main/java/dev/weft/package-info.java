/**
 * Coroutines for plain Java. {@link dev.weft.Suspends} marks the methods that may be suspended.
 *
 * <p>{@link dev.weft.Generator} and {@link dev.weft.Coroutine} run when they are asked to, on the caller's thread.
 * {@link dev.weft.Weft} starts work that runs concurrently: a {@link dev.weft.Scope} owns each {@link dev.weft.Task},
 * and tasks exchange values through a {@link dev.weft.Channel} or a {@link dev.weft.Source}.
 */
@NullMarked
package dev.weft;

import org.jspecify.annotations.NullMarked;
