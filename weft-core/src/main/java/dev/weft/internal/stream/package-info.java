/**
 * The inside of {@code Source}, {@code Broadcast} and {@code State}. Each operator makes one {@code Producer} from
 * another, out of the sinks in {@code chain} and the queues in {@code queue}.
 */
@NullMarked
package dev.weft.internal.stream;

import org.jspecify.annotations.NullMarked;
