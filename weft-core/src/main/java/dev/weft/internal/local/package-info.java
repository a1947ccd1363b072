/** What follows a job from thread to thread: coroutine-locals, the state that they mirror, and a task's thread-locals. */
@NullMarked
package dev.weft.internal.local;

import org.jspecify.annotations.NullMarked;
