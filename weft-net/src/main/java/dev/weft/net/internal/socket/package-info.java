/**
 * TCP on Netty's event loops: transports, accepting, connecting, and reads that cancellation cannot tear. It uses only
 * {@code internal.util}.
 */
@NullMarked
package dev.weft.net.internal.socket;

import org.jspecify.annotations.NullMarked;
