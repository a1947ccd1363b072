/** Learns about classes and objects what they do not say themselves, through public API of the JDK alone. */
@NullMarked
package dev.weft.durable.reflect;

import org.jspecify.annotations.NullMarked;
