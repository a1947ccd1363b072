/**
 * How elements pass from one task or thread to another: a {@code Lane} makes its producer wait, and a {@code Mailbox}
 * applies an overflow policy. {@code Feed} runs the tasks that fill them. An {@code InlineFeed} and its {@code
 * Puller}s take the place of both where no producer can hold the consumer up.
 */
@NullMarked
package dev.weft.internal.stream.queue;

import org.jspecify.annotations.NullMarked;
