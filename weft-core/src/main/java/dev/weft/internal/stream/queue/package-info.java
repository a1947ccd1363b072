/**
 * How elements pass from one task or thread to another: a {@code Lane} makes its producer wait, and a {@code Mailbox}
 * applies an overflow policy. {@code Feed} runs the tasks that fill them.
 */
@NullMarked
package dev.weft.internal.stream.queue;

import org.jspecify.annotations.NullMarked;
