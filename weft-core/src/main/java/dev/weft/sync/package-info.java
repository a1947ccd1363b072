/**
 * Locks that suspend a coroutine and block a thread, so both can share one. They use nothing but the public API of {@link
 * dev.weft}.
 */
@NullMarked
package dev.weft.sync;

import org.jspecify.annotations.NullMarked;
