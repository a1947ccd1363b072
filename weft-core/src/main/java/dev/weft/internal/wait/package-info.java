/** Waits for things that are not coroutines: time, futures, callbacks, awaitables and blocking code. */
@NullMarked
package dev.weft.internal.wait;

import org.jspecify.annotations.NullMarked;
