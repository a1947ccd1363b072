/** Channels and select. Start at {@code ChannelState}, whose constructor's arguments decide the kind of channel. */
@NullMarked
package dev.weft.internal.channel;

import org.jspecify.annotations.NullMarked;
