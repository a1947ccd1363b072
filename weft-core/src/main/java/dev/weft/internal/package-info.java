/** Threads, queues and timers. Nothing here knows about tasks, and none of it is API. */
@NullMarked
package dev.weft.internal;

import org.jspecify.annotations.NullMarked;
