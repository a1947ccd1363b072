/**
 * What suspending code calls in place of the JDK's methods for locks, conditions and thread-locals, so that Weft knows of
 * the state that ties a task to its thread. Only woven code may use it.
 */
@NullMarked
package dev.weft.runtime.thread;

import org.jspecify.annotations.NullMarked;
