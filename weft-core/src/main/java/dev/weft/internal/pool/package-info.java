/** Threads and their queues. They run any {@code Runnable}, and know nothing of tasks. */
@NullMarked
package dev.weft.internal.pool;

import org.jspecify.annotations.NullMarked;
