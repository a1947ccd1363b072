/**
 * Locks that suspend a coroutine and block a thread, so both can share one. They wait through the public API of {@link
 * dev.weft} alone.
 */
@NullMarked
package dev.weft.sync;

import org.jspecify.annotations.NullMarked;
