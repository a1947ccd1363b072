/**
 * How a coroutine waits: parking, cancellation, what it inherits, and the rules for its failures. Start at {@code Job}.
 */
@NullMarked
package dev.weft.internal.job;

import org.jspecify.annotations.NullMarked;
